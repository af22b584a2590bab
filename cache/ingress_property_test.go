package cache_test

import (
	"slices"
	"strings"
	"testing"

	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	gocmp "github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/xdskit/xdskit/internal/generate"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

// mustKeepToItsPaths allows a broken Ingress to add resources, filter chains, virtual hosts, and
// routes below /broken on the hosts of others, and no more.
func mustKeepToItsPaths(t testing.TB, broken model.Key, before, after *translate.Result) {
	for typeURL, changes := range translate.Diff(before, after) {
		mustEqual(t, broken.String()+" removes resources", nil, changes.Removed)
		for _, r := range changes.Changed {
			var want, got proto.Message
			switch name := r.Name(); {
			case before.Resource(typeURL, name) == nil:
				continue
			case typeURL == translate.RouteType:
				old := before.Routes(name)[0]
				want, got = withoutBrokenRoutes(old, old), withoutBrokenRoutes(after.Routes(name)[0], old)
			case typeURL == translate.ListenerType:
				old := before.Listeners(name)[0]
				want, got = old, withoutAdditions(after.Listeners(name)[0], old)
			default:
				t.Fatalf("%s changes %s %s", broken, typeURL, name)
			}
			if !proto.Equal(want, got) {
				t.Fatalf("%s changes %s (-before +after):\n%s", broken, r.Name(), gocmp.Diff(want, got, protocmp.Transform()))
			}
		}
	}
}

// withoutBrokenRoutes also drops the virtual hosts that a broken object may add to an older table.
func withoutBrokenRoutes(table, old *routev3.RouteConfiguration) *routev3.RouteConfiguration {
	table.VirtualHosts = slices.DeleteFunc(table.VirtualHosts, func(host *routev3.VirtualHost) bool {
		isNew := !slices.ContainsFunc(old.VirtualHosts, func(known *routev3.VirtualHost) bool { return known.Name == host.Name })
		return isNew && slices.Contains([]string{generate.BrokenHost, strings.ToLower(generate.SharedHost)}, host.Domains[0])
	})
	for _, host := range table.VirtualHosts {
		for _, r := range host.Routes {
			if _, rule, ofHost := strings.Cut(r.Name, "/rule/0/host/"); ofHost { // any of its Ingresses may lend it a name
				r.Name = rule
			}
		}
		host.Routes = slices.DeleteFunc(host.Routes, func(r *routev3.Route) bool {
			// A host gains these two with its first guarded or closed path, whoever has that.
			ofGuardedHost := r.Name == "dot-segments" || r.Name == "no-match"
			keepsToItself := strings.Contains(r.Match.String(), "broken") || strings.HasSuffix(r.Name, "/error-page")
			return ofGuardedHost || strings.Contains(r.Name, "/broken/rule/") && keepsToItself
		})
	}
	return table
}
