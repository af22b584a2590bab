//go:build e2e

package e2e

import (
	"fmt"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/model"
)

// A gRPC client rejects a whole resource for much that Envoy takes.
func TestGRPCAcceptsWhatIsWrittenForEnvoy(t *testing.T) {
	t.Parallel()
	catalog := grpcService("shop/catalog", startGRPCPod(t, "v1"))
	headless := catalog
	headless.clusterIP = "None"
	route := func(fields string) string {
		return catalog.routes("http: [{route: [{destination: {host: catalog}}], " + fields + "}]")
	}
	entry := func(resolution string) string {
		return sidecarObject("ServiceEntry", "shop/catalog", fmt.Sprintf(`hosts: [catalog.shop.svc.cluster.local]
ports: [{name: grpc, number: 80, protocol: GRPC, targetPort: %d}]
resolution: %s
endpoints: [{address: 127.0.0.1, locality: eu/a, weight: 3}]`, catalog.pods[0].address.Port(), resolution))
	}
	cases := map[string][]string{
		"headless":        {headless.yaml()},
		"STATIC":          {entry("STATIC")},
		"DNS_ROUND_ROBIN": {entry("DNS_ROUND_ROBIN")},
	}
	for name, manifest := range map[string]string{
		"RANDOM":        catalog.policy("{loadBalancer: {simple: RANDOM}}"),
		"LEAST_REQUEST": catalog.policy("{loadBalancer: {simple: LEAST_REQUEST, warmup: {duration: 10s}}}"),
		"PASSTHROUGH":   catalog.policy("{loadBalancer: {simple: PASSTHROUGH}}"),
		"maglev":        catalog.policy("{loadBalancer: {consistentHash: {useSourceIp: true, maglev: {}}}}"),
		"cookie":        catalog.policy("{loadBalancer: {consistentHash: {httpCookie: {name: user, ttl: 1s}, ringHash: {minimumRingSize: 8192}}}}"),
		"outliers":      catalog.policy("{outlierDetection: {consecutive5xxErrors: 3, interval: 1s, maxEjectionPercent: 100}}"),
		"pool":          catalog.policy("{connectionPool: {tcp: {maxConnections: 1, tcpKeepalive: {time: 60s}}, http: {http2MaxRequests: 10}}}"),
		"retries":       route("retries: {attempts: 3, perTryTimeout: 5s, retryOn: '5xx,503,cancelled', backoff: 10ms}"),
		"delay":         route("fault: {delay: {fixedDelay: 1ms, percentage: {value: 100}}}"),
		"any case":      route("match: [{uri: {prefix: /SHOP.}, ignoreUriCase: true}]"),
		"regex":         route("match: [{uri: {regex: '/shop.*'}, withoutHeaders: {user: {}}}]"),
		"edits":         route("rewrite: {uri: /other}, headers: {request: {set: {a: b}}}, mirror: {host: catalog}, corsPolicy: {allowOrigins: [{exact: x}]}"),
	} {
		cases[name] = []string{catalog.yaml(), manifest}
	}
	for name, manifests := range cases {
		t.Run(name, func(t *testing.T) {
			client := startSidecarMesh(t, model.Options{}, manifests...).dialGRPC(t, "catalog.shop.svc.cluster.local:80")
			equal(t, "Pod", client.reaches(t, grpcMethod), "v1")
		})
	}
}

func TestGRPCFailsPromptlyWithoutUsableBackend(t *testing.T) {
	t.Parallel()
	catalog := grpcService("shop/catalog", startGRPCPod(t, "plain"))
	for name, manifests := range map[string][]string{
		"no endpoints":                  {grpcService("shop/catalog").yaml()},
		"SIMPLE":                        {catalog.yaml(), catalog.policy("{tls: {mode: SIMPLE}}")},
		"ISTIO_MUTUAL with no identity": {catalog.yaml(), catalog.policy("{tls: {mode: ISTIO_MUTUAL}}")},
		"PROXY header":                  {catalog.yaml(), catalog.policy("{proxyProtocol: {version: V2}}")},
		"direct response":               {catalog.yaml(), catalog.routes("http: [{directResponse: {status: 200}}]")},
		"resolution NONE": {sidecarObject("ServiceEntry", "shop/catalog",
			"hosts: [catalog.shop.svc.cluster.local]\nports: [{name: grpc, number: 80, protocol: GRPC}]\nresolution: NONE")},
	} {
		t.Run(name, func(t *testing.T) {
			// A call that hangs ends with DeadlineExceeded.
			_, err := startSidecarMesh(t, model.Options{}, manifests...).dialGRPC(t, "catalog.shop.svc.cluster.local:80").call(grpcMethod)
			equal(t, "code", status.Code(err).String(), codes.Unavailable.String())
		})
	}
}

func TestGRPCUsesADSWhateverTheConfigSource(t *testing.T) {
	t.Parallel()
	options := model.Options{Bootstrap: model.BootstrapOptions{ConfigSource: cluster.ConfigSource{Cluster: "xds"}}}
	client := startSidecarMesh(t, options, grpcService("shop/catalog", startGRPCPod(t, "v1")).yaml()).dialGRPC(t, "catalog:80")
	equal(t, "Pod", client.reaches(t, grpcMethod), "v1")
}

func TestGRPCAcceptsARegistrysEncryptedPortAsClosed(t *testing.T) {
	t.Parallel()
	m := startSidecarMesh(t, model.Options{}, fmt.Sprintf(`
apiVersion: networking.higress.io/v1
kind: McpBridge
metadata: {name: default, namespace: higress-system}
spec: {registries: [{type: static, name: pay, domain: "%s", port: 443, protocol: GRPCS}]}
`, startGRPCPod(t, "plain").address))
	m.reports(t, grpcProxy(), model.Unsupported)
	_, err := m.dialGRPC(t, "pay.static:443").call(grpcMethod)
	equal(t, "code", status.Code(err).String(), codes.Unavailable.String())
	m.awaitLive(t, grpcProxy())
}
