package filter

import (
	_ "embed"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/route"
)

const externalAuthName = "xdskit.external_auth"

//go:embed externalauth.lua
var externalAuthSource string

var externalAuthScript = newScript(externalAuthName, externalAuthSource)

// Template is text with parts of a request in it. Its items alternate: literal text, the
// name of a part, and text again. The parts are "header NAME", "param NAME", "cookie NAME",
// "host", "path", "query", "query mark", "escaped target" and "client".
type Template []string

// TemplateHeader is a header whose value is a template. An empty one is left out.
type TemplateHeader struct {
	Name  string
	Value Template
}

// ExternalAuth asks another service whether a request may pass, as nginx does. Envoy's own
// filter keeps the client's method and Host, and takes only 200 for a yes.
type ExternalAuth struct {
	Cluster           cluster.Name
	Method, Authority string
	Target            Template
	// Headers are set over the client's, in order.
	Headers []TemplateHeader
	// Vouched are the headers that the backend gets from the answer, and never from the client.
	Vouched []string
	// SignIn, if set, is where a 401 redirects to.
	SignIn Template
	// AlwaysSetCookie relays the answer's cookies with errors too.
	AlwaysSetCookie bool
}

// Config returns the settings of a route, or why Envoy would refuse them.
func (a ExternalAuth) Config() (route.FilterConfig, error) {
	headers := &structpb.ListValue{}
	own := []TemplateHeader{{":method", Template{a.Method}}, {":authority", Template{a.Authority}}, {":path", a.Target}}
	for _, header := range append(own, a.Headers...) {
		pair := []*structpb.Value{structpb.NewStringValue(strings.ToLower(header.Name)), listOf(header.Value...)}
		headers.Values = append(headers.Values, structpb.NewListValue(&structpb.ListValue{Values: pair}))
	}
	context := scriptContext{
		"cluster":           structpb.NewStringValue(a.Cluster.String()),
		"headers":           structpb.NewListValue(headers),
		"vouched":           listOf(a.Vouched...),
		"always_set_cookie": structpb.NewBoolValue(a.AlwaysSetCookie),
	}
	if a.SignIn != nil {
		context["sign_in"] = listOf(a.SignIn...)
	}
	config, err := externalAuthScript.config(context)
	return config.Calling(a.Cluster), err
}
