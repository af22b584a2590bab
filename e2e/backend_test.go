//go:build e2e

package e2e

import (
	"fmt"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
)

func toPort(service string, port uint16) string {
	return httpRoute(service, service, fmt.Sprintf("[{backendRefs: [{name: %s, port: %d}]}]", service, port))
}

func TestBackendOptions(t *testing.T) {
	t.Parallel()
	port := envoytest.StartBackend(t, "target").Address.Port()
	ports := fmt.Sprintf("\nports: [{port: %d}]", port)
	s := scenario{
		backends: []string{"replaced", "headless"},
		manifests: []string{
			service("alias", "type: ExternalName\nexternalName: localhost"+ports), toPort("alias", port),
			service("virtual", "clusterIP: 127.0.0.1"+ports), toPort("virtual", port),
			toPort("headless", 80), toPort("replaced", 80), toPort("by-name", 80), toPort("assumed", 80),
		},
		options: model.Options{ClusterDomain: "corp.test", AssumeRefs: true, Backends: model.BackendOptions{
			Discovery:         model.ByClusterIP,
			AllowExternalName: true,
			Resolve: []model.Resolution{
				{Host: "replaced.default.svc.corp.test", Port: 80, Address: "127.0.0.1", TargetPort: port},
				{Host: "by-name.default.svc.corp.test", Port: 80, Address: "localhost", TargetPort: port},
			},
		}},
	}
	s.serve(t).check(t, []exchange{
		{url: "http://alias/", backend: "target", backendHost: "alias"},
		{url: "http://virtual/", backend: "target"},
		{url: "http://headless/", backend: "headless"},
		{url: "http://replaced/", backend: "target"},
		{url: "http://by-name/", backend: "target"},
		{url: "http://assumed/", status: 503},
	})
}

func TestExternalNameIsOptIn(t *testing.T) {
	t.Parallel()
	port := envoytest.StartBackend(t, "target").Address.Port()
	scenario{
		manifests: []string{service("alias", "type: ExternalName\nexternalName: localhost"), toPort("alias", port)},
		problems:  []model.Reason{model.UnsupportedKind},
	}.serve(t).check(t, []exchange{{url: "http://alias/", status: 500}})
}

// Serving this would send queries to the machine's name server.
func TestDiscoveryByDNSLoads(t *testing.T) {
	t.Parallel()
	s := scenario{manifests: []string{service("a", "ports: [{port: 80}]"), toPort("a", 80)}}
	s.options.Backends.Discovery = model.ByDNS
	must(t, envoytest.Validate(t, s.bootstrap(t)))
}
