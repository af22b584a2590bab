package ingress

import (
	"reflect"
	"slices"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/utils/ptr"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/model"
)

// An object is an Ingress with all that can be checked of it alone.
type object struct {
	hosts.Origin
	// lastNameWins says that of two of one age, the one whose name sorts last wins, as in ingress-nginx.
	lastNameWins bool
	settings     *settings
	// hosts are those that it claims, each once, in written order.
	hosts []string
	paths []path
	// pathsByHost has them again, sorted, since an Ingress may have thousands of hosts.
	pathsByHost []*path
	// certificates is nil without any.
	certificates *certificates
}

// Equal is asked once for each host. So with many it says false, which costs only their rerun.
func (o *object) Equal(other *object) bool {
	const fewHosts = 16
	return len(o.hosts) <= fewHosts && reflect.DeepEqual(o, other)
}

func (o *object) indexPaths() {
	o.pathsByHost = make([]*path, len(o.paths))
	for i := range o.paths {
		o.pathsByHost[i] = &o.paths[i]
	}
	slices.SortStableFunc(o.pathsByHost, func(a, b *path) int { return strings.Compare(a.host, b.host) })
}

// pathsOn returns a host's paths, in written order.
func (o *object) pathsOn(host string) []*path {
	from, _ := slices.BinarySearchFunc(o.pathsByHost, host, func(p *path, host string) int { return strings.Compare(p.host, host) })
	to := from
	for to < len(o.pathsByHost) && o.pathsByHost[to].host == host {
		to++
	}
	return o.pathsByHost[from:to]
}

// A path is one of a rule's, or a default backend on one host.
type path struct {
	host string
	pathKey
	backend service.Reference
	// index counts all of the Ingress's, and rule and item are its place in the spec.
	index, rule, item int
	// toDestinations says that an annotation has its backends instead.
	toDestinations bool
	// closed says that it has no backend that could be used.
	closed bool
}

func (p *path) at() *report.Field {
	if p.kind == defaultPath {
		return report.At("spec.defaultBackend")
	}
	return report.At("spec.rules").Item(p.rule).Child("http.paths").Item(p.item)
}

func (p *path) backendAt() *report.Field {
	if p.kind == defaultPath {
		return p.at()
	}
	return p.at().Child("backend")
}

func (o *object) compare(other *object) int {
	if order := hosts.FalseFirst(o.settings.canary.suspected, other.settings.canary.suspected); order != 0 {
		return order
	}
	if o.lastNameWins && o.Created.Equal(other.Created) && (o.Key.Namespace != other.Key.Namespace || o.Key.Name != other.Key.Name) {
		return other.Compare(o.Origin)
	}
	return o.Compare(other.Origin)
}

// withoutRepeats keeps the first of each name, in place.
func withoutRepeats(names []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(names, func(name string) bool {
		repeated := seen[name]
		seen[name] = true
		return repeated
	})
}

func (r *reading) readIngress(written *networkingv1.Ingress) *object {
	r.readAnnotations(written.Annotations)
	o := &object{Origin: hosts.OriginOf(r.problems.Object, written), lastNameWins: r.isNginx(), settings: r.settings}
	spec, count := &written.Spec, 0
	for i := range spec.Rules {
		r.readRule(o, &spec.Rules[i], i, count)
		count += len(ptr.Deref(spec.Rules[i].HTTP, networkingv1.HTTPIngressRuleValue{}).Paths)
	}
	o.hosts = withoutRepeats(o.hosts)
	// With its rules lost, the default backend would take every host's requests.
	lostRules := len(spec.Rules) == 0 && r.problems.TakeLost(report.At("spec"), model.Dropped, "rules")
	switch {
	case lostRules:
	case spec.DefaultBackend != nil:
		r.addDefaultBackend(o, spec, count)
	case len(spec.Rules) == 0:
		r.problems.Addf(report.At("spec"), model.InvalidValue, model.Dropped, "it has neither rules nor a defaultBackend; add one")
	}
	if len(o.settings.destinations) > 0 && !slices.ContainsFunc(o.paths, func(p path) bool { return p.toDestinations }) {
		r.problems.Addf(o.settings.at("destination"), model.NotAttached, model.Ignored,
			"it counts only where a backend's resource is the McpBridge; name that, or remove this")
	}
	o.indexPaths()
	o.certificates = r.readCertificates(o, spec.TLS)
	r.problems.TakeUnread(nil, model.Ignored)
	for i, problem := range r.problems.Problems {
		if o.settings.canary.on && problem.Effect == model.AnswersError { // its requests stay with the main Ingress
			r.problems.Problems[i].Effect = model.Dropped
		}
	}
	return o
}

func (r *reading) readRule(o *object, written *networkingv1.IngressRule, index, firstPath int) {
	at, host := report.At("spec.rules").Item(index), hosts.Any
	if written.Host == "" && r.problems.TakeLost(at, model.Dropped, "host") { // a slip must not widen it to every host
		return
	}
	if written.Host != "" {
		if r.problems.Invalid(at.Child("host"), model.Dropped, check.HostPattern(written.Host)) {
			return
		}
		host = strings.ToLower(written.Host)
	}
	o.hosts = append(o.hosts, host)
	if written.HTTP == nil {
		return
	}
	o.paths = slices.Grow(o.paths, len(written.HTTP.Paths))
	for i := range written.HTTP.Paths {
		p := path{host: host, index: firstPath + i, rule: index, item: i}
		if r.readPath(&p, &written.HTTP.Paths[i]) {
			r.readBackend(&p, &written.HTTP.Paths[i].Backend)
			o.paths = append(o.paths, p)
		}
	}
}

// addDefaultBackend gives it the unmatched requests of the Ingress's hosts. Those of other
// hosts it gets in ingress-nginx only if there are no rules, and in Higress always.
func (r *reading) addDefaultBackend(o *object, spec *networkingv1.IngressSpec, index int) {
	if (len(spec.Rules) == 0 || !r.isNginx()) && !slices.Contains(o.hosts, hosts.Any) {
		o.hosts = append(o.hosts, hosts.Any)
	}
	p := path{pathKey: pathKey{kind: defaultPath}, index: index}
	r.readBackend(&p, spec.DefaultBackend)
	for _, p.host = range o.hosts {
		o.paths = append(o.paths, p)
	}
}

func (r *reading) readBackend(p *path, written *networkingv1.IngressBackend) {
	switch {
	case len(r.problems.Unread) > 0 && r.problems.TakeUnread(p.at(), model.AnswersError):
	case written.Resource != nil:
		if r.readResource(p, written.Resource) {
			return
		}
	case written.Service == nil:
		r.problems.Addf(p.backendAt(), model.InvalidValue, model.AnswersError, "it names no Service; add one")
	case written.Service.Port == networkingv1.ServiceBackendPort{}:
		r.problems.Addf(p.backendAt(), model.InvalidValue, model.AnswersError, "it has no port; give a number or a name")
	default:
		port := written.Service.Port
		p.backend = service.Reference{Namespace: r.problems.Object.Namespace, Name: written.Service.Name, Port: port.Number, PortName: port.Name}
		return
	}
	p.closed = true
}
