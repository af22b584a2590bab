package hosts

import (
	"fmt"
	"slices"
)

// Layout says which sites of one proxy are held. The zero value has none.
type Layout struct {
	held map[portHost]bool
	// tls says, for each port with a held site, whether it has TLS.
	tls map[uint16]bool
}

type portHost struct {
	port     uint16
	hostname string
}

// Clash is why a listener does not get its site.
type Clash uint8

// The ways in which listeners clash.
const (
	NoClash Clash = iota
	// HostnameClash is another listener with the same port and host name.
	HostnameClash
	// ProtocolClash is a port with both HTTP and HTTPS listeners.
	ProtocolClash
	// PortMapClash is a port that the port map gives to another.
	PortMapClash
)

// Explain says what is wrong with a site, and what to change.
func (c Clash) Explain(site Site) string {
	switch c {
	case HostnameClash:
		return fmt.Sprintf("another listener has port %d and the same hostname, so neither serves; change or remove one", site.Port)
	case ProtocolClash:
		return fmt.Sprintf("port %d has both HTTP and HTTPS listeners, so none of them serves; move one kind to another port", site.Port)
	case PortMapClash:
		return fmt.Sprintf("the option listeners.portMap binds another listener to port %d; use a different port", site.Port)
	}
	return ""
}

// Settle gives one proxy's listeners their sites, and returns a clash for each
// claim. Of listeners that clash with each other none wins.
func Settle(claims []Site, portMap map[uint16]uint16) (Layout, []Clash) {
	claimants := make(map[portHost]int, len(claims))
	plain, secure := map[uint16]bool{}, map[uint16]bool{}
	mappedTo := map[uint16]bool{}
	for _, claim := range claims {
		claimants[portHost{claim.Port, claim.Hostname}]++
		if claim.TLS {
			secure[claim.Port] = true
		} else {
			plain[claim.Port] = true
		}
		if bound, mapped := portMap[claim.Port]; mapped {
			mappedTo[bound] = true
		}
	}

	layout := Layout{held: make(map[portHost]bool, len(claims)), tls: map[uint16]bool{}}
	clashes := make([]Clash, len(claims))
	for i, claim := range claims {
		_, mapped := portMap[claim.Port]
		switch at := (portHost{claim.Port, claim.Hostname}); {
		case !mapped && mappedTo[claim.Port]:
			clashes[i] = PortMapClash
		case plain[claim.Port] && secure[claim.Port]:
			clashes[i] = ProtocolClash
		case claimants[at] > 1:
			clashes[i] = HostnameClash
		default:
			layout.held[at], layout.tls[claim.Port] = true, claim.TLS
		}
	}
	return layout, clashes
}

// Reserve holds a site for a listener that cannot serve, so that its hosts do not fall
// to a wider one. It reports whether the site was free, on a port that is in use.
func (l Layout) Reserve(site Site) bool {
	at := portHost{site.Port, site.Hostname}
	if tls, inUse := l.tls[site.Port]; !inUse || tls != site.TLS || l.held[at] {
		return false
	}
	l.held[at] = true
	return true
}

// Binding puts a route on one virtual host.
type Binding struct {
	Site SiteID
	// Hostname is the route's own, which decides its rank among other routes.
	Hostname string
	// Domain is the virtual host's: what Hostname has in common with the site.
	Domain string
}

// Intersects reports whether a listener's host name matches a host that any of a
// route's names do.
func Intersects(listener string, hostnames []string) bool {
	return slices.ContainsFunc(hostnames, func(hostname string) bool {
		_, ok := Intersect(listener, hostname)
		return ok
	})
}

// Bind appends the bindings of a route's host names on a site. It leaves out
// hosts that belong to a more specific listener.
func (l Layout) Bind(bindings []Binding, id SiteID, hostnames []string) []Binding {
	site := id.Value()
	for _, hostname := range hostnames {
		if domain, ok := Intersect(site.Hostname, hostname); ok && l.owns(site, domain) {
			bindings = append(bindings, Binding{Site: id, Hostname: hostname, Domain: domain})
		}
	}
	return bindings
}

func (l Layout) owns(site Site, domain string) bool {
	if len(l.held) == 1 {
		return true
	}
	for ; domain != site.Hostname; domain = Wider(domain) {
		if l.held[portHost{site.Port, domain}] {
			return false
		}
	}
	return true
}
