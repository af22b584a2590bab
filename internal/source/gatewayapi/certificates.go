package gatewayapi

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
)

// A certificate is what a Gateway needs to know of a Secret. It has no key in it,
// so a rotation reruns no Gateway.
type certificate struct {
	found bool
	fault string
}

func secretName(secret model.Key) string { return secret.Namespace + "/" + secret.Name }

func (s *Source) readCertificate(run *memo.Run, secret input.Object[corev1.Secret]) certificate {
	pair := listener.KeyPair{Chain: secretValue(secret.Value, corev1.TLSCertKey), Key: secretValue(secret.Value, corev1.TLSPrivateKeyKey)}
	if len(pair.Chain) == 0 || len(pair.Key) == 0 {
		return certificate{found: true, fault: "it needs both tls.crt and tls.key"}
	}
	if _, _, err := check.KeyPair(pair.Chain, pair.Key); err != nil {
		return certificate{found: true, fault: err.Error()}
	}
	s.table.AddKeyPair(run, secretName(secret.Key), pair)
	return certificate{found: true}
}

// An API server would move stringData over data.
func secretValue(secret *corev1.Secret, key string) []byte {
	if text, ok := secret.StringData[key]; ok {
		return []byte(text)
	}
	return secret.Data[key]
}

// resolveCertificates fills in a listener's secrets. One bad certificate closes
// the listener, since serving the others would change what clients are offered.
func (s *Source) resolveCertificates(run *memo.Run, l *gatewayListener, refs []gatewayv1.SecretObjectReference, at *report.Field, problems *report.Report) {
	if len(refs) == 0 {
		problems.Addf(at, model.InvalidCertificate, model.Dropped, "an HTTPS listener needs a certificate; name a Secret here")
		l.unresolved = finding{string(gatewayv1.ListenerReasonInvalidCertificateRef), lastMessage(problems)}
		l.closed = true
	}
	for i, ref := range refs {
		secret := reference{ref.Group, ref.Kind, ref.Namespace, ref.Name}.key(problems.Object, kind.Secret)
		name, refusal := s.resolveCertificate(run, problems.Object, secret)
		if refusal == nil {
			if !slices.Contains(l.secrets, name) {
				l.secrets = append(l.secrets, name)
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

// resolveCertificate returns the name of the secret that a reference stands for.
func (s *Source) resolveCertificate(run *memo.Run, gateway, ref model.Key) (string, *service.Refusal) {
	if refusal := s.checkGrant(run, gateway, ref); refusal != nil {
		return "", refusal
	}
	if s.hooks.Kind(ref.GroupKind()).Certificate != nil {
		foreign := certificateRef{gateway, ref}
		return foreign.secretName(), s.foreignCertificates.Get(run, foreign)
	}
	return secretName(ref), s.checkSecret(run, ref)
}

func (s *Source) checkSecret(run *memo.Run, secret model.Key) *service.Refusal {
	if secret.GroupKind() != kind.Secret {
		return service.Refuse(model.UnsupportedKind, "kind %s cannot supply a certificate; name a Secret", secret.GroupKind())
	}
	if check.Label(secret.Namespace) != nil || check.Name(secret.Name) != nil {
		return service.Refuse(model.InvalidValue, "no Secret can be called %q; correct the name", secretName(secret))
	}
	switch read := s.certificates.Get(run, secret); {
	case !read.found && !s.options.AssumeRefs:
		return service.Refuse(model.SecretNotFound, "%s is not found; add it, or correct the name", secret)
	case read.fault != "":
		return service.Refuse(model.InvalidCertificate, "%s cannot be served: %s", secret, read.fault)
	}
	return nil
}
