package knative

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

const (
	externalIP   = "ExternalIP"
	clusterLocal = "ClusterLocal"
)

// A lowered is an object with its hosts settled and its backends resolved.
type lowered struct {
	created time.Time
	hosts   []host
	// redirects sends plain HTTP from outside to HTTPS.
	redirects bool
	hash      string
	problems  []model.Problem
}

// A host is one name of one rule.
type host struct {
	name  string
	local bool
	rules []rule
	// secure says that it has a TLS entry. Its secrets are nil if that cannot be served.
	secure  bool
	secrets []cluster.Secret
}

func (h *host) isServedOn(port model.IngressListener) bool { return port.ClusterLocal || !h.local }

// A lowering is the work on one object.
type lowering struct {
	*Source
	run      *memo.Run
	viewer   model.Proxy
	object   *api.KnativeIngress
	problems report.Report
	// paths counts those that have been lowered.
	paths int
	// weight is that of all their routes.
	weight int
}

// lower returns nil for an object that is not in the set.
func (s *Source) lower(run *memo.Run, v view) *lowered {
	object := input.Get[api.KnativeIngress](s.Feed, run, v.object)
	if object.Value == nil {
		return nil
	}
	l := lowering{
		Source:   s,
		run:      run,
		viewer:   model.Proxy{Kind: model.Ingress, ClusterID: v.cluster},
		object:   object.Value,
		problems: report.Report{Object: v.object, Unread: object.Unread},
	}
	spec := &object.Value.Spec
	result := &lowered{
		created:   object.Value.CreationTimestamp.Time,
		hash:      hashOf(v.object, spec),
		redirects: spec.HTTPOption != "" && spec.HTTPOption != "Enabled",
	}
	if result.redirects && spec.HTTPOption != "Redirected" {
		l.problems.Addf(report.At("spec.httpOption"), model.InvalidValue, model.Approximated, "must be Enabled or Redirected; until then plain HTTP is redirected")
	}
	for i := range spec.Rules {
		result.hosts = append(result.hosts, l.lowerRule(&spec.Rules[i], i, result.hash)...)
	}
	if len(spec.Rules) == 0 {
		l.problems.Addf(report.At("spec.rules"), model.InvalidValue, model.Dropped, "must not be empty")
	}
	if l.weight > hosts.MaxRoutes {
		l.closeAll(result.hosts)
	}
	for i, entry := range spec.TLS {
		l.addCertificate(result.hosts, entry, report.At("spec.tls").Item(i))
	}
	l.problems.TakeUnread(nil, model.Ignored)
	result.problems = l.problems.Problems
	return result
}

// hostsOf returns a rule's valid names, with the shorter ones of a host in the cluster. It
// returns none for a rule of which it is not known who may see it.
func (s *Source) hostsOf(written *api.KnativeRule, index int, problems *report.Report) []string {
	at := report.At("spec.rules").Item(index)
	if problems.TakeLost(at, model.Dropped, "hosts", "visibility") {
		return nil
	}
	if !slices.Contains([]string{"", externalIP, clusterLocal}, written.Visibility) {
		problems.Addf(at.Child("visibility"), model.InvalidValue, model.Dropped, "must be %s or %s", externalIP, clusterLocal)
		return nil
	}
	names := hosts.Hostnames(written.Hosts, at.Child("hosts"), problems)
	for _, name := range names {
		if key := s.Services.KeyOf(name); key.GroupKind() == kind.Service && key.Name != hosts.Any {
			names = append(names, key.Name+"."+key.Namespace, key.Name+"."+key.Namespace+".svc")
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (l *lowering) lowerRule(written *api.KnativeRule, index int, hash string) []host {
	at := report.At("spec.rules").Item(index)
	names := slices.DeleteFunc(l.hostsOf(written, index, &l.problems), func(name string) bool { return !l.wins(name, at) })
	paths := ptr.Deref(written.HTTP, api.KnativeHTTP{}).Paths
	if len(paths) == 0 {
		l.problems.Addf(at.Child("http.paths"), model.InvalidValue, model.Dropped, "must not be empty")
	}
	var rules []rule
	for i := range paths {
		if r, ok := l.lowerPath(&paths[i], at.Child("http.paths").Item(i)); ok {
			rules = append(rules, probeOf(r, hash), r)
			l.weight += 2 * len(names) * hosts.Weight(&r.Spec)
		}
	}
	served := make([]host, len(names))
	for i, name := range names {
		served[i] = host{name: name, local: written.Visibility == clusterLocal, rules: rules}
	}
	return served
}

// closeAll takes nothing from others, as a host has one Knative Ingress, which yields to every Ingress.
func (l *lowering) closeAll(served []host) {
	l.problems.Problems = append(l.problems.Problems, hosts.TooManyRoutes(l.problems.Object, model.AnswersError))
	unavailable := route.Spec{Name: hosts.RuleName(l.problems.Object, 0, 0), Response: &route.Response{Status: http.StatusServiceUnavailable}}
	closed := []rule{{rank: hosts.KnativeRank, Spec: unavailable}}
	for i := range served {
		served[i].rules = closed
	}
}

// wins reports whether the object is the oldest with a host, and else which is.
func (l *lowering) wins(name string, at *report.Field) bool {
	own := l.problems.Object
	for _, claim := range l.claims.All(l.run, hostKey{l.object.Annotations[classAnnotation], name}) {
		switch winner := claim.Value.Key; {
		case winner == own:
			return true
		case !l.Table.Counts(winner, l.viewer.ClusterID):
		case winner.Namespace == own.Namespace && winner.Name == own.Name: // a copy in another cluster
			return false
		default:
			l.problems.Addf(at.Child("hosts"), model.Conflict, model.Dropped, "Knative's %s has the host %s too, and wins it; remove one", winner, name)
			return false
		}
	}
	return true
}

func (l *lowering) addCertificate(served []host, entry api.KnativeTLS, at *report.Field) {
	own := l.problems.Object
	certificate, refusal := l.Secrets.KeyPair(l.run, own.Sibling(kind.Secret, cmp.Or(entry.SecretNamespace, own.Namespace), entry.SecretName))
	if cmp.Or(entry.SecretNamespace, own.Namespace) != own.Namespace && !l.Options.Ingress.AllowCrossNamespace {
		refusal = report.Refuse(model.RefNotPermitted, "the Secret is in another namespace; move it, or set the option ingress.allowCrossNamespace")
	}
	refused := l.problems.Refused(at, model.Dropped, refusal)
	names := hosts.Hostnames(entry.Hosts, at.Child("hosts"), &l.problems)
	for i := range served {
		h := &served[i]
		if h.secrets == nil && slices.ContainsFunc(names, func(name string) bool { return hosts.Covers(name, h.name) }) {
			h.secure = true
			if !refused {
				h.secrets = []cluster.Secret{certificate}
			}
		}
	}
}
