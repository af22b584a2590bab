package explain

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/model"
)

// routeName has the object, the rule and the match, and then what a source or a builder has added.
var routeName = regexp.MustCompile(`^((\w+/[^/]*/.+?)/rule/(\d+)(?:/match/(\d+))?)(.*)$`)

// matchOf returns the name that all routes of one match start with.
func matchOf(route string) string {
	if parts := routeName.FindStringSubmatch(route); parts != nil {
		return parts[1]
	}
	return route
}

// isWritten is false for the routes that a proxy has unasked, or for a whole host.
func isWritten(route string) bool {
	parts := routeName.FindStringSubmatch(route)
	return parts != nil && !strings.HasPrefix(parts[5], "/host/") && !strings.HasPrefix(parts[5], "/error-page")
}

// Sources finds the rules behind routes.
type Sources struct {
	set model.Set
	// byName has the objects that can have rules, by [hosts.OwnerName].
	byName map[string][]model.Key
}

// NewSources returns those of a set.
func NewSources(set model.Set) Sources {
	s := Sources{set, map[string][]model.Key{}}
	for key := range set.All() {
		if hosts.HasRules(key.GroupKind()) {
			name := hosts.OwnerName(key)
			s.byName[name] = append(s.byName[name], key)
		}
	}
	return s
}

// Source is where a rule is written. Its field is empty if the object as a whole stands behind a route.
type Source struct {
	Object model.Key
	// Rule is a field such as "spec.rules[0]", and Field that or one of its matches.
	Rule, Field string
	File        string
	Line        int
}

// String returns "Kind/namespace/name FIELD (FILE:LINE)", with the kind as routes' names have it.
func (s Source) String() string {
	object := s.Object
	object.Kind = hosts.KindName(object.GroupKind())
	text := strings.TrimSpace(object.String() + " " + s.Field)
	if s.File != "" {
		text += fmt.Sprintf(" (%s:%d)", s.File, s.Line)
	}
	return text
}

// Of returns the source of a route. Of objects that differ only in their group or cluster, it prefers that cluster's.
func (s Sources) Of(route, cluster string) (_ Source, found bool) {
	parts := routeName.FindStringSubmatch(route)
	if parts == nil || len(s.byName[parts[2]]) == 0 {
		return Source{}, false
	}
	keys := slices.SortedFunc(slices.Values(s.byName[parts[2]]), model.Key.Compare)
	source := Source{Object: keys[max(0, slices.IndexFunc(keys, func(key model.Key) bool { return key.ClusterID == cluster }))]}
	located, _ := s.set.Get(source.Object)
	if rule, _ := strconv.Atoi(parts[3]); isWritten(route) { // the pattern has taken only digits
		source.Rule, source.Field = fieldsOf(located.Object, rule, parts[4])
	}
	if origin := located.Origin; origin != nil {
		if source.File, source.Line = origin.File, origin.Line; origin.FieldLine != nil && source.Field != "" {
			source.Line = origin.FieldLine(source.Field)
		}
	}
	return source, true
}

func fieldsOf(object model.Object, index int, match string) (rule, field string) {
	var paths []int
	rule, matches, count := fmt.Sprintf("spec.rules[%d]", index), "matches", 0
	switch object := object.(type) {
	case *networkingv1.Ingress:
		for _, written := range object.Spec.Rules {
			paths = append(paths, len(ptr.Deref(written.HTTP, networkingv1.HTTPIngressRuleValue{}).Paths))
		}
		rule = pathField(paths, index)
	case *api.KnativeIngress:
		for _, written := range object.Spec.Rules {
			paths = append(paths, len(ptr.Deref(written.HTTP, api.KnativeHTTP{}).Paths))
		}
		rule = pathField(paths, index)
	case *api.VirtualService:
		rule, matches = fmt.Sprintf("spec.http[%d]", index), "match"
		if !isDelegate(object) { // whose matches are numbered together with its root's
			count = len(itemOf(object.Spec.GetHttp(), index).GetMatch())
		}
	case *gatewayv1.HTTPRoute:
		count = len(itemOf(object.Spec.Rules, index).Matches)
	case *gatewayv1.GRPCRoute:
		count = len(itemOf(object.Spec.Rules, index).Matches)
	case *model.Route:
		rule = fmt.Sprintf("rules[%d]", index)
	default:
		return "", ""
	}
	if count < 2 {
		return rule, rule
	}
	return rule, rule + "." + matches + "[" + cmp.Or(match, "0") + "]"
}

// itemOf gives the zero value for a rule that is implied, not written.
func itemOf[T any](rules []T, index int) (rule T) {
	if index < len(rules) {
		return rules[index]
	}
	return rule
}

const defaultBackendField = "spec.defaultBackend"

// pathField finds a path that is counted across all rules.
func pathField(paths []int, index int) string {
	for rule, count := range paths {
		if index < count {
			return fmt.Sprintf("spec.rules[%d].http.paths[%d]", rule, index)
		}
		index -= count
	}
	return defaultBackendField
}
