package filter

import (
	_ "embed"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/xdskit/xdskit/route"
)

const tripleName = "xdskit.triple"

//go:embed triple.lua
var tripleSource string

var tripleScript = newScript(tripleName, tripleSource)

// TripleCall turns a request into a call of one Dubbo method, as JSON over Triple.
type TripleCall struct {
	// Path is "/SERVICE/METHOD".
	Path, Version, Group string
	Arguments            []TripleArgument
	// Attached are the client's headers that the provider gets, in lower case, or "*" for all.
	Attached []string
}

// TripleArgument says where in a request an argument is.
type TripleArgument struct {
	// Source is "query", "header", "path", "body" or "whole body". For "path", Key is the
	// number of a segment, from 1.
	Source, Key string
	// Form is what text must be: "string", "integer", "number" or "boolean". With "any" it is
	// JSON if it reads as such, and else a string.
	Form string
}

// Config returns the settings of a route, or why Envoy would refuse them.
func (c TripleCall) Config() (route.FilterConfig, error) {
	arguments := &structpb.ListValue{}
	for _, a := range c.Arguments {
		arguments.Values = append(arguments.Values, listOf(a.Source, a.Key, a.Form))
	}
	return tripleScript.config(scriptContext{
		"path":      structpb.NewStringValue(c.Path),
		"version":   structpb.NewStringValue(c.Version),
		"group":     structpb.NewStringValue(c.Group),
		"arguments": structpb.NewListValue(arguments),
		"attached":  listOf(c.Attached...),
	})
}
