// Package render writes results and statuses for people to read. Nothing that it
// makes of a result holds a private key, a password's hash or a token.
package render

import (
	"encoding/json"
	"errors"

	"google.golang.org/protobuf/proto"

	"github.com/xdskit/xdskit/internal/parallel"
	"github.com/xdskit/xdskit/translate"
)

// Resources is a result as JSON, in the order in which a request meets each type.
type Resources struct {
	Listeners    []json.RawMessage     `json:"listeners"`
	Extensions   []json.RawMessage     `json:"extensions,omitempty"`
	ScopedRoutes []json.RawMessage     `json:"scopedRoutes,omitempty"`
	Routes       []json.RawMessage     `json:"routes"`
	Clusters     []json.RawMessage     `json:"clusters"`
	Endpoints    []json.RawMessage     `json:"endpoints"`
	Secrets      []json.RawMessage     `json:"secrets"`
	NameTable    []translate.NameEntry `json:"nameTable,omitempty"`
}

// Result returns a result's resources, with its secrets redacted.
func Result(result *translate.Result) (Resources, error) {
	shown := result.Secrets()
	for i, stored := range shown {
		shown[i] = redacted(stored)
	}
	var errs []error
	resources := Resources{
		Listeners:    messages(withoutTokens(result), &errs),
		Extensions:   messages(withoutSecretValues(result.Extensions()), &errs),
		ScopedRoutes: messages(result.ScopedRoutes(), &errs),
		Routes:       messages(withoutPasswords(result.Routes()), &errs),
		Clusters:     messages(result.Clusters(), &errs),
		Endpoints:    messages(result.Endpoints(), &errs),
		Secrets:      messages(shown, &errs),
		NameTable:    result.NameTable(),
	}
	return resources, errors.Join(errs...)
}

func messages[M proto.Message](list []M, errs *[]error) []json.RawMessage {
	type outcome struct {
		encoded json.RawMessage
		err     error
	}
	encoded := make([]json.RawMessage, len(list))
	for i, o := range parallel.Map(list, func(message M) (o outcome) {
		o.encoded, o.err = Message(message)
		return o
	}) {
		encoded[i], *errs = o.encoded, append(*errs, o.err)
	}
	return encoded
}
