//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"testing"

	extensions "istio.io/api/extensions/v1alpha1"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/xdskit/xdskit/ads"
	"github.com/xdskit/xdskit/bootstrap"
	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/source/ingress"
	"github.com/xdskit/xdskit/internal/workload"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/xdstest"
)

// BenchmarkEnvoyMemory reports what Envoy, with one worker, holds once it serves 2,000 TLS hosts over delta ADS.
func BenchmarkEnvoyMemory(b *testing.B) {
	const hosts = 2000
	auth := map[string]string{ingress.NginxPrefix + "auth-url": "http://app-0.team-0.svc.cluster.local/check"}
	for _, c := range []struct {
		name        string
		annotations map[string]string
		ownServices bool
		plugin      bool
	}{{name: "plain"}, {name: "external auth", annotations: auth}, {name: "plain with a Service each", ownServices: true}, {name: "one plugin on 200 hosts", plugin: true}} {
		b.Run(c.name, func(b *testing.B) {
			objects := []model.Object{workload.Service(0), workload.EndpointSlice(0)}
			for n := range map[bool]int{false: hosts, true: hosts / 10}[c.plugin] {
				written := workload.Ingress(0)
				if c.ownServices && n > 0 {
					written, objects = workload.Ingress(n), append(objects, workload.Service(n), workload.EndpointSlice(n))
				}
				written.Name, written.Annotations = fmt.Sprint("host-", n), c.annotations
				host := written.Name + ".example.com"
				written.Spec.Rules[0].Host, written.Spec.TLS = host, []networkingv1.IngressTLS{{Hosts: []string{host}, SecretName: written.Name}}
				objects = append(objects, written, xdstest.TLSSecret(b, written.Namespace, written.Name, host))
			}
			if c.plugin {
				plugin := &api.IstioPlugin{Spec: &extensions.WasmPlugin{Url: "file://" + tempFile(b, "plugin.wasm", pluginCode(b))}}
				plugin.SetGroupVersionKind(kind.IstioPlugin.WithVersion("v1alpha1"))
				plugin.Namespace, plugin.Name = model.DefaultRootNamespace, "everywhere"
				objects = append(objects, plugin)
			}
			for b.Loop() {
				set, err := model.NewSet(objects...)
				must(b, err)
				envoy := serveAll(b, set, workload.Ingresses.Proxy(), model.ListenerOptions{})
				b.ReportMetric(float64(envoy.ResidentBytes(b))/1e6, "resident-MB")
				b.ReportMetric(float64(envoy.Allocated(b))/1e6, "allocated-MB")
			}
		})
	}
}

// A servedSet is an Envoy that has taken all of a proxy's resources from a cache.
type servedSet struct {
	*envoytest.Envoy
	cache *cache.Cache
	ports map[uint16]uint16
}

func serveAll(b *testing.B, set model.Set, proxy model.Proxy, listeners model.ListenerOptions) servedSet {
	listeners.Address = envoytest.Loopback()
	listeners.PortMap = map[uint16]uint16{80: envoytest.FreePort(b), 443: envoytest.FreePort(b), 8080: envoytest.FreePort(b)}
	c, cacheErr := cache.New(model.Options{Listeners: listeners})
	socket, listenErr := net.Listen("tcp", "127.0.0.1:0")
	if err := errors.Join(cacheErr, listenErr); err != nil {
		b.Fatal(err)
	}
	revision, server := c.Store(set), ads.New(c, ads.Config{Logger: slog.New(slog.DiscardHandler)})
	go func() { _ = server.Serve(b.Context(), socket) }() // it ends with the benchmark
	dynamic, err := bootstrap.Dynamic(proxy, bootstrap.DynamicOptions{Server: socket.Addr().String()})
	if err != nil {
		b.Fatal(err)
	}
	envoy := envoytest.Start(b, dynamic)
	envoytest.Eventually(b, "Envoy serves the revision", func() bool { return server.Progress(proxy, revision).Live() })
	return servedSet{envoy, c, listeners.PortMap}
}
