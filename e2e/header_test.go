//go:build e2e

package e2e

import (
	"net/http"
	"testing"
)

func TestHeaderEdits(t *testing.T) {
	t.Parallel()
	const ruleEdits = `
  filters:
  - type: RequestHeaderModifier
    requestHeaderModifier: {set: [{name: X-Set, value: rule}, {name: X-Gone, value: rule}, {name: X-Rule, value: rule}], add: [{name: X-Add, value: rule}], remove: [X-Back]}
  - {type: ResponseHeaderModifier, responseHeaderModifier: {set: [{name: X-Set, value: rule}], add: [{name: X-Add, value: rule}]}}`
	const editingBackend = `
  - name: a
    port: 80
    filters:
    - type: RequestHeaderModifier
      requestHeaderModifier: {set: [{name: x-set, value: backend}], add: [{name: X-Add, value: backend}, {name: X-Back, value: backend}], remove: [x-gone]}
    - {type: ResponseHeaderModifier, responseHeaderModifier: {set: [{name: X-Set, value: backend}], add: [{name: X-Add, value: backend}]}}`
	ruleThenBackend := func(url string) exchange {
		return exchange{
			url: url, headers: []string{"X-Add: client", "X-Back: client"}, backend: "a",
			backendHeaders:  http.Header{"X-Set": {"backend"}, "X-Rule": {"rule"}, "X-Gone": nil, "X-Back": {"backend"}, "X-Add": {"client", "rule", "backend"}},
			responseHeaders: http.Header{"X-Set": {"backend"}, "X-Add": {"rule", "backend"}},
		}
	}
	scenario{
		backends: []string{"a"},
		manifests: []string{httpRoute("web", "", `
- matches: [{path: {value: /request}}]
  backendRefs: [{name: a, port: 80}]
  filters:
  - type: RequestHeaderModifier
    requestHeaderModifier:
      set: [{name: X-Set, value: new}, {name: X-Percent, value: '100% %REQ(x-set)% %%'}, {name: X-Empty, value: ''}, {name: X-Text, value: é}]
      add: [{name: X-Add, value: new}]
      remove: [x-REMOVE]
- matches: [{path: {value: /forwarding}}]
  backendRefs: [{name: a, port: 80}]
  filters:
  - type: RequestHeaderModifier
    requestHeaderModifier: {set: [{name: X-Forwarded-Proto, value: https}], remove: [X-Forwarded-For, X-Request-Id]}
- matches: [{path: {value: /response}}]
  backendRefs: [{name: a, port: 80}]
  filters:
  - type: ResponseHeaderModifier
    responseHeaderModifier: {set: [{name: X-Percent, value: 5%}, {name: X-Empty, value: ''}], add: [{name: X-Backend, value: more}]}
- matches: [{path: {value: /hide}}]
  backendRefs: [{name: a, port: 80}]
  filters: [{type: ResponseHeaderModifier, responseHeaderModifier: {remove: [X-Backend]}}]
- matches: [{path: {value: /redirect}}]
  filters:
  - {type: RequestRedirect, requestRedirect: {hostname: b.test}}
  - {type: ResponseHeaderModifier, responseHeaderModifier: {set: [{name: X-Set, value: new}]}}
- matches: [{path: {value: /one-backend}}]`+ruleEdits+`
  backendRefs:`+editingBackend+`
- matches: [{path: {value: /two-backends}}]`+ruleEdits+`
  backendRefs:`+editingBackend+editingBackend)},
	}.serve(t).check(t, []exchange{
		{
			url: "http://h/request", headers: []string{"X-Set: 1", "X-Set: 2", "X-Add: old", "X-Remove: 1", "X-Empty: old"}, backend: "a",
			backendHeaders: http.Header{
				"X-Set": {"new"}, "X-Add": {"old", "new"}, "X-Remove": nil, "X-Empty": {""}, "X-Percent": {"100% %REQ(x-set)% %%"}, "X-Text": {"é"},
			},
		},
		{url: "http://h/forwarding", backend: "a", backendHeaders: http.Header{"X-Forwarded-Proto": {"https"}, "X-Forwarded-For": nil, "X-Request-Id": nil}},
		{url: "http://h/response", backend: "a", responseHeaders: http.Header{"X-Percent": {"5%"}, "X-Empty": {""}, "X-Backend": {"a", "more"}}},
		{url: "http://h/hide", backend: "a", responseHeaders: http.Header{"X-Backend": nil}},
		{url: "http://h/redirect", status: 302, location: "http://b.test/redirect", responseHeaders: http.Header{"X-Set": {"new"}}},
		ruleThenBackend("http://h/one-backend"),
		ruleThenBackend("http://h/two-backends"),
	})
}
