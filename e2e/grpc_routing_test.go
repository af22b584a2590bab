//go:build e2e

package e2e

import (
	"fmt"
	"strconv"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/xdskit/xdskit/model"
)

func TestGRPCNames(t *testing.T) {
	t.Parallel()
	external := startGRPCPod(t, "external").address
	m := startSidecarMesh(t, model.Options{},
		grpcService("shop/catalog", startGRPCPod(t, "own")).yaml(),
		grpcService("depot/catalog", startGRPCPod(t, "foreign")).yaml(),
		sidecarObject("Service", "shop/alias", "type: ExternalName\nexternalName: catalog.depot.svc.cluster.local"),
		sidecarObject("ServiceEntry", "shop/external", fmt.Sprintf(`hosts: [api.example.test]
ports: [{name: grpc, number: 80, protocol: GRPC, targetPort: %d}]
resolution: DNS
endpoints: [{address: %s}]`, external.Port(), external.Addr())))
	m.reports(t, grpcProxy())
	for target, pod := range map[string]string{
		"catalog:80":                         "own",
		"catalog.shop:80":                    "own",
		"catalog.shop.svc:80":                "own",
		"catalog.depot:80":                   "foreign",
		"catalog.depot.svc.cluster.local:80": "foreign",
		"alias:80":                           "foreign",
		"api.example.test:80":                "external",
	} {
		t.Run(target, func(t *testing.T) { equal(t, "Pod", m.dialGRPC(t, target).reaches(t, grpcMethod), pod) })
	}
}

func TestGRPCVirtualService(t *testing.T) {
	t.Parallel()
	catalog := grpcService("shop/catalog", startGRPCPod(t, "v1"), startGRPCPod(t, "v2"))
	m := startSidecarMesh(t, model.Options{}, catalog.yaml(), catalog.subsets(), catalog.routes(`http:
- match: [{headers: {user: {exact: tester}}}]
  route: [{destination: {host: catalog, subset: v2}}]
- match: [{uri: {exact: /shop.Catalog/Hang}}]
  timeout: 50ms
  route: [{destination: {host: catalog}}]
- match: [{uri: {exact: /shop.Catalog/Denied}}]
  fault: {abort: {grpcStatus: PERMISSION_DENIED, percentage: {value: 100}}}
  route: [{destination: {host: catalog}}]
- match: [{uri: {exact: /shop.Catalog/Unauthorized}}]
  fault: {abort: {httpStatus: 401, percentage: {value: 100}}}
  route: [{destination: {host: catalog}}]
- match: [{uri: {exact: /shop.Catalog/Moved}}]
  redirect: {uri: /shop.Catalog/Get}
- match: [{uri: {exact: /shop.Catalog/Lost}}]
  route: [{destination: {host: catalog, subset: missing}}]
- route: [{destination: {host: catalog, subset: v1}}]`))
	m.reports(t, grpcProxy(), model.Unsupported, model.SubsetNotFound)
	client := m.dialGRPC(t, "catalog:80")

	t.Run("metadata", func(t *testing.T) {
		equal(t, "Pod for a tester", client.reaches(t, grpcMethod, "user", "tester"), "v2")
		equal(t, "Pod for another user", client.reaches(t, grpcMethod, "user", "other"), "v1")
		equal(t, "Pod for no user", client.reaches(t, grpcMethod), "v1")
	})
	for method, code := range map[string]codes.Code{
		"Hang":         codes.DeadlineExceeded,
		"Denied":       codes.PermissionDenied,
		"Unauthorized": codes.Unauthenticated,
		"Moved":        codes.Unavailable,
		"Lost":         codes.Unavailable,
	} {
		t.Run(method, func(t *testing.T) {
			start := time.Now()
			_, err := client.call("/shop.Catalog/" + method)
			equal(t, "code", status.Code(err).String(), code.String())
			if time.Since(start) >= grpcPatience {
				t.Error("only the caller's own deadline ended the call")
			}
		})
	}
}

func TestGRPCHashesHeader(t *testing.T) {
	t.Parallel()
	catalog := grpcService("shop/catalog", startGRPCPod(t, "a"), startGRPCPod(t, "b"), startGRPCPod(t, "c"))
	m := startSidecarMesh(t, model.Options{}, catalog.yaml(), catalog.policy("{loadBalancer: {consistentHash: {httpHeaderName: User}}}"))
	m.reports(t, grpcProxy())
	client := m.dialGRPC(t, "catalog:80")
	used := map[string]bool{}
	for n := range 80 {
		user := strconv.Itoa(n)
		first := client.reaches(t, grpcMethod, "user", user)
		used[first] = true
		equal(t, "second Pod of user "+user, client.reaches(t, grpcMethod, "user", user), first)
	}
	equal(t, "Pods in use", len(used), len(catalog.pods))
}

func TestGRPCFollowsHTTPRouteOnService(t *testing.T) {
	t.Parallel()
	m := startSidecarMesh(t, model.Options{},
		grpcService("shop/catalog", startGRPCPod(t, "catalog")).yaml(),
		grpcService("shop/admin", startGRPCPod(t, "admin")).yaml(),
		sidecarObject("HTTPRoute", "shop/catalog", `parentRefs: [{group: "", kind: Service, name: catalog}]
rules:
- backendRefs: [{name: catalog, port: 80}]
- matches: [{path: {type: PathPrefix, value: /shop.Admin}}, {path: {type: PathPrefix, value: /shop.Catalog/Delete}}]
  backendRefs: [{name: admin, port: 80}]`))
	m.reports(t, grpcProxy())
	client := m.dialGRPC(t, "catalog:80")
	for method, pod := range map[string]string{
		"/shop.Admin/Get":         "admin",
		"/shop.Administrator/Get": "catalog", // a prefix is of whole segments
		"/shop.Catalog/Delete":    "admin",
		"/shop.Catalog/DeleteAll": "catalog",
	} {
		equal(t, "Pod for "+method, client.reaches(t, method), pod)
	}
}
