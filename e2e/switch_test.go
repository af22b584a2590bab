//go:build e2e

package e2e

import (
	"fmt"
	"testing"
	"time"

	commonfaultv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/common/fault/v3"
	faultv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/fault/v3"
	typev3 "github.com/envoyproxy/go-control-plane/envoy/type/v3"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/xdstest"
)

const switches = 200

func numbered(n int) string { return fmt.Sprint("v", n) }

// pausingFilter holds each request after its route is chosen, and before its cluster is looked up.
func pausingFilter() []model.HTTPFilter {
	return []model.HTTPFilter{{Name: "pause", Position: model.PositionAuthorize, Config: func(model.HookContext) (proto.Message, error) {
		return &faultv3.HTTPFault{Delay: &commonfaultv3.FaultDelay{
			FaultDelaySecifier: &commonfaultv3.FaultDelay_FixedDelay{FixedDelay: durationpb.New(20 * time.Millisecond)},
			Percentage:         &typev3.FractionalPercent{Numerator: 100},
		}}, nil
	}}}
}

func (g *dynamicGateway) switchBackends(t *testing.T) {
	t.Helper()
	g.underLoad(t, "app.test", func() {
		for n := 1; n <= switches; n++ {
			g.apply(t, routing(numbered(n)))
			g.reaches(t, "app.test", numbered(n))
		}
		g.awaitClusters(t, numbered(switches))
	})
}

func TestBackendSwitches(t *testing.T) {
	byEachProtocol(t, func(t *testing.T, p protocol) {
		routing(numbered(0)).serveBy(t, p).switchBackends(t)
	})
}

func TestBackendSwitchesBehindPause(t *testing.T) {
	byEachProtocol(t, func(t *testing.T, p protocol) {
		s := routing(numbered(0))
		s.options.Hooks.HTTPFilters = pausingFilter()
		g := s.serveBy(t, p)
		g.switchBackends(t)
		if paused := g.Stat(t, "fault.delays_injected"); paused < switches {
			t.Errorf("only %d requests were paused", paused)
		}
	})
}

// withHTTPS adds a listener on port 443, where secure.test leads to the backend "secure".
func withHTTPS(t *testing.T, s scenario) scenario {
	t.Helper()
	s.listeners = `
- {name: http, port: 80, protocol: HTTP}
- {name: https, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: secure}]}}`
	s.objects = append(s.objects, xdstest.TLSSecret(t, "default", "secure", "secure.test"))
	s.backends = append(s.backends, "secure")
	s.manifests = append(s.manifests, sectionRoute("secure", "https", "secure.test", allTo("secure")))
	return s
}

func TestDrainingListenerKeepsItsRoutes(t *testing.T) {
	byEachProtocol(t, func(t *testing.T, p protocol) {
		g := withHTTPS(t, routing("app")).serveBy(t, p)
		conn, request := g.open(t, exchange{url: "https://secure.test/"})
		equal(t, "backend", conn.Send(t, request).Echo.Backend, "secure")

		g.underLoad(t, "app.test", func() {
			g.apply(t, routing("app"))
			// Once a later cluster has come and gone, the listener's has had its grace period.
			g.apply(t, routing("app", "brief"))
			g.apply(t, routing("app"))
			g.awaitClusters(t, "app", "secure")
		})
		equal(t, "draining listeners", g.Stat(t, "listener_manager.total_listeners_draining"), 1)
		equal(t, "backend while draining", conn.Send(t, request).Echo.Backend, "secure")
	})
}
