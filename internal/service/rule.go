package service

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// Rule says how proxies treat a host, or all below a wildcard. It is a DestinationRule.
type Rule struct {
	hosts.Origin
	Host       string
	Visibility hosts.Visibility
	// Selector, if not nil, limits it to the proxies with these labels.
	Selector map[string]string
	Traffic  *Traffic
	Subsets  []Subset
}

// Subset is the endpoints that have some labels.
type Subset struct {
	Name    string
	Labels  map[string]string
	Traffic *Traffic
	Place   report.Place
}

// Traffic is the settings of a host or a subset.
type Traffic struct {
	Sections
	// Ports have sections of their own, in place of all of those above.
	Ports         map[uint16]Sections
	ProxyProtocol uint8
	RetryBudget   *cluster.RetryBudget
}

// Sections are the settings that a subset replaces one by one. Each may be nil.
type Sections struct {
	Balancing *Balancing
	Pool      *hosts.Pool
	Outliers  *cluster.Outliers
	TLS       *ClientTLS
}

// Balancing says how an endpoint is picked.
type Balancing struct {
	// Algorithm is nil for the proxy's default.
	Algorithm *cluster.Algorithm
	// ByClient goes to the address that the client asked for, where that is known.
	ByClient bool
	Balancer cluster.Balancer
	Hash     *route.HashKey
	Spread   Spread
}

type rules struct {
	byHost *memo.Index[string, *Rule]
	// counts has those of exact hosts by parent domain, so that a domain with none costs
	// no unit for each of its hosts.
	counts   *memo.Index[string, struct{}]
	anyBelow *memo.Unit[string, bool]
	policies *memo.Unit[Target, *Policy]
	// placing has an entry for each rule that reads a proxy's locality, and priorities the label keys that are read.
	placing    *memo.Index[struct{}, struct{}]
	priorities *memo.Index[string, struct{}]
}

func (r *Resolver) declareRules(graph *memo.Graph) {
	x := &r.rules
	x.byHost = memo.NewIndex[string](graph, func(a, b *Rule) int { return a.Compare(b.Origin) })
	x.counts = memo.NewIndex[string, struct{}](graph, nil)
	x.placing = memo.NewIndex[struct{}, struct{}](graph, nil)
	x.priorities = memo.NewIndex[string, struct{}](graph, nil)
	x.anyBelow = memo.NewUnit(graph, func(run *memo.Run, domain string) bool {
		count := x.counts.Count(run, domain)
		for wildcard := "*." + domain; wildcard != ""; wildcard = hosts.Wider(wildcard) {
			count += x.byHost.Count(run, wildcard)
		}
		return count > 0
	})
	x.policies = memo.NewUnit(graph, r.findPolicy)
}

// AddRule emits one.
func (r *Resolver) AddRule(run *memo.Run, rule *Rule) {
	r.rules.byHost.Emit(run, rule.Host, rule)
	r.rules.counts.Emit(run, parentDomain(rule.Host), struct{}{})
	r.table.AddSelector(run, rule.Selector)

	// One that every proxy finds, in the root namespace or in the service's, is no exception.
	namespace := rule.Key.Namespace
	if rule.Visibility != nil {
		r.Exceptions.AddPattern(run, rule.Host, rule.Visibility...)
	} else if namespace != r.RootNamespace() && namespace != r.KeyOf(rule.Host).Namespace {
		r.Exceptions.AddPattern(run, rule.Host, namespace)
	}
	r.notePlacing(run, rule.Traffic)
	for _, subset := range rule.Subsets {
		r.notePlacing(run, subset.Traffic)
	}
}

func (r *Resolver) notePlacing(run *memo.Run, traffic *Traffic) {
	if traffic == nil {
		return
	}
	all := []Sections{traffic.Sections}
	for _, port := range slices.Sorted(maps.Keys(traffic.Ports)) {
		all = append(all, traffic.Ports[port])
	}
	for _, sections := range all {
		if sections.Outliers != nil || sections.distributes() {
			r.rules.placing.Emit(run, struct{}{}, struct{}{})
		}
		for _, priority := range sections.spread().Priorities {
			r.rules.priorities.Emit(run, priority, struct{}{})
		}
	}
}

// ReadsLocality reports whether any rule may depend on a proxy's locality.
func (r *Resolver) ReadsLocality(run *memo.Run) bool {
	return r.rules.placing.Count(run, struct{}{}) > 0
}

// RanksBy reports whether any rule ranks endpoints by a proxy's value of a label.
func (r *Resolver) RanksBy(run *memo.Run, key string) bool {
	return r.rules.priorities.Count(run, key) > 0
}

func parentDomain(host string) string {
	_, parent, _ := strings.Cut(host, ".")
	return parent
}

// rulesFor returns those that apply to a host, oldest first. They are the ones of the first
// namespace that has any, of the proxy's, the service's and the root; and there, of the narrowest host.
func (r *Resolver) rulesFor(run *memo.Run, viewer model.Proxy, host string) []*Rule {
	if !r.rules.anyBelow.Get(run, parentDomain(host)) {
		return nil
	}
	home := r.KeyOf(host).Namespace
	if home == "" {
		if service := r.lookUp(run, viewer, host); service != nil {
			home = service.Key.Namespace
		}
	}
	labels := viewer.Labels.Map()
	for tier, namespace := range [...]string{viewer.Namespace, home, r.RootNamespace()} {
		applies := func(rule *Rule) bool {
			isMeshWide := tier == 0 && namespace == r.RootNamespace() && rule.Visibility == nil // those come last for all
			return rule.Key.Namespace == namespace && !isMeshWide && rule.Visibility.Includes(viewer.Namespace) &&
				hosts.Selects(rule.Selector, labels) && r.table.Counts(rule.Key, viewer.ClusterID)
		}
		for pattern := host; pattern != "" && namespace != ""; pattern = hosts.Wider(pattern) {
			if found := slices.DeleteFunc(r.rules.byHost.Values(run, pattern), func(rule *Rule) bool { return !applies(rule) }); len(found) > 0 {
				slices.SortStableFunc(found, func(a, b *Rule) int { return cmp.Compare(a.breadth(), b.breadth()) })
				return found
			}
		}
	}
	return nil
}

// breadth is lower for a rule that is meant for fewer proxies.
func (rule *Rule) breadth() int {
	switch {
	case rule.Selector != nil:
		return 0
	case rule.Visibility != nil:
		return 1
	}
	return 2
}

// mergeRules pools the subsets of a host's rules. Of two settings, or two subsets with one
// name, the first wins.
func mergeRules(all []*Rule) (merged Rule, problems []model.Problem) {
	var trafficOwner *Rule
	owners := map[string]*Rule{}
	// Overriding a rule for fewer proxies, or one that every cluster has a copy of, is no mistake.
	lose := func(winner, loser *Rule, at report.Place, what string) {
		if winner.breadth() == loser.breadth() && winner.Key.Name != loser.Key.Name {
			refusal := report.Refuse(model.Conflict, "%s has %s for the same host, and wins; merge the two", winner.Key, what)
			problems = append(problems, at.Problem(model.Ignored, refusal))
		}
	}
	for _, rule := range all {
		switch {
		case rule.Traffic == nil:
		case trafficOwner == nil:
			merged.Traffic, trafficOwner = rule.Traffic, rule
		default:
			lose(trafficOwner, rule, report.Place{Object: rule.Key, Field: report.At("spec.trafficPolicy")}, "a trafficPolicy")
		}
		for _, subset := range rule.Subsets {
			if owner := owners[subset.Name]; owner != nil {
				lose(owner, rule, subset.Place, "a subset "+subset.Name)
			} else {
				merged.Subsets, owners[subset.Name] = append(merged.Subsets, subset), rule
			}
		}
	}
	return merged, problems
}
