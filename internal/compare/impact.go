package compare

import (
	"slices"
	"strings"
)

// Scope says which open connections a change ends.
type Scope int

const (
	// NoConnections is what every change to routes, endpoints, secrets and extensions has.
	NoConnections Scope = iota
	// SomeChains are the clients' connections on some of a listener's filter chains.
	SomeChains
	// WholeListener is every client's connection to a listener.
	WholeListener
	// Upstream are a cluster's pooled connections to its endpoints.
	Upstream
)

// Impact is what Envoy does to open connections when it is sent a changed resource.
type Impact struct {
	Scope Scope
	// Summary says so in words. It is empty where the type of resource never ends any.
	Summary string
}

// listenerImpact follows Envoy's ListenerImpl::supportUpdateFilterChain and diffFilterChain:
// a listener is updated in place if only its chains differ and it still has some, and
// then each chain that the new one lacks, to the letter, is drained.
func listenerImpact(before, after *value) Impact {
	ownSettings := contentWithout("filter_chains", "default_filter_chain", "filter_chain_matcher")
	if len(after.get("filter_chains").elements()) == 0 || ownSettings(before) != ownSettings(after) {
		return Impact{WholeListener, "drains all its connections"}
	}
	var drained []string
	for _, p := range pairUp(chainsOf(before), chainsOf(after), []identity{(*value).digest}) {
		if p.after == nil {
			drained = append(drained, chainName(p.before))
		}
	}
	switch len(drained) {
	case 0:
		return Impact{NoConnections, "drains no connection"}
	case len(chainsOf(before)):
		return Impact{WholeListener, "drains all its connections, as no filter chain stays the same"}
	}
	return Impact{SomeChains, "drains only the connections of " + strings.Join(drained, ", ")}
}

func chainsOf(listener *value) []*value {
	chains := slices.Clone(listener.get("filter_chains").elements())
	if fallback := listener.get("default_filter_chain"); fallback != nil {
		chains = append(chains, fallback)
	}
	return chains
}

func chainName(chain *value) string {
	if chain.key == "default_filter_chain" {
		return chain.key
	}
	return itemPath(chain.key, chain)
}

// clusterImpact has no exceptions: Envoy builds a cluster anew for any change, with new pools.
func clusterImpact(_, after *value) Impact {
	if after == nil {
		return Impact{} // no route needs its connections
	}
	return Impact{Upstream, "replaces its upstream connections"}
}
