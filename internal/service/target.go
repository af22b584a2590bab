package service

import (
	"maps"
	"slices"
	"unique"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/model"
)

// Viewer is a proxy's class, or the part of it that some answer depends on.
type Viewer = unique.Handle[model.Proxy]

// Target is all that a cluster or a load assignment depends on. Proxies that are alike in
// that share the resource.
type Target struct {
	Name cluster.Name
	// viewer is zero for a load assignment with no endpoints.
	viewer Viewer
}

// WithoutEndpoints returns the target of an empty load assignment.
func (t Target) WithoutEndpoints() Target { return Target{Name: t.Name} }

// An outlook has the viewers that stand for one class.
type outlook struct {
	exceptions hosts.ExceptionSet
	// scoped says that a Sidecar narrows its hosts, and so may choose among a host's definitions.
	scoped bool
	// own is for the exceptions, and shared, which has no namespace, for all other hosts.
	own, shared viewers
}

type viewers struct{ cluster, endpoints Viewer }

func (r *Resolver) findOutlook(run *memo.Run, class Viewer) outlook {
	proxy := class.Value()
	shared := model.Proxy{Kind: proxy.Kind, Dialect: proxy.Dialect, ClusterID: proxy.ClusterID, Network: proxy.Network, Capture: proxy.Capture}
	own := shared
	own.Namespace, own.Labels = proxy.Namespace, proxy.Labels
	o := outlook{own: viewersOf(own), shared: viewersOf(shared)}
	if proxy.Namespace != "" {
		o.exceptions, o.scoped = r.Exceptions.Of(run, proxy.Namespace), r.egressOf(run, proxy) != nil
	}
	return o
}

func viewersOf(proxy model.Proxy) viewers {
	forEndpoints := proxy
	forEndpoints.Capture = ""
	if proxy.Network == "" && proxy.Kind != model.Gateway && proxy.Kind != model.Ingress { // they differ only in how they cross networks
		forEndpoints.Kind = model.Sidecar
	}
	return viewers{unique.Make(proxy), unique.Make(forEndpoints)}
}

func (r *Resolver) viewersFor(run *memo.Run, class Viewer, host string) viewers {
	o := r.outlooks.Get(run, class)
	if o.exceptions.Has(host) || o.scoped && r.definitions.Count(run, host) > 1 {
		return o.own
	}
	return o.shared
}

// Targets returns those of a class's cluster and of its load assignment.
func (r *Resolver) Targets(run *memo.Run, class Viewer, name cluster.Name) (forCluster, forEndpoints Target) {
	v := r.viewersFor(run, class, name.Host)
	forCluster, forEndpoints = Target{name, v.cluster}, Target{name, v.endpoints}
	policy, proxy := r.policyOf(run, forCluster), class.Value()
	if policy.TLS != nil && policy.TLS.namesSecret() { // which is in the proxy's namespace
		forCluster.viewer = r.outlooks.Get(run, class).own.cluster
	}
	if r.tlsPolicyOf(run, proxy, name) != nil && r.clientCertificateOf(run, proxy) != nil {
		named := r.outlooks.Get(run, class).own.cluster.Value()
		named.Name = proxy.Name
		forCluster.viewer = unique.Make(named)
	}
	if policy.failsOver() || policy.distributes() {
		forCluster.viewer, forEndpoints.viewer = placed(forCluster.viewer, proxy, policy), placed(forEndpoints.viewer, proxy, policy)
	}
	return forCluster, forEndpoints
}

// placed adds to a viewer what a policy reads of where its class runs.
func placed(viewer Viewer, class model.Proxy, policy *Policy) Viewer {
	proxy := viewer.Value()
	proxy.Locality = class.Locality
	if proxy.Labels == "" {
		labels := class.Labels.Map()
		maps.DeleteFunc(labels, func(key, _ string) bool { return !slices.Contains(policy.spread().Priorities, key) })
		proxy.Labels = model.LabelsOf(labels)
	}
	return unique.Make(proxy)
}
