package bootstrap

import (
	"net/http"
	"slices"
	"strings"

	listenerv3 "github.com/envoyproxy/go-control-plane/envoy/config/listener/v3"
	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/route"
	"github.com/xdskit/xdskit/translate"
)

// maxCopiedBytes bounds what the copies of one route configuration may add up to. A static
// configuration has one in each chain, and an ingress proxy has a chain for each TLS host.
const maxCopiedBytes = 16 << 20

// A table is a route configuration that is to be put into filter chains.
type table struct {
	whole *routev3.RouteConfiguration
	// covered is set if it is too large to be copied whole. It has the virtual hosts that each server name covers.
	covered map[string][]*routev3.VirtualHost
}

func newTables(result *translate.Result) map[string]*table {
	tables, byChain := map[string]*table{}, map[string]*table{}
	for _, whole := range result.Routes() {
		// An unresolved backend names no cluster on purpose, as RDS allows.
		whole.ValidateClusters = wrapperspb.Bool(false)
		chain, _, _ := strings.Cut(whole.Name, "~")
		tables[whole.Name] = &table{whole: whole}
		byChain[chain] = tables[whole.Name]
	}
	for _, l := range result.Listeners() {
		// The name of the routes that a port's chains share is that of its chain for any host.
		shared := byChain["https/"+strings.TrimPrefix(l.Name, "tcp/")+"/"+hosts.Any]
		if shared == nil || len(l.FilterChains)*proto.Size(shared.whole) <= maxCopiedBytes {
			continue
		}
		shared.covered = map[string][]*routev3.VirtualHost{}
		for _, host := range shared.whole.VirtualHosts {
			shared.covered[host.Name] = append(shared.covered[host.Name], host)
			for parent := hosts.Wider(host.Name); parent != "" && parent != hosts.Any; parent = hosts.Wider(parent) {
				shared.covered[parent] = append(shared.covered[parent], host)
			}
		}
	}
	return tables
}

// forChain cuts a large table down to the hosts that a chain's server name covers. Any other gets 421.
func (t *table) forChain(chain *listenerv3.FilterChain) *routev3.RouteConfiguration {
	names := chain.GetFilterChainMatch().GetServerNames()
	if t.covered == nil || len(names) == 0 || len(t.covered[names[0]]) == 0 {
		return t.whole
	}
	all := t.whole.VirtualHosts
	t.whole.VirtualHosts = nil
	part := proto.CloneOf(t.whole)
	t.whole.VirtualHosts = all
	misdirected := route.Spec{Name: "other-hosts", Response: &route.Response{Status: http.StatusMisdirectedRequest}}
	others := &routev3.VirtualHost{Name: misdirected.Name, Domains: []string{hosts.Any}, Routes: route.Build(misdirected, route.Site{})}
	part.VirtualHosts = append(slices.Clip(t.covered[names[0]]), others)
	return part
}
