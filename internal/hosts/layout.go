package hosts

import (
	"cmp"
	"fmt"
	"slices"
)

// Layout says which sites of one proxy are held. The zero value has none.
type Layout struct {
	held map[portHost]bool
	// protocols has that of each port with a held site.
	protocols map[socket]portProtocol
	// bound has, for each port that is opened, the listeners' own.
	bound map[socket]uint16
}

type socket struct {
	port uint16
	udp  bool
}

type portHost struct {
	socket
	hostname string
}

// A portProtocol is what the listeners of one port must agree on.
type portProtocol struct{ tls, tcp bool }

func (s Site) socket() socket         { return socket{s.Port, s.UDP} }
func (s Site) protocol() portProtocol { return portProtocol{s.TLS, s.TCP} }

// Clash is why a listener does not get its site.
type Clash uint8

// The ways in which listeners clash.
const (
	NoClash Clash = iota
	// HostnameClash is another listener with the same port and host name.
	HostnameClash
	// ProtocolClash is a port whose listeners cannot be told apart, as with HTTP and HTTPS.
	ProtocolClash
	// PortMapClash is a port that the port map gives to another.
	PortMapClash
)

// Explain says what is wrong with a site, and what to change.
func (c Clash) Explain(site Site) string {
	switch c {
	case HostnameClash:
		return fmt.Sprintf("another listener has port %d and the same hostname, so this one does not serve; change or remove one", site.Port)
	case ProtocolClash:
		return fmt.Sprintf("port %d has listeners of protocols that cannot share it, such as HTTP and HTTPS, so this one does not serve; "+
			"move one kind to another port", site.Port)
	case PortMapClash:
		return fmt.Sprintf("the option listeners.portMap binds another listener to port %d; use a different port", site.Port)
	}
	return ""
}

// Settle gives one proxy's listeners their sites, and returns a clash for each
// claim. Of listeners that clash with each other none wins.
func Settle(claims []Site, portMap map[uint16]uint16) (Layout, []Clash) {
	layout := Layout{held: make(map[portHost]bool, len(claims)), protocols: map[socket]portProtocol{}, bound: map[socket]uint16{}}
	return layout, layout.Add(claims, portMap)
}

// Add is [Settle] for further listeners, which lose to those that are there.
func (l Layout) Add(claims []Site, portMap map[uint16]uint16) []Clash {
	claimants := make(map[portHost]int, len(claims))
	protocols := map[socket]portProtocol{}
	mixed, mappedTo := map[socket]bool{}, map[socket]bool{}
	for _, claim := range claims {
		at := claim.socket()
		if settled, inUse := l.protocols[at]; inUse && settled != claim.protocol() {
			continue
		}
		claimants[portHost{at, claim.Hostname}]++
		if earlier, found := protocols[at]; found && earlier != claim.protocol() {
			mixed[at] = true
		}
		protocols[at] = claim.protocol()
		if port, mapped := portMap[claim.Port]; mapped {
			mappedTo[socket{port, claim.UDP}] = true
		}
	}
	clashes := make([]Clash, len(claims))
	for i, claim := range claims {
		at := portHost{claim.socket(), claim.Hostname}
		port, mapped := portMap[claim.Port]
		opened := socket{cmp.Or(port, claim.Port), claim.UDP}
		opener := cmp.Or(l.bound[opened], claim.Port)
		switch settled, inUse := l.protocols[at.socket]; {
		case opener != claim.Port || !mapped && !inUse && mappedTo[at.socket]:
			clashes[i] = PortMapClash
		case mixed[at.socket] || inUse && settled != claim.protocol():
			clashes[i] = ProtocolClash
		case claimants[at] > 1 || l.held[at]:
			clashes[i] = HostnameClash
		default:
			l.held[at], l.protocols[at.socket], l.bound[opened] = true, claim.protocol(), claim.Port
		}
	}
	return clashes
}

// Reserve holds a site for a listener that cannot serve, so that its hosts do not fall
// to a wider one. It reports whether the site was free, on a port that is in use.
func (l Layout) Reserve(site Site) bool {
	at := portHost{site.socket(), site.Hostname}
	if protocol, inUse := l.protocols[at.socket]; !inUse || protocol != site.protocol() || l.held[at] {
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
		if l.held[portHost{site.socket(), domain}] {
			return false
		}
	}
	return true
}
