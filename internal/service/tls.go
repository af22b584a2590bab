package service

import (
	"cmp"
	"slices"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
)

// TLSMode says whether, and how, connections to a backend are encrypted.
type TLSMode uint8

const (
	// PlainText is no TLS, even where the mesh's could be had.
	PlainText TLSMode = iota
	// Simple checks the backend's certificate.
	Simple
	// Mutual also shows one.
	Mutual
	// MeshMutual does both with the workloads' identities.
	MeshMutual
	// Broken stands for settings that cannot be carried out. Plain text must not replace them.
	Broken
)

// ClientTLS is what a rule says of that. Its values are valid.
type ClientTLS struct {
	Mode       TLSMode
	ServerName string
	Names      []string
	SkipVerify bool
	// Credential and AuthorityCredential name Secrets in the proxy's namespace. Without
	// them, these are files on its machine.
	Credential, AuthorityCredential  string
	Chain, Key, Authorities, Revoked string
	// Selective says that the rule picks its proxies by label, as it must to give sidecars a Secret.
	Selective bool
	Place     report.Place
}

func (t ClientTLS) namesSecret() bool { return t.Credential != "" || t.AuthorityCredential != "" }

func (p *Policy) usesMeshTLS() bool { return p.TLS != nil && p.TLS.Mode == MeshMutual }

// upgradesToMeshTLS reports whether a proxy uses it unasked, with the endpoints that are marked for it.
func (r *Resolver) upgradesToMeshTLS(viewer model.Proxy, policy *Policy) bool {
	return policy.TLS == nil && r.options.Mesh.Identity != nil && (viewer.Kind == model.Sidecar || viewer.Kind == model.IstioGateway)
}

func (r *Resolver) applyTLS(run *memo.Run, b *Backend, target Target, service *Definition, policy *Policy) {
	viewer := target.viewer.Value()
	var refusal *report.Refusal
	switch written := policy.TLS; {
	case written == nil:
		if r.upgradesToMeshTLS(viewer, policy) && service != nil && !service.External && !b.OriginalDestination {
			b.Policy.TLS = r.meshTLS(run, b, target, service, ClientTLS{})
			b.Policy.TLS.OnlyMarked = true
		}
	case written.Mode == PlainText:
	case written.Mode == Broken:
		b.Closed = true
	case viewer.Kind == model.GRPC && (written.Mode != MeshMutual || r.options.Mesh.Identity == nil):
		refusal = report.Refuse(model.Unsupported, "a gRPC client takes only ISTIO_MUTUAL, and needs the option mesh.identity for that")
	case written.Mode == MeshMutual:
		b.Policy.TLS = r.meshTLS(run, b, target, service, *written)
	default:
		b.Policy.TLS, refusal = r.ownTLS(run, b, viewer, service, *written)
	}
	if refusal != nil {
		b.Closed, b.Problems = true, append(b.Problems, policy.TLS.Place.Problem(model.AnswersError, refusal))
	}
}

func (r *Resolver) meshTLS(run *memo.Run, b *Backend, target Target, service *Definition, written ClientTLS) *cluster.TLS {
	identity, _ := r.secrets.Identity()
	relayed := b.Name
	relayed.Direction = cluster.Relay
	tls := &cluster.TLS{Certificate: identity.Certificate, CA: identity.Authority, Names: written.Names, ALPN: meshALPN(b, service)}
	if tls.ServerName = cmp.Or(written.ServerName, relayed.String()); tls.Validate() != nil { // too long to send
		tls.ServerName = ""
	}
	if len(tls.Names) == 0 {
		tls.Names = r.accounts.Get(run, Target{cluster.Name{Host: b.Name.Host}, target.viewer})
	}
	if target.viewer.Value().Kind == model.GRPC {
		provider := cluster.Secret{Name: cmp.Or(r.options.Mesh.Identity.Certificate, "default")}
		tls.ByProvider, tls.Certificate, tls.CA, tls.ALPN = true, provider, provider, nil
	}
	return tls
}

// meshALPN tells the sidecar at the other end what is inside.
func meshALPN(b *Backend, service *Definition) []string {
	switch port, _ := service.Port(b.Name.Port); {
	case port.Protocol != HTTP && port.Protocol != HTTP2:
		return listener.MeshTCP.ALPN()
	case b.Protocol == cluster.ClientProtocol: // with neither h2 nor http/1.1 agreed, the first bytes tell
		return []string{"istio-http/1.1", "istio"}
	case b.Protocol == cluster.HTTP2:
		return []string{"istio-h2", "istio", "h2"}
	}
	return []string{"istio-http/1.1", "istio", "http/1.1"}
}

// findAccounts returns the identities that may answer for a host. It is a unit of its own,
// so that endpoints come and go without rebuilding the cluster.
func (r *Resolver) findAccounts(run *memo.Run, target Target) []string {
	identity, _ := r.secrets.Identity()
	viewer, host := target.viewer.Value(), target.Name.Host
	service := r.lookUp(run, viewer, host)
	if service == nil {
		return []string{identity.Domain}
	}
	names := slices.Clone(service.Names)
	candidates, _ := r.pool(run, viewer, host, service, everyPort)
	for _, c := range candidates {
		if w := c.workload; w != nil && w.Account != "" {
			if name := identity.Domain + "ns/" + w.Source.Namespace + "/sa/" + w.Account; check.Name(name) == nil {
				names = append(names, name)
			}
		}
	}
	switch {
	case len(names) > 0:
		return slices.Compact(slices.Sorted(slices.Values(names)))
	case service.IsKubernetes():
		return []string{identity.Domain + "ns/" + service.Key.Namespace + "/"}
	}
	return []string{identity.Domain}
}

func (r *Resolver) ownTLS(run *memo.Run, b *Backend, viewer model.Proxy, service *Definition, written ClientTLS) (*cluster.TLS, *report.Refusal) {
	tls := &cluster.TLS{ServerName: written.ServerName, Names: written.Names, NameFromRequest: written.ServerName == ""}
	if b.Protocol == cluster.HTTP2 {
		tls.ALPN = []string{"h2"}
	}
	if service != nil && len(tls.Names) == 0 {
		tls.Names = service.Names
	}
	if tls.NameFromRequest && service != nil && service.External && check.Hostname(b.Name.Host) == nil { // for what is not HTTP
		tls.ServerName = b.Name.Host
	}
	if tls.KeepNames = len(tls.Names) > 0; !tls.KeepNames && tls.ServerName != "" {
		tls.Names = []string{tls.ServerName}
	}
	if written.SkipVerify {
		tls.Names = nil
	}
	return tls, r.findSecrets(run, tls, viewer, written)
}

func (r *Resolver) findSecrets(run *memo.Run, tls *cluster.TLS, viewer model.Proxy, written ClientTLS) (refusal *report.Refusal) {
	// Else a rule from anywhere could have every sidecar read its own namespace's keys.
	if written.namesSecret() && (viewer.Kind == model.Sidecar && !written.Selective || viewer.Namespace == "") {
		return report.Refuse(model.RefNotPermitted, "a Secret is given only to gateways with a namespace, and to the sidecars that a workloadSelector picks; add one")
	}
	named := func(name string) model.Key {
		return model.Key{ClusterID: viewer.ClusterID}.Sibling(kind.Secret, viewer.Namespace, name)
	}
	switch {
	case written.Mode != Mutual:
	case written.Credential != "":
		if tls.Certificate, refusal = r.secrets.KeyPair(run, named(written.Credential)); refusal != nil {
			return refusal
		}
	default:
		tls.Certificate = r.secrets.KeyPairFiles(written.Chain, written.Key)
	}
	switch credential := cmp.Or(written.AuthorityCredential, written.Credential); {
	case written.SkipVerify:
	case credential != "":
		tls.CA, refusal = r.secrets.Authorities(run, named(credential))
	default:
		tls.CA = r.secrets.AuthorityFiles(written.Authorities, written.Revoked)
	}
	return refusal
}
