package listener

import (
	"cmp"
	"net/netip"

	xdscorev3 "github.com/cncf/xds/go/xds/core/v3"
	xdsmatcherv3 "github.com/cncf/xds/go/xds/type/matcher/v3"
	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	listenerv3 "github.com/envoyproxy/go-control-plane/envoy/config/listener/v3"
	udpproxyv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/udp/udp_proxy/v3"
	networkinputsv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/matching/common_inputs/network/v3"
	runtimefractionv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/matching/input_matchers/runtime_fraction/v3"
	typev3 "github.com/envoyproxy/go-control-plane/envoy/type/v3"
	"google.golang.org/protobuf/proto"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/wire"
)

// UDPSpec describes a listener that passes on datagrams, and brings back the answers.
type UDPSpec struct {
	Name string
	// Address is 0.0.0.0 if it is zero.
	Address netip.Addr
	Port    uint16
	// DualStack has a listener on "::" accept IPv4 too.
	DualStack bool
	// Backends share the clients by a hash of their source ports, as Envoy has no weights for
	// UDP. The datagrams for one that could not be resolved are dropped.
	Backends []Backend
}

// Validate reports all that would make Envoy refuse the listener.
func (s UDPSpec) Validate() error {
	var faults check.Faults
	faults.Add("name", check.Name(s.Name))
	faults.Require(s.Address.Zone() == "", "address", "must have no zone")
	faults.Require(!s.DualStack || s.Address == netip.IPv6Unspecified(), "dualStack", "needs the address ::")
	faults.Add("port", check.Port(s.Port))
	faults.Add("", Forward{Backends: s.Backends}.Validate())
	return faults.Err()
}

// BuildUDP returns the listener of a valid spec.
func BuildUDP(s UDPSpec) *listenerv3.Listener {
	address := buildAddress(cmp.Or(s.Address, netip.IPv4Unspecified()), s.Port)
	address.GetSocketAddress().Protocol, address.GetSocketAddress().Ipv4Compat = corev3.SocketAddress_UDP, s.DualStack
	proxy := &udpproxyv3.UdpProxyConfig{StatPrefix: "udp", RouteSpecifier: &udpproxyv3.UdpProxyConfig_Matcher{Matcher: splitClients(activeBackends(s.Backends))}}
	return &listenerv3.Listener{
		Name:    s.Name,
		Address: address,
		ListenerFilters: []*listenerv3.ListenerFilter{{
			Name:       "envoy.filters.udp_listener.udp_proxy",
			ConfigType: &listenerv3.ListenerFilter_TypedConfig{TypedConfig: wire.Pack(proxy)},
		}},
	}
}

// splitClients tests one hash against every share, so the shares accumulate.
func splitClients(backends []Backend) *xdsmatcherv3.Matcher {
	const million = 1_000_000
	var total, passed uint64
	for _, b := range backends {
		total += uint64(b.Weight)
	}
	last := len(backends) - 1
	list := &xdsmatcherv3.Matcher_MatcherList{}
	for _, b := range backends[:last] {
		passed += uint64(b.Weight)
		list.Matchers = append(list.Matchers, &xdsmatcherv3.Matcher_MatcherList_FieldMatcher{
			Predicate: sourcePortsUpTo(uint32(passed * million / total)),
			OnMatch:   sendTo(b),
		})
	}
	matcher := &xdsmatcherv3.Matcher{OnNoMatch: sendTo(backends[last])}
	if last > 0 {
		matcher.MatcherType = &xdsmatcherv3.Matcher_MatcherList_{MatcherList: list}
	}
	return matcher
}

func sourcePortsUpTo(perMillion uint32) *xdsmatcherv3.Matcher_MatcherList_Predicate {
	share := &corev3.RuntimeFractionalPercent{DefaultValue: &typev3.FractionalPercent{Numerator: perMillion, Denominator: typev3.FractionalPercent_MILLION}}
	inShare := matcherExtension("share", &runtimefractionv3.RuntimeFraction{RuntimeFraction: share})
	single := &xdsmatcherv3.Matcher_MatcherList_Predicate_SinglePredicate{
		Input:   matcherExtension("source_port", &networkinputsv3.SourcePortInput{}),
		Matcher: &xdsmatcherv3.Matcher_MatcherList_Predicate_SinglePredicate_CustomMatch{CustomMatch: inShare},
	}
	return &xdsmatcherv3.Matcher_MatcherList_Predicate{MatchType: &xdsmatcherv3.Matcher_MatcherList_Predicate_SinglePredicate_{SinglePredicate: single}}
}

func sendTo(b Backend) *xdsmatcherv3.Matcher_OnMatch {
	action := matcherExtension("route", &udpproxyv3.Route{Cluster: b.name().String()})
	return &xdsmatcherv3.Matcher_OnMatch{OnMatch: &xdsmatcherv3.Matcher_OnMatch_Action{Action: action}}
}

func matcherExtension(name string, config proto.Message) *xdscorev3.TypedExtensionConfig {
	return &xdscorev3.TypedExtensionConfig{Name: name, TypedConfig: wire.Pack(config)}
}
