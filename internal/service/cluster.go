package service

import (
	"cmp"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
)

// Backend is a cluster as the resolver gives it.
type Backend struct {
	cluster.Spec
	// Closed says that it must get no traffic, since that would not be what a rule asks for.
	Closed  bool
	ForGRPC bool
	// Owner is the object that defines its service, or that would.
	Owner    model.Key
	Problems []model.Problem
}

// Cluster returns a cluster that passed a check.
func (r *Resolver) Cluster(run *memo.Run, target Target) Backend {
	name, viewer := target.Name, target.viewer.Value()
	service := r.serviceOf(run, viewer, name)
	port, _ := service.Port(name.Port)
	b := Backend{Spec: cluster.Spec{Name: name, Settings: r.Settings(viewer.Kind)}, Closed: name == Unresolved(), ForGRPC: viewer.Kind == model.GRPC}
	b.Protocol = protocolFor(viewer, service, port)
	if name == r.collector && name != (cluster.Name{}) && r.options.Listeners.HTTP.Tracing.Tracer != listener.Zipkin {
		b.Protocol = cluster.HTTP2
	}
	if service != nil {
		b.Owner, b.Problems = service.Key, slices.Clip(service.Problems)
	} else {
		b.Owner = r.KeyOf(name.Host)
	}
	if name.Direction != cluster.Outbound {
		return b
	}
	policy, tuning := r.policyOf(run, target), r.tuningOf(run, target)
	if tuning == nil {
		b.Closed = true
		return b
	}
	r.findEndpoints(run, &b, viewer, service, policy)
	if service == nil && tuning.ByName && len(r.overridesOf(name)) == 0 {
		b.DNS = []endpoint.Endpoint{{Address: name.Host, Port: name.Port}}
	}
	if policy != noPolicy || r.upgradesToMeshTLS(viewer, policy) {
		b.applyPolicy(viewer, policy)
		r.applyTLS(run, &b, target, service, policy)
	}
	if port.TLS != nil && policy.TLS == nil && !tuning.Encrypted {
		b.Policy = cmp.Or(b.Policy, &cluster.Policy{})
		b.Policy.TLS = port.TLS
	}
	if !tuning.Encrypted {
		r.applyTLSPolicy(run, &b, viewer)
	}
	tuning.apply(&b)
	if b.ForGRPC {
		b.limitToGRPC()
	}
	return b
}

// Settings returns those that the options give the clusters of a kind of proxy.
func (r *Resolver) Settings(proxy model.ProxyKind) cluster.Settings {
	settings := cluster.Settings{
		Family:         r.options.IPFamily,
		Source:         r.options.Bootstrap.ConfigSource,
		ConnectTimeout: r.options.Backends.ConnectTimeout,
		IdleTimeout:    r.options.Backends.IdleTimeout,
	}
	if proxy == model.Sidecar || proxy == model.IstioGateway { // Istio's default
		settings.Algorithm = cluster.LeastRequest
	}
	if proxy == model.GRPC { // it refuses any source but ADS
		settings.Source = cluster.ConfigSource{}
	}
	return settings
}

func protocolFor(proxy model.Proxy, service *Definition, port Port) cluster.Protocol {
	switch {
	case service == nil, port.Guessed && (proxy.Kind == model.Gateway || proxy.Dialect == model.Nginx):
		return cluster.HTTP1
	case port.Protocol == Detect && proxy.Kind != model.Sidecar && service.registry() != neutralRegistry:
		return cluster.HTTP1 // what a browser speaks to a gateway says nothing of the backend
	}
	return port.Protocol.Upstream()
}

// findEndpoints leaves the cluster to EDS, or else says how it finds them.
func (r *Resolver) findEndpoints(run *memo.Run, b *Backend, viewer model.Proxy, service *Definition, policy *Policy) {
	name := b.Name
	captures := viewer.Kind == model.Sidecar && viewer.Capture != model.CaptureNone
	switch overrides := r.overridesOf(name); {
	case len(overrides) > 0:
		if slices.ContainsFunc(overrides, hasName) {
			b.DNS = overrides
		}
	case service == nil:
		if (r.options.Backends.Discovery == model.ByDNS || name == r.collector) && check.Hostname(name.Host) == nil {
			b.DNS = []endpoint.Endpoint{{Address: name.Host, Port: name.Port}}
		}
	case service.Alias != "":
		if r.options.Backends.AllowExternalName && check.Address(service.Alias) == nil {
			b.DNS = []endpoint.Endpoint{{Address: service.Alias, Port: name.Port}}
		}
	case captures && leavesEndpointToClient(service, name, policy):
		b.OriginalDestination = true
	case service.Resolution == ByClient:
		b.report(model.Unsupported, model.AnswersError, "the resolution NONE needs a sidecar that captures traffic; use DNS or STATIC for other proxies")
	case service.Resolution == ByDNS || service.Resolution == ByLogicalDNS:
		r.listNames(run, b, viewer, service, policy)
	}
}

// leavesEndpointToClient reports whether traffic should go to the address that the client dialled.
func leavesEndpointToClient(service *Definition, name cluster.Name, policy *Policy) bool {
	return service.Resolution == ByClient ||
		service.Resolution == Headless && name.Subset == "" ||
		policy.Balancing != nil && policy.Balancing.ByClient
}

func hasName(e endpoint.Endpoint) bool {
	_, err := check.IP(e.Address)
	return err != nil
}

func (r *Resolver) listNames(run *memo.Run, b *Backend, viewer model.Proxy, service *Definition, policy *Policy) {
	port, _ := service.Port(b.Name.Port)
	candidates := make([]candidate, len(port.DNS))
	for i, m := range port.DNS {
		candidates[i] = newCandidate(m, service.Key)
	}
	if !service.IsKubernetes() { // a Service's own name has no labels to select by
		candidates = policy.selectSubset(candidates)
	}
	b.DNS, b.LocalityWeights = policy.distribute(viewer, toEndpoints(r.prioritize(run, viewer, policy, candidates)))
	b.LogicalDNS = service.Resolution == ByLogicalDNS && len(b.DNS) == 1
}

func (b *Backend) applyPolicy(viewer model.Proxy, policy *Policy) {
	b.Policy = &cluster.Policy{Outliers: policy.Outliers, ProxyProtocol: policy.proxyProtocol}
	if policy.Pool != nil {
		policy.Pool.Apply(&b.Spec)
	}
	b.Policy.Limits.RetryBudget = policy.retryBudget
	if balancing := policy.Balancing; balancing != nil {
		b.Algorithm, b.Policy.Balancer = ptr.Deref(balancing.Algorithm, b.Algorithm), balancing.Balancer
		b.Policy.Balancer.ByLocality = policy.distributes() && viewer.Locality != ""
	}
}

// limitToGRPC replaces what gRPC clients would refuse.
func (b *Backend) limitToGRPC() {
	switch b.Algorithm {
	case cluster.Random:
		b.Algorithm = cluster.RoundRobin
	case cluster.Maglev:
		b.Algorithm = cluster.RingHash
	}
	if len(b.DNS) > 1 {
		b.report(model.Unsupported, model.Approximated,
			"a gRPC client resolves one name for a port, so it uses only the first; list IP addresses, with static resolution")
	}
	if b.LogicalDNS = len(b.DNS) > 0; b.LogicalDNS {
		b.DNS, b.LocalityWeights = b.DNS[:1], nil
	}
	if b.Policy == nil {
		return
	}
	if tls := b.Policy.TLS; tls != nil && !tls.ByProvider {
		b.Closed = true
		b.report(model.Unsupported, model.AnswersError, "a gRPC client has no TLS but ISTIO_MUTUAL, so it cannot reach an encrypted port")
	}
	if o := b.Policy.Outliers; o != nil && o.FailurePercent == 0 && (o.ServerErrors > 0 || o.GatewayErrors > 0 || o.LocalErrors != nil) {
		b.report(model.Unsupported, model.Ignored, "a gRPC client ejects no endpoint for errors in a row; set failurePercentageThreshold in its DestinationRule")
	}
	if b.Policy.ProxyProtocol != 0 {
		b.Closed = true
		b.report(model.Unsupported, model.AnswersError, "a gRPC client cannot send the PROXY header that its DestinationRule asks for; remove that")
	}
}

func (b *Backend) report(reason model.Reason, effect model.Effect, message string) {
	b.Problems = append(b.Problems, model.Problem{Object: b.Owner, Reason: reason, Effect: effect, Message: message})
}
