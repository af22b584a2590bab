//go:build e2e

package e2e

import (
	"net/http"
	"testing"

	faultv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/fault/v3"
	typev3 "github.com/envoyproxy/go-control-plane/envoy/type/v3"
	"google.golang.org/protobuf/proto"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

func refusal(status uint32) *faultv3.HTTPFault {
	return &faultv3.HTTPFault{Abort: &faultv3.FaultAbort{
		ErrorType:  &faultv3.FaultAbort_HttpStatus{HttpStatus: status},
		Percentage: &typev3.FractionalPercent{Numerator: 100},
	}}
}

func TestExtensionRefTurnsOnADisabledFilter(t *testing.T) {
	t.Parallel()
	s := scenario{backends: []string{"a"}, manifests: []string{httpRoute("web", "", `
- backendRefs: [{name: a, port: 80}]
- matches: [{path: {value: /shared}}]
  filters: [{type: ExtensionRef, extensionRef: {group: example.com, kind: Guard, name: shared}}]
  backendRefs: [{name: a, port: 80}]
- matches: [{path: {value: /own}}]
  backendRefs: [{name: a, port: 80, filters: [{type: ExtensionRef, extensionRef: {group: example.com, kind: Guard, name: own}}]}]`)}}
	s.options.Hooks = model.Hooks{
		HTTPFilters: []model.HTTPFilter{{Name: "guard", Position: model.PositionAuthorize, Disabled: true, Config: func(model.HookContext) (proto.Message, error) {
			return refusal(http.StatusForbidden), nil
		}}},
		Kinds: []model.CustomKind{{
			GroupKind: schema.GroupKind{Group: "example.com", Kind: "Guard"},
			Filter: func(_ model.HookContext, ref model.Key) (route.Filters, error) {
				config, err := route.NewFilterConfig("guard", map[string]proto.Message{"own": refusal(http.StatusTeapot)}[ref.Name])
				return route.Filters{Configs: []route.FilterConfig{config}}, err
			},
		}},
	}
	s.serve(t).check(t, []exchange{
		{url: "http://h/", backend: "a"},
		{url: "http://h/shared", status: http.StatusForbidden},
		{url: "http://h/own", status: http.StatusTeapot},
	})
}
