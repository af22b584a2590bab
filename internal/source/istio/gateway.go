package istio

import (
	"cmp"
	"slices"
	"strings"
	"unique"

	networking "istio.io/api/networking/v1alpha3"

	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/model"
)

// A gateway is an Istio Gateway with its servers checked and their conflicts settled.
type gateway struct {
	sites  []*site
	layout hosts.Layout
}

// A site is what some servers have in common: a plain port, or one host name of a TLS port.
type site struct {
	hosts.Listener
	traffic hosts.Traffic
	// relays says that it passes the mesh's mutual TLS on by server name.
	relays bool
	// allowed are the VirtualServices' hosts that it takes.
	allowed []hosts.Selection
	// server is the index of the first.
	server int
}

func proxyOf(gateway model.Key) model.Proxy {
	return model.Proxy{Kind: model.IstioGateway, Namespace: gateway.Namespace, Name: gateway.Name, ClusterID: gateway.ClusterID}
}

func (s *Source) lowerGateway(run *memo.Run, object input.Object[api.IstioGateway]) *gateway {
	problems := report.Report{Object: object.Key, Unread: object.Unread}
	claims := claims{bySite: map[hosts.SiteID]*site{}, byPort: map[uint16]*site{}, problems: &problems}
	for i, written := range object.Value.Spec.Servers {
		if lowered := s.lowerServer(run, written, i, &problems); lowered != nil {
			claims.add(lowered)
		}
	}
	if len(object.Value.Spec.Servers) == 0 {
		problems.Addf(report.At("spec.servers"), model.InvalidValue, model.Dropped, "a Gateway needs a server; add one")
	}
	g := claims.settle(s.Options.Listeners.PortMap)
	for _, held := range g.sites {
		s.Table.AddListener(run, held.Listener)
		if held.relays && !held.Closed {
			s.relays.Keep(run, relayKey{object.Key, held.Site})
		}
	}
	problems.TakeUnread(nil, model.Ignored)
	s.Table.Describe(run, proxyOf(object.Key))
	s.Table.Report(run, proxyOf(object.Key), problems.Problems)
	return g
}

// A server is one of a Gateway's, before conflicts are settled.
type server struct {
	site
	port uint16
	tls  bool
	// httpsOnly says that it redirects its hosts.
	httpsOnly bool
}

// lowerServer returns nil for one that has no usable port.
func (s *Source) lowerServer(run *memo.Run, written *networking.Server, index int, problems *report.Report) *server {
	at := report.At("spec.servers").Item(index)
	var v values
	lowered := &server{site: site{Listener: hosts.Listener{Source: problems.Object, Address: v.address("bind", written.Bind)}, server: index}}
	lowered.port = v.port("port.number", written.Port.GetNumber())
	protocol := service.ParseProtocol(written.Port.GetProtocol())
	v.Require(protocol != service.Detect && protocol != service.Datagrams, "port.protocol", "must be HTTP, HTTPS, GRPC, HTTP2, MONGO, TCP or TLS")
	v.Require(len(written.Hosts) > 0, "hosts", "must not be empty")
	invalid := problems.Invalid(at, model.Dropped, v.Err())
	if invalid && (lowered.port == 0 || written.Tls == nil) {
		return nil
	}
	for i, host := range written.Hosts {
		if !strings.Contains(host, "/") {
			host = "*/" + host
		}
		if selection, err := parseSelection(host); !problems.Invalid(at.Child("hosts").Item(i), model.Dropped, err) {
			lowered.allowed = append(lowered.allowed, selection)
		}
	}
	lowered.Closed = problems.TakeUnread(at, model.Dropped) || invalid
	lowered.httpsOnly = written.Tls.GetHttpsRedirect()
	switch {
	case invalid: // its hosts must not fall to a server that asks less of clients
		lowered.tls = !lowered.httpsOnly
	case protocol == service.TLS:
		s.lowerServerTLS(run, lowered, written, at, problems)
	case written.Tls.GetMode() != networking.ServerTLSSettings_PASSTHROUGH: // which is also its zero value
		problems.Addf(at.Child("tls.mode"), model.InvalidValue, model.Dropped,
			"the protocol %s takes no TLS; use HTTPS or TLS, or remove the mode", written.Port.Protocol)
		lowered.Closed = true
	case protocol == service.TCP:
		lowered.traffic = hosts.TCP
	}
	lowered.Streams = lowered.traffic != hosts.HTTP
	return lowered
}

// claims gives out a Gateway's sites. As in Istio, the first server to ask gets one.
type claims struct {
	sites    []*site
	bySite   map[hosts.SiteID]*site
	byPort   map[uint16]*site
	problems *report.Report
}

func (c *claims) add(s *server) {
	at := report.At("spec.servers").Item(s.server)
	first := c.byPort[s.port]
	switch {
	case !s.tls && s.Closed && !s.httpsOnly: // a plain port is shared, so it can hold no host for itself
	case first != nil && (first.Site.Value().TLS != s.tls || !s.tls && first.traffic != s.traffic || first.Address != s.Address):
		c.problems.Addf(at.Child("port"), model.Conflict, model.Dropped,
			"server %d has port %d with another protocol or address; use a different port", first.server, s.port)
	case !s.tls:
		s.Closed = false // one that only redirects serves nothing that its fault could open
		held := c.claim(s, hosts.Any)
		held.allowed = append(held.allowed, s.allowed...)
		for _, selection := range s.allowed {
			if s.httpsOnly && !selection.Exclude {
				held.HTTPSOnly = append(held.HTTPSOnly, selection.Hostname)
			}
		}
	default:
		c.addHostnames(s, at)
	}
}

func (c *claims) addHostnames(s *server, at *report.Field) {
	for _, selection := range s.allowed {
		if selection.Exclude {
			continue
		}
		if held := c.claim(s, selection.Hostname); held.server == s.server {
			held.allowed = s.allowed
		} else {
			c.problems.Addf(at.Child("hosts"), model.Conflict, model.Dropped,
				"server %d has %s on port %d too, and wins it; remove one", held.server, selection.Hostname, s.port)
		}
	}
}

// claim returns the site of a host name, which is the server's own if it was free.
func (c *claims) claim(s *server, hostname string) *site {
	id := unique.Make(hosts.Site{Proxy: proxyOf(s.Source), Port: s.port, Hostname: hostname, TLS: s.tls})
	if c.bySite[id] == nil {
		held := s.site
		held.Site, held.allowed = id, nil
		c.sites, c.bySite[id], c.byPort[s.port] = append(c.sites, &held), &held, cmp.Or(c.byPort[s.port], &held)
	}
	return c.bySite[id]
}

func (c *claims) settle(portMap map[uint16]uint16) *gateway {
	wanted := make([]hosts.Site, len(c.sites))
	for i, held := range c.sites {
		wanted[i] = held.Site.Value()
	}
	layout, clashes := hosts.Settle(wanted, portMap)
	g := &gateway{layout: layout}
	for i, held := range c.sites {
		if clashes[i] == hosts.NoClash {
			g.sites = append(g.sites, held)
		} else {
			c.problems.Addf(report.At("spec.servers").Item(held.server).Child("port"), model.Conflict, model.Dropped, "%s", clashes[i].Explain(wanted[i]))
		}
	}
	return g
}

// bind returns where a site serves the hosts of an object in some namespace.
func (g *gateway) bind(s *site, namespace string, hostnames []string) []hosts.Binding {
	var domains []string
	for _, hostname := range hostnames {
		for _, allowed := range s.allowed {
			domain, ok := hosts.Intersect(allowed.Hostname, hostname)
			if ok && !allowed.Exclude && hosts.Picks(s.allowed, s.Source.Namespace, namespace, domain) {
				if domain, ok = hosts.Intersect(s.Site.Value().Hostname, domain); ok {
					domains = append(domains, domain)
				}
			}
		}
	}
	slices.Sort(domains)
	return g.layout.Bind(nil, s.Site, slices.Compact(domains))
}
