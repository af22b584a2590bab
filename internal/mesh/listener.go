package mesh

import (
	"cmp"
	"net/http"
	"net/netip"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// Bind identifies an outbound listener, and the route configuration of its HTTP chains.
type Bind struct {
	// Address is zero for the usual one: any with capture, and loopback without.
	Address netip.Addr
	Port    uint16
	// Target is, for a gRPC client, the name that it dials.
	Target string
}

// RoutesName returns the name of the route configuration.
func (b Bind) RoutesName() string {
	name := "outbound/" + strconv.Itoa(int(b.Port))
	switch {
	case b.Target != "":
		return name + "/" + b.Target
	case b.Address.IsValid():
		return name + "/" + b.Address.String()
	}
	return name
}

// ListenerName returns the name of the listener. A gRPC client asks for it by its target.
func (b Bind) ListenerName() string {
	if b.Target != "" {
		return b.Target + ":" + strconv.Itoa(int(b.Port))
	}
	return b.RoutesName()
}

// Chain asks for some of a listener's connections.
type Chain struct {
	Bind  Bind
	Match listener.Match
	// Routes is zero for a chain with Forward.
	Routes  Bind
	Forward *listener.Forward
	// Open says that the listener opens its port, since nothing is captured for it.
	Open bool
	// Yields says that any other host may have the match, and that this is no conflict.
	Yields bool
	// OnlyAlone says that nobody gets the match if another such host asks for it too.
	OnlyAlone bool
}

// Claim is a host's chain.
type Claim struct {
	Chain
	Rank *Rank
	// Index is its place in the host's plan. Of two with one match, the earlier counts.
	Index int
}

// Host returns the one that asks.
func (c Claim) Host() string { return c.Rank.Host }

// CompareClaims puts the one that wins a match first.
func CompareClaims(a, b Claim) int {
	return cmp.Or(hosts.FalseFirst(a.Yields, b.Yields), a.Rank.Compare(b.Rank), cmp.Compare(a.Index, b.Index))
}

// Listener settles the claims to a sidecar's bind, which are in order and at least one.
func (p *Planner) Listener(claims []*Claim, registryOnly bool, capture model.Capture) (listener.Spec, []model.Problem) {
	bind := claims[0].Bind
	spec := listener.Spec{Name: bind.ListenerName(), Address: bind.Address, Port: bind.Port, Interception: listener.Virtual}
	if slices.ContainsFunc(claims, func(c *Claim) bool { return c.Open }) {
		spec.Interception = listener.NoInterception
	}
	switch {
	case bind.Address.IsValid():
	case capture == model.CaptureNone:
		spec.Address = p.loopback()
	default:
		spec.Address, spec.OtherAddresses = p.everyAddress()
	}
	winners, problems := settle(claims)
	for _, c := range winners {
		chain := listener.Chain{Name: chainName(c.Match), Match: c.Match, Forward: c.Forward}
		if c.Forward == nil {
			chain = p.httpChain(chain, c.Routes.RoutesName())
		}
		// The HTTP inspector must not take TLS that offers HTTP for plain HTTP.
		spec.DetectHTTP = spec.DetectHTTP || c.Match.Protocol != listener.AnyProtocol
		spec.TLS = spec.TLS || spec.DetectHTTP || c.Match.ServerName != ""
		if c.Match == (listener.Match{}) {
			spec.Fallback = &chain
		} else {
			spec.Chains = append(spec.Chains, chain)
		}
	}
	slices.SortFunc(spec.Chains, func(a, b listener.Chain) int { return cmp.Compare(a.Name, b.Name) })
	if spec.Fallback == nil && spec.Interception == listener.Virtual && !registryOnly {
		spec.Fallback = passthroughChain(wire.PassthroughCluster)
	}
	return spec, problems
}

func settle(claims []*Claim) (winners []*Claim, problems []model.Problem) {
	byMatch, contested := map[listener.Match]*Claim{}, map[*Claim]bool{}
	for _, c := range claims {
		winner, taken := byMatch[c.Match]
		switch {
		case !taken:
			byMatch[c.Match], winners = c, append(winners, c)
		case c.OnlyAlone && winner.OnlyAlone && c.Rank.Host != winner.Rank.Host:
			contested[winner] = true
		case !c.Yields && c.Rank.Host != winner.Rank.Host && c.Forward != nil && c.Rank.Key != winner.Rank.Key && !reflect.DeepEqual(c.Forward, winner.Forward):
			refusal := report.Refuse(model.Conflict,
				"on port %d a sidecar cannot tell connections to %s from those to %s, which gets them; give each its own address or port",
				c.Bind.Port, c.Rank.Host, winner.Rank.Host)
			problems = append(problems, report.Place{Object: c.Rank.Key}.Problem(model.Dropped, refusal))
		}
	}
	return slices.DeleteFunc(winners, func(c *Claim) bool { return contested[c] }), problems
}

// chainName says what a chain matches, which no other on its listener does.
func chainName(m listener.Match) string {
	name := [...]string{listener.AnyProtocol: "any", listener.PlainHTTP: "http", listener.PlainTCP: "tcp",
		listener.MeshHTTP: "mesh-http", listener.MeshTCP: "mesh-tcp", listener.Mesh: "mesh"}[m.Protocol]
	if m.Port != 0 {
		name += "/" + strconv.Itoa(int(m.Port))
	}
	if m.Destination.IsValid() {
		name += "/" + m.Destination.String()
	}
	if m.ServerName != "" {
		name += "/" + m.ServerName
	}
	return name
}

func (p *Planner) httpChain(chain listener.Chain, routes string) listener.Chain {
	chain.Routes, chain.Sidecar = routes, true
	chain.HTTP, chain.Source = HTTPSettings(p.options.Listeners.HTTP, model.Sidecar), p.options.Bootstrap.ConfigSource
	return chain
}

// HTTPSettings returns those of the options as a kind of proxy has them.
func HTTPSettings(settings listener.HTTPSettings, proxy model.ProxyKind) listener.HTTPSettings {
	if proxy == model.Sidecar || proxy == model.IstioGateway || proxy == model.GRPC {
		// As in Istio, where a quiet gRPC stream may stay open for good.
		settings.StreamIdleTimeout, settings.KeepSlashes = cmp.Or(settings.StreamIdleTimeout, new(time.Duration(0))), true
	}
	if proxy == model.Sidecar {
		settings.TrustedHops, settings.TrustedRanges = 0, nil
	}
	return settings
}

func passthroughChain(name string) *listener.Chain {
	return &listener.Chain{Name: "passthrough", Forward: &listener.Forward{Backends: []listener.Backend{{Cluster: cluster.Named(name)}}}}
}

// UnknownHost returns the rule for the requests whose Host no service has.
func UnknownHost(registryOnly, captured bool) route.Spec {
	if registryOnly || !captured { // without capture, nothing says where they were bound for
		return route.Spec{Name: "unknown-host", Response: &route.Response{Status: http.StatusBadGateway}}
	}
	return route.Spec{Name: "passthrough", Backends: []route.Backend{{Cluster: cluster.Named(wire.PassthroughCluster)}}}
}

func (p *Planner) loopback() netip.Addr {
	if p.options.IPFamily == cluster.IPv6 {
		return netip.IPv6Loopback()
	}
	return netip.AddrFrom4([4]byte{127, 0, 0, 1})
}

// everyAddress has one for each family. A single socket for both would lose where IPv4 connections were bound for.
func (p *Planner) everyAddress() (first netip.Addr, others []netip.Addr) {
	switch p.options.IPFamily {
	case cluster.IPv6:
		return netip.IPv6Unspecified(), nil
	case cluster.DualStack:
		return netip.IPv4Unspecified(), []netip.Addr{netip.IPv6Unspecified()}
	}
	return netip.IPv4Unspecified(), nil
}
