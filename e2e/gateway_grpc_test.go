//go:build e2e

package e2e

import (
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"

	"github.com/xdskit/xdskit/model"
)

func TestGRPCRouteRanksCallsAndLeavesOtherRequestsAlone(t *testing.T) {
	t.Parallel()
	s := scenario{backends: []string{"web"}, problems: []model.Reason{model.ServiceNotFound}, manifests: []string{
		httpRoute("web", "", "[{matches: [{path: {value: /shop.Cart}}], backendRefs: [{name: web, port: 80}]}]"),
		streamRoute("GRPCRoute", "calls", `rules:
- {matches: [{method: {method: Add}}], backendRefs: [{name: method, port: 80}]}
- {matches: [{method: {service: shop.Cart}}], backendRefs: [{name: service, port: 80}]}
- {matches: [{method: {service: shop.Cart}, headers: [{name: tier, value: gold}]}], backendRefs: [{name: header, port: 80}]}
- {matches: [{method: {service: shop.Cart, method: Pay}}], backendRefs: [{name: both, port: 80}]}
- {matches: [{method: {type: RegularExpression, service: '^old\.v[12]$', method: Get|List}}], backendRefs: [{name: regex, port: 80}]}
- {matches: [{method: {service: Gone}}], backendRefs: [{name: absent, port: 80}]}`),
	}}
	for _, name := range []string{"method", "service", "header", "both", "regex"} {
		s.manifests = append(s.manifests, serviceAt(name, startGRPCPod(t, name).address))
	}
	g := s.serve(t)
	conn, err := grpc.NewClient(g.address(80).String(), grpc.WithTransportCredentials(insecure.NewCredentials()))
	must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	client := grpcClient{conn}

	for method, want := range map[string]string{"/other.Thing/Add": "method", "/shop.Cart/Add": "service", "/shop.Cart/Pay": "both", "/old.v2/List": "regex"} {
		equal(t, "who answers "+method, client.reaches(t, method), want)
	}
	equal(t, "who answers with a header", client.reaches(t, "/shop.Cart/Add", "tier", "gold"), "header")
	for method, want := range map[string]codes.Code{"/Gone/Get": codes.Unavailable, "/shop.Carts/Pay": codes.Unimplemented, "/old.v2/Listen": codes.Unimplemented} {
		_, err := client.call(method)
		equal(t, "code of "+method, status.Code(err), want)
	}
	g.check(t, []exchange{{url: "http://shop.test/shop.Cart/Pay", backend: "web"}})
}
