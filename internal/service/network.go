package service

import (
	"cmp"
	"maps"
	"net/netip"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

const (
	gatewayPortLabel   = "networking.istio.io/gatewayPort"
	defaultGatewayPort = 15443
	// maxWeightScale keeps weights from overflowing, where counts of gateways have no small multiple.
	maxWeightScale = 1 << 16
)

type networks struct {
	// gateways has those that Services declare, by network.
	gateways  *memo.Index[string, model.NetworkGateway]
	ofCluster *memo.Unit[string, string]
}

func compareGateways(a, b model.NetworkGateway) int {
	return cmp.Or(a.Address.Compare(b.Address), cmp.Compare(a.Port, b.Port), cmp.Compare(a.ClusterID, b.ClusterID))
}

func (r *Resolver) declareNetworks(graph *memo.Graph) {
	r.networks.gateways = memo.NewIndex[string](graph, compareGateways)
	r.networks.ofCluster = memo.NewUnit(graph, func(run *memo.Run, cluster string) string {
		for _, network := range r.options.Mesh.Networks {
			if slices.Contains(network.ClusterIDs, cluster) {
				return network.Name
			}
		}
		root := model.Key{ClusterID: cluster}.Sibling(kind.Namespace, "", r.RootNamespace())
		if namespace := input.Get[corev1.Namespace](r.feed, run, root).Value; namespace != nil {
			return namespace.Labels[NetworkLabel]
		}
		return ""
	})
}

// NetworkOf returns the network that a cluster is on, if it is on one.
func (r *Resolver) NetworkOf(run *memo.Run, cluster string) string {
	return r.networks.ofCluster.Get(run, cluster)
}

// addNetworkGateway emits the outer addresses of a Service that is labelled as a network's gateway.
func (r *Resolver) addNetworkGateway(run *memo.Run, object input.Object[corev1.Service]) {
	service := object.Value
	network := service.Labels[NetworkLabel]
	if network == "" {
		return
	}
	problems := report.Report{Object: object.Key}
	port, err := strconv.ParseUint(cmp.Or(service.Labels[gatewayPortLabel], strconv.Itoa(defaultGatewayPort)), 10, 16)
	addresses := slices.Clone(service.Spec.ExternalIPs)
	for _, ingress := range service.Status.LoadBalancer.Ingress {
		addresses = append(addresses, cmp.Or(ingress.IP, ingress.Hostname))
	}
	if err != nil {
		problems.Addf(report.At("metadata.labels."+gatewayPortLabel), model.InvalidValue, model.Dropped, "must be a port")
		addresses = nil
	}
	for _, text := range addresses {
		if address, err := check.IP(text); err == nil {
			r.networks.gateways.Emit(run, network, model.NetworkGateway{Address: address, Port: uint16(port), ClusterID: object.Key.ClusterID})
		} else {
			problems.Addf(nil, model.Unsupported, model.Dropped,
				"a network's gateway needs an IP address, and %.80q is none; list one in the option mesh.networks", text)
		}
	}
	r.table.ReportToAll(run, problems.Problems)
}

func (r *Resolver) networkOf(run *memo.Run, c candidate) string {
	network := c.Labels[NetworkLabel]
	if c.workload != nil {
		network = cmp.Or(c.workload.Network, network)
	}
	if network != "" {
		return network
	}
	address, _ := netip.ParseAddr(c.Address) // a name is in no range
	for _, known := range r.options.Mesh.Networks {
		if slices.ContainsFunc(known.CIDRs, func(cidr netip.Prefix) bool { return cidr.Contains(address) }) {
			return known.Name
		}
	}
	return r.NetworkOf(run, c.cluster)
}

// gatewaysTo returns those through which a proxy must go to reach an endpoint: the ones of
// its cluster, or else all of its network. With none, it is reached directly.
func (r *Resolver) gatewaysTo(run *memo.Run, viewer model.Proxy, c candidate) []model.NetworkGateway {
	if viewer.Network == "" {
		return nil
	}
	network := r.networkOf(run, c)
	if network == "" || network == viewer.Network {
		return nil
	}
	gateways := r.networks.gateways.Values(run, network)
	for _, known := range r.options.Mesh.Networks {
		if known.Name == network {
			gateways = append(gateways, known.Gateways...)
		}
	}
	ofOtherCluster := func(g model.NetworkGateway) bool { return g.ClusterID != c.cluster }
	if slices.ContainsFunc(gateways, func(g model.NetworkGateway) bool { return !ofOtherCluster(g) }) {
		return slices.DeleteFunc(gateways, ofOtherCluster)
	}
	return gateways
}

// crossNetworks replaces the endpoints of other networks by their gateways, which share
// their weight. It says why, if it must leave some out.
func (r *Resolver) crossNetworks(
	run *memo.Run, viewer model.Proxy, name cluster.Name, policy *Policy, candidates []candidate,
) (_ []candidate, unreachable *report.Refusal) {
	if name.Direction == cluster.Relay { // else any TLS client could reach any port, and gateways could loop
		return slices.DeleteFunc(candidates, func(c candidate) bool {
			return !c.MutualTLS && !policy.usesMeshTLS() || len(r.gatewaysTo(run, viewer, c)) > 0
		}), nil
	}
	if viewer.Network == "" {
		return candidates, nil
	}
	// Each endpoint has one or more stand-ins. A direct one is its own.
	var standIns [][]candidate
	scale := uint64(1)
	for _, c := range candidates {
		gateways := r.gatewaysTo(run, viewer, c)
		usable := r.choose(gatewayCandidates(gateways, c))
		switch {
		case len(gateways) == 0:
			standIns = append(standIns, []candidate{c})
		case !policy.usesMeshTLS() && (!c.MutualTLS || !r.upgradesToMeshTLS(viewer, policy)):
			unreachable = report.Refuse(model.UnsupportedProtocol,
				"its endpoints on other networks are reached only by the mesh's mutual TLS; give it a DestinationRule with ISTIO_MUTUAL")
		case len(usable) == 0:
			unreachable = report.Refuse(model.UnsupportedProtocol, "its endpoints on another network have no gateway of the proxy's IP family; add one")
		default:
			standIns = append(standIns, usable)
			scale = min(leastCommonMultiple(scale, uint64(len(usable))), maxWeightScale)
		}
	}
	var crossed []candidate
	for _, group := range standIns {
		for _, c := range group {
			c.weight = max(c.weight*scale/uint64(len(group)), 1)
			crossed = append(crossed, c)
		}
	}
	return crossed, unreachable
}

func gatewayCandidates(gateways []model.NetworkGateway, behind candidate) []candidate {
	candidates := make([]candidate, len(gateways))
	for i, g := range gateways {
		m, _ := newMember(endpoint.Endpoint{
			Address: g.Address.String(), Port: cmp.Or(g.Port, defaultGatewayPort),
			MutualTLS: true, Priority: behind.Priority, Locality: behind.Locality,
		})
		candidates[i] = candidate{Member: m, weight: behind.weight}
	}
	return candidates
}

// listOnce lists a gateway once, as Envoy and gRPC demand, in the place of the best endpoint behind
// it. The others bring their weight, and their share of their locality's.
func listOnce(endpoints []endpoint.Endpoint, localityWeights map[endpoint.Locality]uint32) []endpoint.Endpoint {
	type address struct {
		host string
		port uint16
	}
	sizes, places := map[endpoint.Locality]uint64{}, map[address]int{}
	for _, e := range endpoints {
		sizes[e.Locality] += uint64(max(e.Weight, 1))
	}
	var listed []endpoint.Endpoint
	for _, e := range endpoints {
		at, seen := places[address{e.Address, e.Port}]
		if !seen {
			places[address{e.Address, e.Port}], listed = len(listed), append(listed, e)
			continue
		}
		kept := &listed[at]
		if e.Priority < kept.Priority {
			*kept, e = e, *kept
		}
		weight := max(e.Weight, 1)
		kept.Weight = max(kept.Weight, 1) + weight
		if localityWeights != nil && e.Locality != kept.Locality {
			share := uint32(uint64(localityWeights[e.Locality]) * uint64(weight) / sizes[e.Locality])
			localityWeights[e.Locality] -= share
			localityWeights[kept.Locality] += share
			sizes[e.Locality] -= uint64(weight)
			sizes[kept.Locality] += uint64(weight)
		}
	}
	maps.DeleteFunc(localityWeights, func(locality endpoint.Locality, _ uint32) bool { return sizes[locality] == 0 })
	return listed
}

func leastCommonMultiple(a, b uint64) uint64 {
	multiple := a
	for multiple%b != 0 {
		multiple += a
	}
	return multiple
}
