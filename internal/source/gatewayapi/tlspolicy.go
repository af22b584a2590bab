package gatewayapi

import (
	"slices"
	"strings"
	"unique"

	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/policy"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/model"
)

// A tlsPolicy is what the status of a BackendTLSPolicy needs.
type tlsPolicy struct {
	targets             []tlsTarget
	refused, unresolved finding
}

// A tlsTarget is one of a policy's targetRefs.
type tlsTarget struct {
	policy, service model.Key
	index           int
	portName        string
}

func (s *Source) lowerTLSPolicy(run *memo.Run, object input.Object[gatewayv1.BackendTLSPolicy]) *tlsPolicy {
	spec := &object.Value.Spec
	problems := report.Report{Object: object.Key, Unread: object.Unread}
	lowered := &tlsPolicy{}
	if len(spec.TargetRefs) == 0 {
		problems.Addf(report.At("spec.targetRefs"), model.InvalidValue, model.Dropped, "the policy has no target, so it secures nothing; name a Service here")
		problems.TakeUnread(nil, model.Dropped)
	}
	tls := s.lowerBackendValidation(run, lowered, &spec.Validation, &problems)
	if len(spec.Options) > 0 {
		problems.Addf(report.At("spec.options"), model.Unsupported, model.Ignored, "no TLS option is supported; remove this field")
	}
	origin := hosts.OriginOf(object.Key, object.Value)
	for i, ref := range spec.TargetRefs {
		at := report.At("spec.targetRefs").Item(i)
		key := reference{&ref.Group, &ref.Kind, nil, ref.Name}.key(object.Key, kind.Service)
		if !isService(key) && strings.EqualFold(key.Kind, kind.Service.Kind) { // what was meant is plain, and must not go without TLS
			problems.Addf(at, model.InvalidValue, model.AnswersError, `a Service has the kind Service and the group ""; correct them`)
			s.Services.AddTLSPolicy(run, s.Services.Host(key.Namespace, key.Name), &service.TLSPolicy{Origin: origin, PortName: string(ptr.Deref(ref.SectionName, ""))})
			continue
		}
		if !isService(key) {
			problems.Addf(at, model.UnsupportedKind, model.Dropped, "targets of kind %s are not supported; name a Service with the group \"\"", key.GroupKind())
			continue
		}
		target := tlsTarget{object.Key, key, i, string(ptr.Deref(ref.SectionName, ""))}
		s.Services.AddTLSPolicy(run, s.Services.HostOf(key), &service.TLSPolicy{Origin: origin, PortName: target.portName, TLS: tls})
		s.tlsTargets.Keep(run, target)
		lowered.targets = append(lowered.targets, target)
	}
	problems.TakeUnread(nil, model.Ignored)
	s.Table.ReportToAll(run, problems.Problems)
	return lowered
}

// lowerBackendValidation returns nil if backends cannot be checked as the policy asks.
func (s *Source) lowerBackendValidation(
	run *memo.Run, lowered *tlsPolicy, written *gatewayv1.BackendTLSPolicyValidation, problems *report.Report,
) *cluster.TLS {
	at := report.At("spec.validation")
	tls, err := readBackendValidation(written)
	if problems.TakeUnread(report.At("spec"), model.AnswersError) || problems.Invalid(at, model.AnswersError, err) {
		last := problems.Problems[len(problems.Problems)-1]
		lowered.refused = finding{string(gatewayv1.PolicyReasonInvalid), last.Field + ": " + last.Message}
		return nil
	}
	if len(written.CACertificateRefs) == 0 {
		tls.CA = s.Secrets.AuthorityFiles("", "")
		return tls
	}
	var refs []model.Key
	for _, ref := range written.CACertificateRefs {
		refs = append(refs, reference{&ref.Group, &ref.Kind, nil, ref.Name}.key(problems.Object, kind.ConfigMap))
	}
	var refusal *report.Refusal
	tls.CA, refusal = s.resolveAuthorities(run, refs, at.Child("caCertificateRefs"), model.AnswersError, problems)
	if refusal != nil {
		lowered.unresolved = finding{string(gatewayv1.BackendTLSPolicyReasonInvalidCACertificateRef), refusal.Message}
		if refusal.Reason == model.UnsupportedKind {
			lowered.unresolved.reason = string(gatewayv1.BackendTLSPolicyReasonInvalidKind)
		}
	}
	if tls.CA.Name == "" {
		lowered.refused = finding{string(gatewayv1.BackendTLSPolicyReasonNoValidCACertificate), refusal.Message}
		return nil
	}
	return tls
}

// readBackendValidation returns all but the authority.
func readBackendValidation(written *gatewayv1.BackendTLSPolicyValidation) (*cluster.TLS, error) {
	var faults check.Faults
	tls := &cluster.TLS{ServerName: strings.ToLower(string(written.Hostname))}
	faults.Add("hostname", check.Hostname(tls.ServerName))
	wellKnown := ptr.Deref(written.WellKnownCACertificates, "")
	faults.Require(wellKnown == "" || wellKnown == gatewayv1.WellKnownCACertificatesSystem, "wellKnownCACertificates", "must be System")
	faults.Require((wellKnown == "") != (len(written.CACertificateRefs) == 0), "", "needs either caCertificateRefs or wellKnownCACertificates")
	for i, name := range written.SubjectAltNames {
		field := check.Item("subjectAltNames", i)
		switch uri := string(name.URI); name.Type {
		case gatewayv1.HostnameSubjectAltNameType:
			faults.Add(field+".hostname", check.HostPattern(string(name.Hostname)))
			tls.Names = append(tls.Names, strings.ToLower(string(name.Hostname)))
		case gatewayv1.URISubjectAltNameType:
			isAbsolute := check.Name(uri) == nil && strings.Contains(uri, "://")
			// A cluster would take one that ends in a slash for all below it.
			faults.Require(isAbsolute && !strings.HasSuffix(uri, "/"), field+".uri", "must be an absolute URI that does not end in /")
			tls.Names = append(tls.Names, uri)
		default:
			faults.Require(false, field+".type", "must be Hostname or URI")
		}
	}
	if len(tls.Names) == 0 {
		tls.Names = []string{tls.ServerName}
	}
	return tls, faults.Err()
}

// checkTLSTarget says why a policy has no effect on a target. It is a unit of its own,
// as it reads what all policies emit.
func (s *Source) checkTLSTarget(run *memo.Run, key tlsTarget) finding {
	at, problems := report.At("spec.targetRefs").Item(key.index), report.Report{Object: key.policy}
	host := s.Services.HostOf(key.service)
	found := s.Services.View(run, unique.Make(viewerOf(key.policy))).LookUp(host)
	rivals := s.Services.TLSPolicies(run, host)
	winner := slices.IndexFunc(rivals, func(p *service.TLSPolicy) bool {
		return p.PortName == key.portName && p.Key.ClusterID == key.policy.ClusterID
	})

	reason := gatewayv1.PolicyReasonTargetNotFound
	switch {
	case found == nil && !s.Options.AssumeRefs:
		problems.Addf(at, model.ServiceNotFound, model.Dropped, "%s is not found; add it, or correct the name", key.service)
	case found != nil && key.portName != "" && !slices.ContainsFunc(found.Ports, func(p service.Port) bool { return p.Name == key.portName }):
		problems.Addf(at.Child("sectionName"), model.PortNotFound, model.Dropped, "%s has no port named %.80q; correct the name", key.service, key.portName)
	case winner >= 0 && rivals[winner].Key != key.policy:
		reason = gatewayv1.PolicyReasonConflicted
		problems.Addf(at, model.Conflict, model.Dropped, "%s has this target too, and wins it; remove one", rivals[winner].Key)
	default:
		return finding{}
	}
	s.Table.ReportToAll(run, problems.Problems)
	return finding{string(reason), lastMessage(&problems)}
}

func isOldTLSPolicy(key model.Key, object model.Located) bool {
	_, isCurrent := object.Object.(*gatewayv1.BackendTLSPolicy)
	return key.GroupKind() == kind.BackendTLSPolicy && !isCurrent
}

// closeOldTLSPolicy keeps plain text from the targets of a version that is not read.
func (s *Source) closeOldTLSPolicy(run *memo.Run, key model.Key, object model.Located) {
	targets, _ := policy.Targets(key, object.Object) // the problem below covers any fault
	for _, target := range targets {
		if isService(target.Key) && target.Namespace == key.Namespace {
			s.Services.AddTLSPolicy(run, s.Services.HostOf(target.Key), &service.TLSPolicy{Origin: hosts.Origin{Key: key}, PortName: target.Section})
		}
	}
	problems := report.Report{Object: key}
	problems.Addf(report.At("apiVersion"), model.Unsupported, model.AnswersError,
		"this version is not read, so its targets get no traffic; write the policy as v1")
	s.Table.ReportToAll(run, problems.Problems)
}
