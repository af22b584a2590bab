package ingress

import (
	"cmp"
	"slices"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/utils/ptr"

	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

const (
	classAnnotation = api.IngressClassAnnotation
	noClass         = ""
)

// classes knows which Ingresses each class has.
type classes struct {
	byClass *memo.Index[string, member]
	// defaults has the IngressClasses that are marked so, and ours those of our controller, by cluster.
	defaults, ours *memo.Index[string, hosts.Origin]
}

// A member is an Ingress with the classes that its field and its annotation give. Where
// they differ, ingress-nginx goes by the first and Higress by the second.
type member struct {
	key            model.Key
	nginx, higress string
}

// A walk goes over the members of one class for one proxy.
type walk struct {
	proxy proxyID
	class string
}

func classKey(proxy model.Proxy) model.Key {
	return model.Key{ClusterID: proxy.ClusterID}.Sibling(kind.IngressClass, "", proxy.Name)
}

func (s *Source) declareClasses() {
	s.byClass = memo.NewIndex[string, member](s.Graph, nil)
	s.defaults = memo.NewIndex[string](s.Graph, hosts.Origin.NewestFirst)
	s.ours = memo.NewIndex[string](s.Graph, hosts.Origin.Compare)
	input.Each(s.Feed, kind.IngressClass, s.addClass)
	input.Each(s.Feed, kind.Ingress, s.enrol)
}

func (s *Source) addClass(run *memo.Run, class input.Object[networkingv1.IngressClass]) {
	origin := hosts.OriginOf(class.Key, class.Value)
	if class.Value.Annotations[networkingv1.AnnotationIsDefaultIngressClass] == "true" {
		s.defaults.Emit(run, class.Key.ClusterID, origin)
	}
	isOurs := class.Value.Spec.Controller == cmp.Or(s.Options.ControllerName, model.DefaultControllerName)
	if isOurs {
		s.ours.Emit(run, class.Key.ClusterID, origin)
	}
	if isOurs && class.Value.Spec.Parameters != nil {
		problems := report.Report{Object: class.Key}
		problems.Addf(report.At("spec.parameters"), model.Unsupported, model.Ignored, "parameters are not supported; remove this field")
		s.Table.ReportToAll(run, problems.Problems)
	}
	s.Table.Describe(run, model.Proxy{Kind: model.Ingress, Name: class.Key.Name, ClusterID: class.Key.ClusterID})
}

func (s *Source) enrol(run *memo.Run, written input.Object[networkingv1.Ingress]) {
	problems := report.Report{Object: written.Key, Unread: written.Unread}
	m, known := s.memberOf(run, written, &problems)
	s.Table.ReportToAll(run, problems.Problems)
	if !known {
		return
	}
	for _, class := range slices.Compact([]string{m.nginx, m.higress}) {
		s.byClass.Emit(run, class, m)
	}
	s.Table.Describe(run, model.Proxy{Kind: model.Ingress, Name: m.nginx, ClusterID: written.Key.ClusterID})
}

// memberOf reports false for an Ingress whose class cannot be read. As one without a class,
// it might be served by a proxy that it was to be kept from.
func (s *Source) memberOf(run *memo.Run, written input.Object[networkingv1.Ingress], problems *report.Report) (_ member, known bool) {
	field, annotation := ptr.Deref(written.Value.Spec.IngressClassName, ""), written.Value.Annotations[classAnnotation]
	if field+annotation == noClass {
		if problems.TakeLost(report.At("spec"), model.Dropped, "ingressClassName") || problems.TakeUnread(annotationField(classAnnotation), model.Dropped) {
			return member{}, false
		}
		standard, _ := s.defaults.First(run, written.Key.ClusterID)
		field = standard.Key.Name
	}
	for _, class := range [...]string{field, annotation} {
		if class != noClass && check.Name(class) != nil {
			problems.Addf(report.At("spec.ingressClassName"), model.InvalidValue, model.Dropped, "the class must be a name")
			return member{}, false
		}
	}
	return member{written.Key, cmp.Or(field, annotation), cmp.Or(annotation, field)}, true
}

// serves reports whether a walk's proxy serves a member of its class.
func (s *Source) serves(run *memo.Run, w walk, m member) bool {
	proxy, class := w.proxy.Value(), m.nginx
	if proxy.Dialect == model.Higress {
		class = m.higress
	}
	switch {
	case class != w.class || !s.Table.Counts(m.key, proxy.ClusterID):
		return false
	case class == proxy.Name || s.Options.Ingress.WithoutClass || proxy.Dialect == model.Higress && proxy.Name == "nginx":
		return true
	}
	problems := report.Report{Object: m.key}
	problems.Addf(report.At("spec.ingressClassName"), model.NotAttached, model.Dropped,
		"it has no class, and no IngressClass is the default; set one of these, or the option ingress.withoutClass")
	s.Table.Report(run, proxy, problems.Problems)
	return false
}
