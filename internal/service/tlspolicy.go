package service

import (
	"cmp"

	"k8s.io/utils/ptr"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/model"
)

// TLSPolicy is what a BackendTLSPolicy asks of Gateways for one Service.
type TLSPolicy struct {
	hosts.Origin
	// PortName is empty for every port that has no policy of its own.
	PortName string
	// TLS is nil for a policy that cannot be carried out. Its backends then get no traffic.
	TLS *cluster.TLS
}

type tlsPolicies struct {
	byHost *memo.Index[string, *TLSPolicy]
	// These two are by namespace domain, so that one with no policy costs no bucket
	// for each of its hosts.
	counts  *memo.Index[string, struct{}]
	anyUsed *memo.Unit[string, bool]
	// certificates has what a gateway shows to backends, or the zero secret if that is broken.
	certificates *memo.Index[model.Proxy, *cluster.Secret]
}

func (r *Resolver) declareTLSPolicies(graph *memo.Graph) {
	p := &r.tlsPolicies
	p.byHost = memo.NewIndex[string](graph, func(a, b *TLSPolicy) int {
		return cmp.Or(cmp.Compare(b.PortName, a.PortName), a.Compare(b.Origin)) // those for one port first
	})
	p.counts = memo.NewIndex[string, struct{}](graph, nil)
	p.anyUsed = memo.NewUnit(graph, func(run *memo.Run, domain string) bool { return p.counts.Count(run, domain) > 0 })
	p.certificates = memo.NewIndex[model.Proxy](graph, func(a, b *cluster.Secret) int { return cmp.Compare(a.Name, b.Name) })
}

// AddTLSPolicy emits a policy for a host.
func (r *Resolver) AddTLSPolicy(run *memo.Run, host string, policy *TLSPolicy) {
	r.tlsPolicies.byHost.Emit(run, host, policy)
	r.tlsPolicies.counts.Emit(run, parentDomain(host), struct{}{})
}

// TLSPolicies returns a host's, each before those that it wins over.
func (r *Resolver) TLSPolicies(run *memo.Run, host string) []*TLSPolicy {
	if !r.tlsPolicies.anyUsed.Get(run, parentDomain(host)) {
		return nil
	}
	return r.tlsPolicies.byHost.Values(run, host)
}

// SetClientCertificate emits what a gateway shows to backends. The zero secret closes
// those that it reaches by TLS.
func (r *Resolver) SetClientCertificate(run *memo.Run, gateway model.Proxy, certificate cluster.Secret) {
	r.tlsPolicies.certificates.Emit(run, gateway, &certificate)
}

func (r *Resolver) clientCertificateOf(run *memo.Run, viewer model.Proxy) *cluster.Secret {
	gateway, _ := r.table.GatewayOf(run, viewer)
	certificate, _ := r.tlsPolicies.certificates.First(run, gateway)
	return certificate
}

// tlsPolicyOf returns the one that a cluster follows, or nil. Of several clusters'
// policies for a port, the viewer's own wins.
func (r *Resolver) tlsPolicyOf(run *memo.Run, viewer model.Proxy, name cluster.Name) (winner *TLSPolicy) {
	if viewer.Kind != model.Gateway || isDatagrams(name) {
		return nil
	}
	policies := r.TLSPolicies(run, name.Host)
	if len(policies) == 0 {
		return nil
	}
	port, known := r.lookUp(run, viewer, name.Host).Port(name.Port)
	for _, policy := range policies {
		applies := policy.PortName == "" || policy.PortName == port.Name || !known // an assumed port may have any name
		if applies && (winner == nil || policy.PortName == winner.PortName && policy.Key.ClusterID == viewer.ClusterID && winner.Key.ClusterID != viewer.ClusterID) {
			winner = policy
		}
	}
	return winner
}

// applyTLSPolicy wins over a DestinationRule's TLS.
func (r *Resolver) applyTLSPolicy(run *memo.Run, b *Backend, viewer model.Proxy) {
	policy := r.tlsPolicyOf(run, viewer, b.Name)
	if policy == nil {
		return
	}
	certificate := r.clientCertificateOf(run, viewer)
	if policy.TLS == nil || certificate != nil && certificate.Name == "" {
		b.Closed = true
		return
	}
	tls := *policy.TLS
	tls.Certificate = ptr.Deref(certificate, cluster.Secret{})
	b.Policy = cmp.Or(b.Policy, &cluster.Policy{})
	b.Policy.TLS = &tls
}
