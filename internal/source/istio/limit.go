package istio

import (
	"slices"

	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
)

// withinLimit returns a VirtualService, which may be nil, or else a copy that closes all that its routes span.
func (vs *virtualService) withinLimit() *virtualService {
	if vs == nil || vs.weight() <= max(hosts.MaxRoutes/max(len(vs.hosts), 1), 1) {
		return vs
	}
	refused := *vs
	refused.problems = append(slices.Clip(vs.problems), hosts.TooManyRoutes(vs.Key, model.AnswersError))
	refused.tls, refused.tcp = closeStreams(vs.tls, hosts.Any), closeStreams(vs.tcp, "")
	if len(vs.http) > 0 {
		var span hosts.Span
		for _, rule := range vs.http {
			for _, match := range rule.matches {
				span.Add(match.Path, 0)
			}
		}
		refused.http = []httpRule{{place: report.Place{Object: vs.Key}, matches: []httpMatch{{Match: span.Match()}}, action: httpAction{broken: true}}}
	}
	return &refused
}

// closeStreams returns one rule that takes every connection to the VirtualService's hosts.
func closeStreams(rules []streamRule, serverName string) []streamRule {
	if len(rules) == 0 {
		return nil
	}
	return []streamRule{{matches: []streamMatch{{Match: listener.Match{ServerName: serverName}}}}}
}

// weight is that on each host, as [hosts.Weight] counts. A TLS route is on the hosts that it names, and so counts once.
func (vs *virtualService) weight() int {
	weight, named := 0, 0
	for _, rule := range vs.http {
		each := max(len(rule.action.destinations), 1) + len(rule.action.mirrors) + hosts.FilterWeight(rule.action.headers)
		for _, d := range rule.action.destinations {
			each += hosts.FilterWeight(d.filters)
		}
		if rule.action.response != nil {
			each += hosts.TextWeight(rule.action.response.Body)
		}
		for i := range rule.matches {
			weight += each + hosts.MatchWeight(&rule.matches[i].Match)
		}
	}
	for _, rule := range vs.tcp {
		weight += len(rule.matches) * max(len(rule.destinations), 1)
	}
	for _, rule := range vs.tls {
		named += len(rule.matches) * max(len(rule.destinations), 1)
	}
	return weight + named/max(len(vs.hosts), 1)
}
