package higress

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/plugin"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// maxHeaderBytes bounds what Secrets add to a tool's header.
const maxHeaderBytes = 16 << 10

// toolServerURL is that of Higress's plugin mcp-server, which stock Envoy cannot load.
var toolServerURL = regexp.MustCompile(`/plugins/mcp-server(?:$|[:@]|/[^/]+/plugin\.wasm$)|/mcp-server/all-in-one(?:$|[:@])`)

// toolServer is that plugin's configuration, less all that Envoy's bridge cannot do.
type toolServer struct {
	Server struct {
		Name                  string                     `json:"name"`
		Version               string                     `json:"version"`
		Type                  string                     `json:"type"`
		Config                map[string]json.RawMessage `json:"config"`
		PassthroughAuthHeader bool                       `json:"passthroughAuthHeader"`
	} `json:"server"`
	// AllowTools is nil for all.
	AllowTools *[]string `json:"allowTools"`
	Tools      []tool    `json:"tools"`
}

// readTools returns nil if the server cannot be served. A tool that cannot is left out.
func (r *pluginReading) readTools(at *report.Field, config json.RawMessage) *filter.Tools {
	var written toolServer
	faults, err := kind.Decode(config, &written)
	switch {
	case r.Options.Ingress.DisableLua:
		r.Problems.Addf(at, model.Unsupported, model.AnswersError, "tools need Lua, which the option ingress.disableLua forbids; remove one of the two")
		return nil
	case plugin.IsEmpty(config) || err != nil || len(written.Tools) == 0 || written.Server.Type != "" && written.Server.Type != "rest":
		r.Problems.Addf(at, model.Unsupported, model.AnswersError,
			"only a server whose tools are REST requests is supported; to reach another MCP server, route to it and remove this rule")
		return nil
	}
	// An unknown field may be a security scheme.
	unknown := report.Report{Object: r.Key}
	for _, fault := range faults {
		unknown.Unread = append(unknown.Unread, model.UnreadField{
			Field:   check.Path(at.String(), fault.Field),
			Message: fault.Message + " of a tool server on Envoy; remove it",
		})
	}
	tools := &filter.Tools{KeepAuthorization: written.Server.PassthroughAuthHeader}
	for i := range written.Tools {
		t, at := &written.Tools[i], at.Child("tools").Item(i)
		if !unknown.TakeUnread(at, model.Dropped) && (written.AllowTools == nil || slices.Contains(*written.AllowTools, t.Name)) {
			r.Problems.Refused(at, model.Dropped, r.addTool(tools, at, t, written.Server.Config))
		}
	}
	isSound := !unknown.TakeUnread(nil, model.AnswersError)
	r.Problems.Problems = append(r.Problems.Problems, unknown.Problems...)
	if !isSound || !r.fillHeaders(at, tools.Headers) {
		return nil
	}
	return tools
}

func (r *pluginReading) addTool(tools *filter.Tools, at *report.Field, written *tool, config map[string]json.RawMessage) *report.Refusal {
	call, refusal := written.lower(config)
	switch {
	case refusal != nil:
		return refusal
	case slices.ContainsFunc(tools.List, func(earlier filter.Tool) bool { return earlier.Name == call.Name }):
		return report.Refuse(model.Conflict, "an earlier tool has its name; rename one")
	case len(tools.List) > 0 && (call.authority != tools.Authority || !slices.Equal(call.headers, tools.Headers)):
		return report.Refuse(model.Unsupported,
			"all tools of a server have one host and the same fixed headers; give it those of %s, or a route of its own", tools.List[0].Name)
	}
	if written.ResponseTemplate.PrependBody+written.ResponseTemplate.AppendBody != "" {
		r.Problems.Addf(at.Child("responseTemplate"), model.Unsupported, model.Ignored, "nothing is added to an answer; move the text to the description")
	}
	if slices.ContainsFunc(written.Args, func(a argument) bool { return a.Default != nil }) {
		r.Problems.Addf(at.Child("args"), model.Unsupported, model.Approximated, "a default is shown to clients, but not sent for them; have the backend apply it")
	}
	tools.List, tools.Authority, tools.Headers = append(tools.List, call.Tool), call.authority, call.headers
	return nil
}

// fillHeaders is the one place where a server's Secrets go, so that no client is shown one.
func (r *pluginReading) fillHeaders(at *report.Field, headers []route.Header) bool {
	for i := range headers {
		value, ok := r.Fill(at, headers[i].Value, maxHeaderBytes)
		if !ok {
			return false
		}
		if headers[i].Value = strings.TrimSpace(value); check.HeaderValue(headers[i].Value) != nil {
			r.Problems.Addf(at, model.InvalidValue, model.AnswersError, "the header %s cannot have its value; remove the line breaks from that", headers[i].Name)
			return false
		}
	}
	return true
}
