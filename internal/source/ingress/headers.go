package ingress

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

func headerFamily() Family {
	control := func(response bool, read func(*route.HeaderEdits, *value)) func(*settings, *value) {
		return func(s *settings, v *value) {
			edits := &s.headers.request
			if response {
				edits = &s.headers.response
			}
			read(edits, v)
			v.check(edits.Validate())
		}
	}
	add := func(e *route.HeaderEdits, v *value) { e.Add = v.headerLines() }
	set := func(e *route.HeaderEdits, v *value) { e.Set = v.headerLines() }
	remove := func(e *route.HeaderEdits, v *value) { e.Remove = v.list() }
	return Family{Title: "Headers", Annotations: []Annotation{
		{
			Name:   "custom-headers",
			read:   readCustomHeaders,
			Effect: "A ConfigMap of headers to set on responses, as text. The controller's `global-allowed-response-headers` must list each",
		},
		{
			Name:   "request-header-control-add",
			Of:     Higress,
			read:   control(false, add),
			Effect: "A `NAME VALUE` on each line, to append. Values are text: a `%COMMAND%` is reported",
		},
		{Name: "request-header-control-update", Of: Higress, read: control(false, set), Effect: "The same, to set"},
		{Name: "request-header-control-remove", Of: Higress, read: control(false, remove), Effect: "The names to remove"},
		{Name: "response-header-control-add", Of: Higress, read: control(true, add), Effect: "The same three for responses: to append"},
		{Name: "response-header-control-update", Of: Higress, read: control(true, set), Effect: "To set"},
		{Name: "response-header-control-remove", Of: Higress, read: control(true, remove), Effect: "To remove"},
	}}
}

type headers struct {
	custom            *route.HeaderEdits
	request, response route.HeaderEdits
	// controls has the last two, for the Ingress's own backends alone.
	controls *route.Filters
}

func (v *value) headerLines() []route.Header {
	unquoted := func(text string) string {
		if text = strings.TrimSpace(text); len(text) > 1 && strings.ContainsAny(text[:1], `"'`) && text[0] == text[len(text)-1] {
			return text[1 : len(text)-1]
		}
		return text
	}
	var headers []route.Header
	for line := range strings.Lines(v.text) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		end := strings.IndexAny(line+" ", " \t")
		v.require(end < len(line), "each line must have a name, a space and a value")
		header := route.Header{Name: unquoted(line[:end]), Value: unquoted(line[end:])}
		if check.HasFormatCommand(header.Value) {
			v.differs("the value of %.80s is sent as it is written, and is not read as a format; remove the %%COMMAND%%", header.Name)
		}
		headers = append(headers, header)
	}
	return headers
}

func readCustomHeaders(s *settings, v *value) {
	key := v.reference(kind.ConfigMap)
	if v.refusal != nil {
		return
	}
	data, refusal := v.dataOf(key)
	v.refusal, s.headers.custom = refusal, &route.HeaderEdits{}
	for _, name := range slices.Sorted(maps.Keys(data)) {
		if slices.ContainsFunc(v.config.allowedHeaders, func(allowed string) bool { return strings.EqualFold(allowed, name) }) {
			s.headers.custom.Set = append(s.headers.custom.Set, route.Header{Name: name, Value: data[name]})
		} else {
			v.problems.Addf(v.at, model.RefNotPermitted, model.Ignored,
				"the header %.80s is not allowed; add it to global-allowed-response-headers in the controller's ConfigMap", name)
		}
	}
	v.check(s.headers.custom.Validate())
}

func (r *reading) finishHeaders() {
	if h := &r.settings.headers; !reflect.DeepEqual([2]route.HeaderEdits{h.request, h.response}, [2]route.HeaderEdits{}) {
		h.controls = &route.Filters{RequestHeaders: &h.request, ResponseHeaders: &h.response}
	}
}

func (r *rule) applyHeaders() {
	r.edit(nil, r.config.hstsFor(r.port))
	r.edit(nil, r.settings.headers.custom)
}
