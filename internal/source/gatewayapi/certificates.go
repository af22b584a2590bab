package gatewayapi

import (
	"slices"

	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

// resolveCertificates fills in a listener's secrets. One bad certificate closes
// the listener, since serving the others would change what clients are offered.
func (s *Source) resolveCertificates(
	run *memo.Run, gateway model.Key, l *gatewayListener, refs []gatewayv1.SecretObjectReference, at *report.Field, problems *report.Report,
) {
	if len(refs) == 0 {
		problems.Addf(at, model.InvalidCertificate, model.Dropped, "a listener that terminates TLS needs a certificate; name a Secret here")
		l.unresolved = finding{string(gatewayv1.ListenerReasonInvalidCertificateRef), lastMessage(problems)}
		l.closed = true
	}
	for i, ref := range refs {
		key := reference{ref.Group, ref.Kind, ref.Namespace, ref.Name}.key(problems.Object, kind.Secret)
		found, refusal := s.resolveCertificate(run, certificateRef{gateway, problems.Object, key})
		if refusal == nil {
			if !slices.Contains(l.secrets, found) {
				l.secrets = append(l.secrets, found)
			}
			continue
		}
		problems.Addf(at.Item(i), refusal.Reason, model.Dropped, "%s", refusal.Message)
		l.unresolved = finding{string(gatewayv1.ListenerReasonInvalidCertificateRef), refusal.Message}
		if refusal.Reason == model.RefNotPermitted {
			l.unresolved.reason = string(gatewayv1.ListenerReasonRefNotPermitted)
		}
		l.closed = true
	}
}

// resolveCertificate returns the secret that a reference stands for.
func (s *Source) resolveCertificate(run *memo.Run, r certificateRef) (cluster.Secret, *report.Refusal) {
	if refusal := s.checkGrant(run, r.from, r.ref); refusal != nil {
		return cluster.Secret{}, refusal
	}
	if s.hooks.Kind(r.ref.GroupKind()).Certificate != nil {
		return s.Secrets.Named(r.secretName()), s.foreignCertificates.Get(run, r)
	}
	if r.ref.GroupKind() != kind.Secret {
		return cluster.Secret{}, report.Refuse(model.UnsupportedKind, "kind %s cannot supply a certificate; name a Secret", r.ref.GroupKind())
	}
	return s.Secrets.KeyPair(run, r.ref)
}
