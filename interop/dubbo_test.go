//go:build interop

package interop

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"os"
	"os/exec"
	"testing"

	"github.com/xdskit/xdskit/bootstrap"
	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/internal/registrytest"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/registry"
	"github.com/xdskit/xdskit/registry/zookeeper"
	"github.com/xdskit/xdskit/translate"
)

const greeterManifests = `
---
apiVersion: networking.higress.io/v1
kind: Http2Rpc
metadata: {name: greeter, namespace: higress-system}
spec:
  dubbo:
    service: interop.Greeter
    version: 1.0.0
    group: blue
    methods:
    - serviceMethod: greet
      httpPath: /greet/{name}
      httpMethods: [GET]
      headersAttach: x-team
      params:
      - {paramSource: PATH, paramKey: name, paramType: java.lang.String}
      - {paramSource: QUERY, paramKey: times, paramType: int}
      - {paramSource: HEADER, paramKey: x-loudly, paramType: boolean}
    - serviceMethod: introduce
      httpPath: /introduce
      httpMethods: [POST]
      params: [{paramSource: BODY, paramKey: user, paramType: interop.Greeter$User}, {paramSource: BODY, paramKey: to, paramType: java.lang.String}]
    - {serviceMethod: older, httpPath: /older, httpMethods: [PUT], paramFromEntireBody: {paramType: interop.Greeter$User}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: greeter
  annotations: {higress.io/destination: "providers:interop.Greeter:1.0.0:blue.zookeeper", higress.io/rpc-destination-name: greeter}
spec:
  ingressClassName: higress
  defaultBackend: {resource: {apiGroup: networking.higress.io, kind: McpBridge, name: default}}
`

// classPathVariable is set in the process that has only a loopback interface.
const classPathVariable = "XDSKIT_DUBBO_CLASS_PATH"

// Dubbo binds every address, so the test runs itself again in a network namespace.
func TestDubboProviderAnswers(t *testing.T) {
	if classPath := os.Getenv(classPathVariable); classPath != "" {
		callDubbo(t, javaProgram{classPath, "interop.Provider"})
		return
	}
	child := exec.CommandContext(t.Context(), "unshare", "--net", "--map-root-user",
		"sh", "-c", `ip link set lo up && exec "$@"`, "sh", os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), classPathVariable+"="+buildMaven(t, "dubbo", "").classPath)
	if output, err := child.CombinedOutput(); err != nil {
		t.Fatalf("in the namespace: %v\n%s", err, output)
	}
}

func callDubbo(t *testing.T, program javaProgram) {
	keeper, provider := registrytest.StartZooKeeper(t), registrytest.FreeAddress(t)
	program.start(t, func() bool {
		conn, err := net.Dial("tcp", provider.String())
		return err == nil && conn.Close() == nil
	}, fmt.Sprint(provider.Port()), keeper.Address.String())
	proxy := serveDiscovered(t, registrytest.Bridge(registrytest.Entry("zookeeper", keeper.Address))+greeterManifests)

	greeted := envoytest.Send(t, proxy, envoytest.Request{
		Host: "rpc.test", Target: "/greet/%22%C3%A9?times=2", Headers: []string{"X-Loudly: true", "X-Team: red", "Accept: text/xml"},
	})
	if want := `"hello \"é!hello \"é!red"`; greeted.Body != want {
		t.Errorf("greet gave %d %s, want %s", greeted.Status, greeted.Body, want)
	}
	for _, c := range []struct {
		method, path, body string
		status             int
		want               string
	}{
		{"POST", "/introduce", `{"to": "Bo", "user": {"name": "Ann"}}`, http.StatusOK, `"Ann meets Bo"`},
		{"PUT", "/older", `{"name": "Ann", "age": 30}`, http.StatusOK, `{"age":31,"name":"Ann"}`},
		{"POST", "/interop.Greeter/deleteAll", `[]`, http.StatusNotFound, ""},
	} {
		if status, body := registrytest.Call(t, c.method, "http://"+proxy.String()+c.path, c.body); status != c.status || body != c.want {
			t.Errorf("%s gave %d %s, want %d %s", c.path, status, body, c.status, c.want)
		}
	}
}

// serveDiscovered starts an Envoy once the registry has all that the manifests name.
func serveDiscovered(t *testing.T, manifests string) netip.AddrPort {
	t.Helper()
	address, options := registrytest.FreeAddress(t), model.Options{}
	options.Listeners.Address, options.Ingress.Listeners = address.Addr(), []model.IngressListener{{Port: address.Port()}}
	following := registrytest.Follow(t, registry.Config{Types: registry.Types{ZooKeeper: zookeeper.New}})
	following.Follow(registrytest.Load(t, manifests))
	var result *translate.Result
	envoytest.Eventually(t, "the provider is discovered", func() bool {
		updates := following.Updates()
		if len(updates) == 0 {
			return false
		}
		var err error
		result, err = translate.Build(updates[len(updates)-1].Set, model.Proxy{Kind: model.Ingress, Name: "higress"}, options)
		return err == nil && len(result.Problems()) == 0
	})
	static, err := bootstrap.Static(result, bootstrap.StaticOptions{})
	if err != nil {
		t.Fatal(err)
	}
	envoytest.Start(t, static)
	return address
}
