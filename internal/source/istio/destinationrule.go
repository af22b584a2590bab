package istio

import (
	"math"
	"slices"

	networking "istio.io/api/networking/v1alpha3"

	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/model"
)

// A ruleLowering turns one DestinationRule into a rule.
type ruleLowering struct {
	*Source
	problems  report.Report
	selective bool
}

func (s *Source) addDestinationRule(run *memo.Run, object input.Object[api.DestinationRule]) {
	l := ruleLowering{Source: s, problems: report.Report{Object: object.Key, Unread: object.Unread}}
	if rule := l.lowerRule(object.Value.Spec); rule != nil {
		rule.Origin = originOf(object)
		s.Services.AddRule(run, rule)
	}
	l.problems.TakeUnread(nil, model.Ignored)
	s.Table.ReportToAll(run, l.problems.Problems)
}

// lowerRule returns nil for one of which it is not known whom it is for.
func (l *ruleLowering) lowerRule(spec *networking.DestinationRule) *service.Rule {
	at, namespace := report.At("spec"), l.problems.Object.Namespace
	host, err := l.fullHost(spec.Host, namespace)
	if l.problems.TakeLost(at, model.Dropped, "host", "exportTo", "workloadSelector") || l.problems.Invalid(at.Child("host"), model.Dropped, err) {
		return nil
	}
	rule := &service.Rule{Host: host, Visibility: hosts.ExportTo(spec.ExportTo, namespace, at.Child("exportTo"), &l.problems)}
	if labels := spec.WorkloadSelector.GetMatchLabels(); len(labels) > 0 { // a selector reaches only its own namespace
		rule.Selector, rule.Visibility, l.selective = labels, hosts.Visibility{namespace}, true
	}
	rule.Traffic = l.lowerTraffic(spec.TrafficPolicy, at)
	for i, written := range spec.Subsets {
		at := at.Child("subsets").Item(i)
		var v values
		v.Add("name", check.Label(written.Name))
		isRepeated := slices.ContainsFunc(rule.Subsets, func(earlier service.Subset) bool { return earlier.Name == written.Name })
		v.Require(!isRepeated, "name", "is that of an earlier subset")
		// Without a label, the subset would have other versions' endpoints.
		lost := l.problems.TakeLost(at, model.Dropped, "name", "labels") || len(written.Labels) == 0 && l.problems.TakeUnknown(at, model.Dropped)
		if !lost && !l.problems.Invalid(at, model.Dropped, v.Err()) {
			rule.Subsets = append(rule.Subsets, service.Subset{
				Name: written.Name, Labels: written.Labels, Traffic: l.lowerTraffic(written.TrafficPolicy, at), Place: l.problems.Place(at),
			})
		}
	}
	return rule
}

// sectioned is a traffic policy, or its part for one port.
type sectioned interface {
	GetLoadBalancer() *networking.LoadBalancerSettings
	GetConnectionPool() *networking.ConnectionPoolSettings
	GetOutlierDetection() *networking.OutlierDetection
	GetTls() *networking.ClientTLSSettings
}

func (l *ruleLowering) lowerTraffic(written *networking.TrafficPolicy, owner *report.Field) *service.Traffic {
	broken := &service.Traffic{Sections: service.Sections{TLS: &service.ClientTLS{Mode: service.Broken}}}
	at := owner.Child("trafficPolicy")
	switch {
	case l.problems.TakeLost(owner, model.AnswersError, "tls"): // indented too little
		return broken
	case written == nil && l.problems.TakeLost(owner, model.AnswersError, "trafficPolicy"): // it may have asked for TLS
		return broken
	case written == nil:
		return nil
	case len(written.PortLevelSettings) == 0 && l.problems.TakeLost(at, model.AnswersError, "portLevelSettings"):
		return broken
	case written.Tunnel != nil:
		l.problems.Addf(at.Child("tunnel"), model.Unsupported, model.AnswersError, "tunnels are not supported; remove this field to connect directly")
		return broken
	}
	traffic := &service.Traffic{Sections: l.lowerSections(written, at), RetryBudget: l.lowerRetryBudget(written.RetryBudget, at.Child("retryBudget"))}
	if header := written.ProxyProtocol; header != nil {
		traffic.ProxyProtocol = 1
		if header.Version == networking.TrafficPolicy_ProxyProtocol_V2 {
			traffic.ProxyProtocol = 2
		}
	}
	traffic.Ports = map[uint16]service.Sections{}
	for i, forPort := range written.PortLevelSettings {
		at := at.Child("portLevelSettings").Item(i)
		var v values
		port := v.port("port.number", forPort.Port.GetNumber())
		if _, taken := traffic.Ports[port]; taken {
			l.problems.Addf(at.Child("port"), model.Conflict, model.Ignored, "port %d has settings already; merge the two", port)
			continue
		}
		switch sections := l.lowerSections(forPort, at); {
		case v.Err() == nil:
			traffic.Ports[port] = sections
		case sections.TLS == nil:
			l.problems.Invalid(at, model.Ignored, v.Err())
		default: // some port was meant to have TLS
			l.problems.Invalid(at, model.AnswersError, v.Err())
			return broken
		}
	}
	return traffic
}

// lowerSections leaves out a section with a fault, but for TLS, which fails closed.
func (l *ruleLowering) lowerSections(written sectioned, at *report.Field) service.Sections {
	return service.Sections{
		Balancing: l.lowerBalancing(written.GetLoadBalancer(), at.Child("loadBalancer")),
		Pool:      lowerPool(written.GetConnectionPool(), at.Child("connectionPool"), &l.problems),
		Outliers:  l.lowerOutliers(written.GetOutlierDetection(), at.Child("outlierDetection")),
		TLS:       l.lowerClientTLS(written.GetTls(), at),
	}
}

func (l *ruleLowering) lowerClientTLS(written *networking.ClientTLSSettings, owner *report.Field) *service.ClientTLS {
	at := owner.Child("tls")
	switch {
	case l.problems.TakeLost(owner, model.AnswersError, "tls"):
		return &service.ClientTLS{Mode: service.Broken}
	case written == nil:
		return nil
	}
	var v values
	v.known("mode", written.Mode)
	tls := &service.ClientTLS{
		Mode:                tlsModes[written.Mode],
		ServerName:          written.Sni,
		Names:               v.names("subjectAltNames", written.SubjectAltNames),
		SkipVerify:          written.InsecureSkipVerify.GetValue(),
		Credential:          written.CredentialName,
		AuthorityCredential: written.CaCertCredentialName,
		Chain:               v.path("clientCertificate", written.ClientCertificate),
		Key:                 v.path("privateKey", written.PrivateKey),
		Authorities:         v.path("caCertificates", written.CaCertificates),
		Revoked:             v.path("caCrl", written.CaCrl),
		Selective:           l.selective,
		Place:               l.problems.Place(at),
	}
	if written.Sni != "" {
		v.Require(check.ServerName(written.Sni) == nil && len(written.Sni) <= math.MaxUint8, "sni", "must be a host name")
	}
	hasKeyPair := tls.Credential != "" || tls.Chain != "" && tls.Key != ""
	v.Require(tls.Mode != service.Mutual || hasKeyPair, "mode", "MUTUAL needs credentialName, or clientCertificate and privateKey")
	v.Require(tls.Revoked == "" || tls.Credential+tls.AuthorityCredential == "", "caCrl", revokedInSecret)
	if l.problems.Invalid(at, model.AnswersError, v.Err()) {
		return &service.ClientTLS{Mode: service.Broken}
	}
	if tls.Mode == service.MeshMutual && l.Options.Mesh.Identity == nil {
		l.problems.Addf(at.Child("mode"), model.NoIdentity, model.AnswersError, noIdentity)
	}
	return tls
}

const (
	noIdentity      = "ISTIO_MUTUAL needs the proxy's own certificate; say where that comes from with the option mesh.identity"
	revokedInSecret = "cannot be combined with a credential; put the list in that Secret, as ca.crl"
)

var tlsModes = map[networking.ClientTLSSettings_TLSmode]service.TLSMode{
	networking.ClientTLSSettings_DISABLE:      service.PlainText,
	networking.ClientTLSSettings_SIMPLE:       service.Simple,
	networking.ClientTLSSettings_MUTUAL:       service.Mutual,
	networking.ClientTLSSettings_ISTIO_MUTUAL: service.MeshMutual,
}
