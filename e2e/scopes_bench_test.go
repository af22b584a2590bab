//go:build e2e

package e2e

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/internal/workload"
	"github.com/xdskit/xdskit/model"
)

// BenchmarkEditToTraffic reports the median time from the edit of one rule among 5,000 hosts until
// Envoy routes a request by it, and that of a request, in one route configuration and in scopes.
func BenchmarkEditToTraffic(b *testing.B) {
	var whole time.Duration
	b.Run("whole", func(b *testing.B) { whole = timeEdits(b, model.ListenerOptions{}) })
	b.Run("scoped", func(b *testing.B) {
		b.ReportMetric(float64(whole)/float64(timeEdits(b, model.ListenerOptions{ScopedRoutes: true})), "times-faster")
	})
}

func timeEdits(b *testing.B, options model.ListenerOptions) time.Duration {
	const apps, edits, requestsPerEdit = 5000, 41, 50
	objects := workload.Objects(workload.Hosts, apps)
	set, err := model.NewSet(objects...)
	must(b, err)
	for n := range edits {
		set, err = set.With(redirecting(n*apps/edits, "before.test"))
		must(b, err)
	}
	served := serveAll(b, set, workload.Proxy(), options)
	conn, err := envoytest.Dial(b, netip.AddrPortFrom(envoytest.Loopback(), served.ports[8080]), nil)
	must(b, err)

	var editTimes, requestTimes []time.Duration
	for b.Loop() {
		for n := range edits {
			target := fmt.Sprintf("edit-%d.test", len(editTimes))
			edited := redirecting(n*apps/edits, target)
			probe := envoytest.Request{Host: string(edited.Spec.Hostnames[0])}
			began := time.Now()
			set, err = set.With(edited)
			must(b, err)
			served.cache.Store(set)
			for !strings.Contains(conn.Send(b, probe).Header.Get("Location"), target) {
				if time.Since(began) > time.Minute {
					b.Fatal("the edit never reached traffic")
				}
				time.Sleep(200 * time.Microsecond)
			}
			editTimes = append(editTimes, time.Since(began))
			time.Sleep(time.Since(began)) // Envoy frees the old routes afterwards
			for range requestsPerEdit {
				began = time.Now()
				conn.Send(b, probe)
				requestTimes = append(requestTimes, time.Since(began))
			}
		}
	}
	b.ReportMetric(median(editTimes).Seconds()*1e3, "ms/edit")
	b.ReportMetric(median(requestTimes).Seconds()*1e6, "µs/request")
	return median(editTimes)
}

// redirecting returns an app's route with its last rule made a redirect, which needs no backend.
func redirecting(app int, hostname string) *gatewayv1.HTTPRoute {
	route := workload.Route(workload.Hosts, app)
	redirect := &gatewayv1.HTTPRequestRedirectFilter{Hostname: new(gatewayv1.PreciseHostname(hostname))}
	route.Spec.Rules[1] = gatewayv1.HTTPRouteRule{Filters: []gatewayv1.HTTPRouteFilter{{Type: gatewayv1.HTTPRouteFilterRequestRedirect, RequestRedirect: redirect}}}
	return route
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}
