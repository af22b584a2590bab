package service

import (
	"cmp"
	"strings"
	"time"

	"k8s.io/utils/ptr"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/model"
)

// tuningMark starts the digest at the end of a tuned cluster's subset.
const tuningMark = "~"

// Tuning is what a route itself asks of a backend. Zero fields change nothing. The names of
// its fields go into those of clusters, so they must stay.
type Tuning struct {
	Protocol  *cluster.Protocol
	Algorithm *cluster.Algorithm
	TLS       *cluster.TLS
	// Encrypted says that the connections bring their own TLS, so no BackendTLSPolicy applies.
	Encrypted bool

	ConnectTimeout        time.Duration
	IdleTimeout           *time.Duration
	RequestsPerConnection uint32
	BufferLimit           uint32

	// ByClusterIP sends to a Service's own address, in place of its endpoints.
	ByClusterIP bool
	// ByName has the proxy resolve a host that no service has.
	ByName bool
	// Fallback lends its endpoints while the backend has none.
	Fallback cluster.Name
}

type tunings struct {
	// byDigest has equal values in each bucket.
	byDigest *memo.Index[string, *Tuning]
	// standard has what an ingress proxy's clusters have where no route asks for anything else.
	standard *memo.Index[model.Proxy, *Tuning]
}

func (r *Resolver) declareTunings(graph *memo.Graph) {
	alike := func(_, _ *Tuning) int { return 0 }
	r.tunings = tunings{memo.NewIndex[string](graph, alike), memo.NewIndex[model.Proxy](graph, alike)}
}

// Tune returns the name of a backend's cluster with a tuning, which replaces the standard
// one. The name can be built for as long as the run's results last.
func (r *Resolver) Tune(run *memo.Run, name cluster.Name, tuning Tuning) cluster.Name {
	if r.inBootstrap[name] {
		return name
	}
	digest := tuning.digest()
	r.tunings.byDigest.Emit(run, digest, &tuning)
	name.Subset += tuningMark + digest
	return name
}

// SetStandard emits the tuning of the untuned clusters of a dialect's proxies in one cluster.
func (r *Resolver) SetStandard(run *memo.Run, proxy model.Proxy, tuning Tuning) {
	r.tunings.standard.Emit(run, model.Proxy{Dialect: proxy.Dialect, ClusterID: proxy.ClusterID}, &tuning)
}

var noTuning = &Tuning{}

// tuningOf returns nil for a name that no route gives any more.
func (r *Resolver) tuningOf(run *memo.Run, target Target) *Tuning {
	if isDatagrams(target.Name) {
		return noTuning
	}
	if _, digest, tuned := strings.Cut(target.Name.Subset, tuningMark); tuned {
		tuning, _ := r.tunings.byDigest.First(run, digest)
		return tuning
	}
	if viewer := target.viewer.Value(); viewer.Dialect != "" {
		tuning, _ := r.tunings.standard.First(run, model.Proxy{Dialect: viewer.Dialect, ClusterID: viewer.ClusterID})
		return cmp.Or(tuning, noTuning)
	}
	return noTuning
}

// untuned returns the name of the backend itself.
func untuned(name cluster.Name) cluster.Name {
	name.Subset, _, _ = strings.Cut(name.Subset, tuningMark)
	return name
}

// apply goes last, as a route's own settings win over those of a DestinationRule.
func (t *Tuning) apply(b *Backend) {
	b.Protocol, b.Algorithm = ptr.Deref(t.Protocol, b.Protocol), ptr.Deref(t.Algorithm, b.Algorithm)
	b.ConnectTimeout, b.IdleTimeout = cmp.Or(t.ConnectTimeout, b.ConnectTimeout), cmp.Or(t.IdleTimeout, b.IdleTimeout)
	b.BufferLimit = t.BufferLimit
	if t.TLS == nil && t.RequestsPerConnection == 0 {
		return
	}
	b.Policy = cmp.Or(b.Policy, &cluster.Policy{})
	b.Policy.TLS = cmp.Or(t.TLS, b.Policy.TLS)
	b.Policy.Limits.RequestsPerConnection = cmp.Or(t.RequestsPerConnection, b.Policy.Limits.RequestsPerConnection)
}
