package gatewayapi

import (
	"cmp"
	"slices"

	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
)

// A clientValidation is one lowered entry of a Gateway's tls.frontend.
type clientValidation struct {
	// check is nil if no authority can be used.
	check      *listener.ClientCheck
	unresolved finding
}

// lowerGatewayTLS goes after all listeners are added, since it holds for those of ListenerSets too.
func (s *Source) lowerGatewayTLS(run *memo.Run, g *gateway, written *gatewayv1.GatewayTLSConfig, problems *report.Report) {
	at := report.At("spec.tls")
	settings := ptr.Deref(written, gatewayv1.GatewayTLSConfig{})
	backendLost := problems.TakeUnread(at.Child("backend"), model.AnswersError)
	frontendLost := problems.TakeUnread(at, model.Dropped)
	if written == nil && slices.ContainsFunc(g.listeners, func(l gatewayListener) bool { return l.isHTTPS() }) {
		frontendLost = problems.TakeUnknown(report.At("spec"), model.Dropped) || frontendLost // it may be a mistyped "tls"
	}

	if backendLost {
		g.unresolved = finding{string(gatewayv1.GatewayReasonInvalidClientCertificateRef), "a field of tls.backend cannot be read"}
		s.Services.SetClientCertificate(run, proxyOf(problems.Object), cluster.Secret{})
	} else if settings.Backend != nil && settings.Backend.ClientCertificateRef != nil {
		s.lowerClientCertificate(run, g, settings.Backend.ClientCertificateRef, at.Child("backend.clientCertificateRef"), problems)
	}

	frontend := ptr.Deref(settings.Frontend, gatewayv1.FrontendTLSConfig{})
	usual := s.lowerValidation(run, g, frontend.Default.Validation, at.Child("frontend.default.validation"), problems)
	byPort := map[gatewayv1.PortNumber]*clientValidation{}
	for i, entry := range frontend.PerPort {
		entryAt := at.Child("frontend.perPort").Item(i)
		if _, repeated := byPort[entry.Port]; repeated {
			problems.Addf(entryAt.Child("port"), model.Conflict, model.Dropped, "an earlier entry has port %d too; merge the two", entry.Port)
			byPort[entry.Port] = &clientValidation{unresolved: finding{string(gatewayv1.ListenerReasonInvalidCACertificateRef), lastMessage(problems)}}
			continue
		}
		byPort[entry.Port] = s.lowerValidation(run, g, entry.TLS.Validation, entryAt.Child("tls.validation"), problems)
	}
	for i := range g.listeners {
		l := &g.listeners[i]
		validation, hasOwn := byPort[l.port]
		if !hasOwn {
			validation = usual
		}
		switch {
		case validation != nil && l.holdsSite && l.site.Value().TLS && l.traffic == hosts.TCP:
			problems.Addf(at.Child("frontend"), model.Unsupported, model.Ignored, "it holds only for HTTPS, so the TLS listener %q admits any client", l.name)
		case !l.isHTTPS():
		case frontendLost:
			l.refuse(gatewayv1.ListenerReasonUnsupportedValue, "a field that may ask for client certificates cannot be read")
		case validation != nil:
			l.clients, l.unresolved = validation.check, cmp.Or(l.unresolved, validation.unresolved)
			if validation.check == nil { // serving without the check would admit anyone
				l.refuse(gatewayv1.ListenerReasonNoValidCACertificate, validation.unresolved.message)
			}
		}
	}
}

func (s *Source) lowerValidation(
	run *memo.Run, g *gateway, written *gatewayv1.FrontendTLSValidation, at *report.Field, problems *report.Report,
) *clientValidation {
	if written == nil {
		return nil
	}
	insecure := written.Mode == gatewayv1.AllowInsecureFallback
	var faults check.Faults
	faults.Require(insecure || written.Mode == "" || written.Mode == gatewayv1.AllowValidOnly, "mode", "must be AllowValidOnly or AllowInsecureFallback")
	faults.Require(len(written.CACertificateRefs) > 0, "caCertificateRefs", "must name a ConfigMap with ca.crt")
	if problems.Invalid(at, model.Dropped, faults.Err()) {
		return &clientValidation{unresolved: finding{string(gatewayv1.ListenerReasonInvalidCACertificateRef), lastMessage(problems)}}
	}
	g.admitsUnverified = g.admitsUnverified || insecure

	var refs []model.Key
	for _, ref := range written.CACertificateRefs {
		refs = append(refs, reference{&ref.Group, &ref.Kind, ref.Namespace, ref.Name}.key(problems.Object, kind.ConfigMap))
	}
	authority, refusal := s.resolveAuthorities(run, refs, at.Child("caCertificateRefs"), model.Dropped, problems)
	lowered := &clientValidation{}
	if authority.Name != "" {
		lowered.check = &listener.ClientCheck{CA: authority, Optional: insecure, Untrusted: insecure}
	}
	if refusal != nil {
		reason := gatewayv1.ListenerReasonInvalidCACertificateRef
		switch refusal.Reason {
		case model.RefNotPermitted:
			reason = gatewayv1.ListenerReasonRefNotPermitted
		case model.UnsupportedKind:
			reason = gatewayv1.ListenerReasonInvalidCACertificateKind
		}
		lowered.unresolved = finding{string(reason), refusal.Message}
	}
	return lowered
}

// resolveAuthorities returns the bundle of the usable references, which is zero if there is
// none, and the first refusal. Leaving one out only narrows who is trusted, so effect is that of losing all.
func (s *Source) resolveAuthorities(
	run *memo.Run, refs []model.Key, list *report.Field, effect model.Effect, problems *report.Report,
) (bundle cluster.Secret, first *report.Refusal) {
	var usable []model.Key
	refusals := make([]*report.Refusal, len(refs))
	for i, ref := range refs {
		if refusals[i] = s.checkGrant(run, problems.Object, ref); refusals[i] == nil {
			refusals[i] = s.Secrets.CheckAuthorities(run, ref)
		}
		if refusals[i] == nil {
			usable = append(usable, ref)
		}
	}
	if len(usable) > 0 {
		bundle, effect = s.Secrets.Bundle(run, usable), model.Ignored
	}
	for i, refusal := range refusals {
		problems.Refused(list.Item(i), effect, refusal)
	}
	return bundle, cmp.Or(refusals...)
}

func (s *Source) lowerClientCertificate(run *memo.Run, g *gateway, ref *gatewayv1.SecretObjectReference, at *report.Field, problems *report.Report) {
	key := problems.Object
	certificate, refusal := s.resolveCertificate(run, certificateRef{key, key, reference{ref.Group, ref.Kind, ref.Namespace, ref.Name}.key(key, kind.Secret)})
	if problems.Refused(at, model.AnswersError, refusal) {
		certificate, g.unresolved = cluster.Secret{}, finding{string(gatewayv1.GatewayReasonInvalidClientCertificateRef), refusal.Message}
		if refusal.Reason == model.RefNotPermitted {
			g.unresolved.reason = string(gatewayv1.GatewayReasonRefNotPermitted)
		}
	}
	s.Services.SetClientCertificate(run, proxyOf(key), certificate)
}
