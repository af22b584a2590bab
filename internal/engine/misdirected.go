package engine

import (
	"net/http"
	"slices"
	"strings"

	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"

	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// maxListedListeners is the most that a Gateway may have. On a port with more,
// listing each one's host for every other would grow with the square of their
// number, so unknown hosts get a 421 too, rather than a 404.
const maxListedListeners = 64

func (e *Engine) isCrowded(run *memo.Run, port hosts.Port) bool {
	return len(e.table.Listeners(run, port)) > maxListedListeners
}

// buildMisdirected returns the virtual host that answers 421 for the hosts of a
// TLS port's other listeners. A client that reused a connection then opens another.
func (e *Engine) buildMisdirected(run *memo.Run, id hosts.SiteID) *wire.Part {
	const name = "other-listeners"
	host := &routev3.VirtualHost{Name: name}
	for _, hostname := range e.otherHostnames(run, id.Value()) {
		host.Domains = append(host.Domains, domains(hostname)...)
	}
	if len(host.Domains) == 0 {
		return nil
	}
	host.Routes = route.Build(route.Spec{Name: name, Response: &route.Response{Status: http.StatusMisdirectedRequest}}, route.Site{})
	return e.encodeField(wire.VirtualHostsField, host, nil)
}

func (e *Engine) otherHostnames(run *memo.Run, site hosts.Site) []string {
	if site.Proxy.Kind == model.Ingress { // all hosts share one table, but those that check their clients
		return slices.DeleteFunc([]string{hosts.Any}, func(other string) bool { return other == site.Hostname })
	}
	port := hosts.Port{Proxy: site.Proxy, Number: site.Port}
	crowded := e.crowded.Get(run, port)
	if crowded && !strings.HasPrefix(site.Hostname, "*") {
		return []string{hosts.Any}
	}
	var others []string
	for _, l := range e.table.Listeners(run, port) {
		if hostname := l.Site.Value().Hostname; hostname != site.Hostname {
			others = append(others, hostname)
		}
	}
	if site.Hostname != hosts.Any && (crowded || slices.Contains(others, hosts.Any)) {
		// Any stands for all but those that lie inside the listener's own.
		others = append(slices.DeleteFunc(others, func(other string) bool { return !hosts.Covers(site.Hostname, other) }), hosts.Any)
	}
	return others
}
