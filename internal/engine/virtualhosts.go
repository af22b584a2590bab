package engine

import (
	"cmp"
	"slices"
	"strings"
	"unique"

	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"

	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

type virtualHost struct {
	domain  string
	encoded *wire.Part
}

func compareVirtualHosts(a, b virtualHost) int { return cmp.Compare(a.domain, b.domain) }

// Equal compares by hash, where a deep comparison would visit every route.
func (v virtualHost) Equal(other virtualHost) bool { return v.encoded.Equal(other.encoded) }

// table returns the site that stands for a listener's route configuration and
// filter chain. A TLS listener has its own, and a plain port's listeners share one.
func (k siteKey) table() siteKey {
	if k.site.Value().TLS {
		return k
	}
	return k.forAnyHost()
}

func (k siteKey) forAnyHost() siteKey {
	if site := k.site.Value(); site.Hostname != hosts.Any {
		site.Hostname = hosts.Any
		k.site = unique.Make(site)
	}
	return k
}

func (k siteKey) isIstios() bool { return k.layer.Value().class.Value().Kind == model.IstioGateway }

// fallsThrough reports whether the requests that a host's rules do not match go on to wider hosts.
func (k hostKey) fallsThrough() bool {
	if proxyOf(k.layer).Dialect == model.Nginx { // only those with more labels than a wildcard stands for
		return strings.HasPrefix(k.hostname, "*.")
	}
	return k.hostname != hosts.Any && !k.isIstios()
}

// routesOf returns a host's own routes and then those of wider hosts on the same
// listener, since Envoy picks one virtual host and never tries another.
func (e *Engine) routesOf(run *memo.Run, host hostKey) []*wire.Part {
	rules := e.rulesByHost.All(run, host)
	routes := make([]*wire.Part, len(rules), len(rules)+1)
	for i, rule := range rules {
		routes[i] = rule.Value.routes
	}
	if !host.fallsThrough() || len(rules) > 0 && rules[len(rules)-1].Value.takesAll {
		return routes
	}
	if tail := e.tails.Get(run, hostKey{host.siteKey, hosts.Wider(host.hostname)}); tail != nil {
		routes = append(routes, tail)
	}
	return routes
}

// buildTail joins a wildcard's routes once, for all the hosts below it.
func (e *Engine) buildTail(run *memo.Run, host hostKey) *wire.Part {
	if routes := e.routesOf(run, host); len(routes) > 0 {
		return e.queue.Part(func(encoder *wire.Encoder) wire.Part { return encoder.Sequence(routes) })
	}
	return nil
}

func (e *Engine) buildVirtualHost(run *memo.Run, host hostKey) struct{} {
	var encoded *wire.Part
	plugins := e.plugins.ForHost(run, host.layer.Value().class, host.hostname)
	if routes := e.routesOf(run, host); e.hooks.EditVirtualHost == nil && !host.isIstios() {
		encoded = e.queue.Part(func(encoder *wire.Encoder) wire.Part {
			return encoder.Field(wire.VirtualHostsField, virtualHostHead(host.hostname, plugins), routes)
		})
	} else {
		member, _ := e.table.Listener(run, host.site)
		head := virtualHostHead(host.hostname, plugins)
		if slices.ContainsFunc(member.HTTPSOnly, func(hostname string) bool { return hosts.Covers(hostname, host.hostname) }) {
			head.RequireTls = routev3.VirtualHost_ALL
		}
		encoded = e.encodeEditedHost(run, callFor(host.layer, member), head, routes)
	}
	e.hostsByConfig.Emit(run, e.routeConfigOf(host), virtualHost{host.hostname, encoded})
	return struct{}{}
}

func virtualHostHead(hostname string, plugins []route.FilterConfig) *routev3.VirtualHost {
	head := &routev3.VirtualHost{Name: hostname, Domains: domains(hostname)}
	if len(plugins) > 0 {
		head.TypedPerFilterConfig = route.Build(route.Spec{Filters: route.Filters{Configs: plugins}}, route.Site{})[0].TypedPerFilterConfig
	}
	return head
}

// domains adds the form with a trailing dot, which would else fall to a wider
// host. Having Envoy strip the dot would alter the Host that backends see.
func domains(hostname string) []string {
	if hostname == hosts.Any {
		return []string{hostname}
	}
	return []string{hostname, hostname + "."}
}
