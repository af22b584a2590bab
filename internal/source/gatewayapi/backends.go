package gatewayapi

import (
	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

const maxWeight = 1_000_000

// lowerBackends returns the backends that have a share of the requests, and
// whether the rule can be served with them.
// An invalid backend keeps its share, and answers 500.
func (l *lowering) lowerBackends(refs []gatewayv1.HTTPBackendRef, list *report.Field) (backends []route.Backend, ok bool) {
	ok = true
	unfiltered := 0
	for i := range refs {
		at := list.Item(i)
		backend, valid := l.lowerWeighted(refs[i].BackendRef, at)
		if ok = ok && valid; backend.Weight == 0 {
			continue
		}
		if !l.addBackendFilters(&backend, refs[i].Filters, at.Child("filters")) {
			unfiltered++
		}
		backends = append(backends, backend)
	}
	return backends, ok && (unfiltered == 0 || unfiltered < len(backends))
}

// lowerWeighted returns no weight for a backend that gets no traffic, and whether the weight is valid.
func (l *lowering) lowerWeighted(ref gatewayv1.BackendRef, at *report.Field) (_ route.Backend, valid bool) {
	switch weight := ptr.Deref(ref.Weight, 1); {
	case weight < 0 || weight > maxWeight:
		l.problems.Addf(at.Child("weight"), model.InvalidValue, model.AnswersError, "must be 0 to %d", maxWeight)
		return route.Backend{}, false
	case weight == 0:
		l.resolveBackend(ref.BackendObjectReference, at, model.Ignored)
		return route.Backend{}, true
	default:
		return route.Backend{Cluster: l.forRoute(l.resolveBackend(ref.BackendObjectReference, at, model.AnswersError)), Weight: uint32(weight)}, true
	}
}

// addBackendFilters makes a backend invalid if its filters cannot be applied.
func (l *lowering) addBackendFilters(backend *route.Backend, written []gatewayv1.HTTPRouteFilter, at *report.Field) (ok bool) {
	if len(written) == 0 {
		return true
	}
	filters, ok := l.lowerFilters(written, at)
	if !ok {
		backend.Cluster = cluster.Name{}
	} else if backend.Cluster != (cluster.Name{}) { // or a redirect would answer in place of the 500
		backend.Filters = new(filters)
	}
	return ok
}

// resolveBackend returns the zero name for a backend that cannot be used.
func (l *lowering) resolveBackend(ref gatewayv1.BackendObjectReference, at *report.Field, effect model.Effect) cluster.Name {
	name, refusal := l.clusterOf(ref)
	if l.problems.Refused(at, effect, refusal) {
		return cluster.Name{}
	}
	return name
}

func (l *lowering) clusterOf(ref gatewayv1.BackendObjectReference) (cluster.Name, *report.Refusal) {
	key := reference{ref.Group, ref.Kind, ref.Namespace, ref.Name}.key(l.problems.Object, kind.Service)
	foreign := l.hooks.Kind(key.GroupKind()).Backend != nil
	if !isService(key) && !foreign {
		return cluster.Name{}, report.Refuse(model.UnsupportedKind, "backends of kind %s are not supported; name a Service", key.GroupKind())
	}
	// In a mesh, any client may call any Service as it is.
	if refusal := l.checkGrant(l.run, l.problems.Object, key); refusal != nil && (!l.inMesh || foreign) {
		return cluster.Name{}, refusal
	}
	if foreign {
		return l.resolveForeignBackend(key, ref.Port)
	}
	if check.Label(key.Name) != nil || check.Label(key.Namespace) != nil {
		return cluster.Name{}, report.Refuse(model.ServiceNotFound,
			"no Service can be called %.80q in namespace %.80q; write each as one DNS label", key.Name, key.Namespace)
	}
	if check.Port(ptr.Deref(ref.Port, 0)) != nil {
		return cluster.Name{}, report.Refuse(model.PortNotFound, "a Service backend needs a port from 1 to 65535; set one")
	}
	name := cluster.Name{Port: uint16(*ref.Port), Host: l.Services.HostOf(key)}
	if l.traffic == hosts.UDP {
		name = service.ForDatagrams(name)
	} else if !l.inMesh && len(l.Services.TLSPolicies(l.run, name.Host)) > 0 {
		l.tlsUsers.Emit(l.run, name.Host, l.problems.Object)
	}
	return name, l.checkCluster(name)
}

func (l *lowering) checkCluster(name cluster.Name) *report.Refusal {
	if l.traffic == hosts.HTTP {
		return l.Services.Check(l.run, viewerOf(l.problems.Object), name)
	}
	return l.Services.CheckStream(l.run, viewerOf(l.problems.Object), name)
}

// forRoute returns the cluster that speaks to a backend as the route's kind needs.
func (l *lowering) forRoute(name cluster.Name) cluster.Name {
	switch {
	case name == (cluster.Name{}) || name.Direction != cluster.Outbound:
	case l.grpc && !l.inMesh:
		return l.overHTTP2(name)
	case l.traffic == hosts.PassedTLS:
		return l.Services.Tune(l.run, name, service.Tuning{Encrypted: true})
	}
	return name
}

func (l *lowering) overHTTP2(name cluster.Name) cluster.Name {
	if name.Direction != cluster.Outbound {
		return name
	}
	return l.Services.Tune(l.run, name, service.Tuning{Protocol: new(cluster.HTTP2)})
}
