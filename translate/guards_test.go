package translate_test

import (
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/model"
)

func TestOnlyItsOwnNamespaceStandsInForAService(t *testing.T) {
	const web = "outbound|80||web.default.svc.cluster.local"
	entryIn := func(namespace string) string {
		return "istio ServiceEntry " + namespace + "/web spec: {hosts: [web.default.svc.cluster.local], resolution: STATIC, " +
			"ports: [{name: http, number: 80, protocol: HTTP}], endpoints: [{address: 192.0.2.1}]}"
	}
	routes := []string{
		ingressOn("shop", "/", ""),
		"gateway Gateway edge spec: {gatewayClassName: x, listeners: [{name: http, port: 80, protocol: HTTP}]}",
		"gateway HTTPRoute shop spec: {parentRefs: [{name: edge}], rules: [{backendRefs: [{name: web, port: 80}]}]}",
	}
	for _, proxy := range []model.Proxy{ingressProxy("edge", ""), {Kind: model.Gateway, Namespace: "default", Name: "edge"}} {
		for namespace, want := range map[string]string{"default": "192.0.2.1:80", "other": "no cluster"} {
			result := build(t, parse(t, append(routes, entryIn(namespace))...), proxy, model.Options{})
			assertEqual(t, "endpoints from "+namespace, want, endpointsOf(t, result, web))
		}
	}
}

func TestIstioSettingsThatWouldBeLostAreRefused(t *testing.T) {
	const revoked = "{mode: MUTUAL, credentialName: cert, caCrl: /etc/revoked.pem}"
	for want, c := range map[string]struct {
		proxy  model.Proxy
		object string
	}{
		"Gateway/default/edge spec.servers[0].tls.caCrl InvalidValue": {
			model.Proxy{Kind: model.IstioGateway, Namespace: "default", Name: "edge"},
			"istio Gateway edge spec: {servers: [{port: {number: 443, name: https, protocol: HTTPS}, hosts: [a.test], tls: " + revoked + "}]}",
		},
		"DestinationRule/default/web spec.trafficPolicy.tls.caCrl InvalidValue": {
			sidecar("default"), "istio DestinationRule web spec: {host: web, trafficPolicy: {tls: " + revoked + "}}",
		},
		"VirtualService/default/web spec.http[0].fault.abort.http2Error InvalidValue": {
			sidecar("default"),
			"istio VirtualService web spec: {hosts: [web], http: [{route: [{destination: {host: web}}], fault: {abort: {http2Error: x, percentage: {value: 1}}}}]}",
		},
	} {
		result := build(t, parse(t, service("web"), c.object), c.proxy, model.Options{AssumeRefs: true})
		assertEqual(t, "problems", []string{want}, problemsOf(result))
	}
}

func TestADenyListRefusesARangeThatNoClientIsIn(t *testing.T) {
	set := parse(t, service("web"), ingressOn("shop", "/", nginx+"denylist-source-range: '::ffff:10.0.0.0/104'"))
	problems := build(t, set, ingressProxy("edge", ""), model.Options{}).Problems()
	if len(problems) != 1 || problems[0].Effect != model.AnswersError {
		t.Errorf("got %v, want the paths closed", problems)
	}
}

func TestAHookMayNotTakeTheNameOfAnIngressFilter(t *testing.T) {
	config := func(model.HookContext) (proto.Message, error) { return nil, nil }
	hooks := model.Hooks{HTTPFilters: []model.HTTPFilter{{Name: filter.BodyName, Position: model.PositionTransform, Config: config}}}
	if err := (model.Options{Hooks: hooks}).Validate(); err == nil || !strings.Contains(err.Error(), "built-in filter") {
		t.Errorf("got %v, want a refusal", err)
	}
}
