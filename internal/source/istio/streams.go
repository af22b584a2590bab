package istio

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	networking "istio.io/api/networking/v1alpha3"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
)

const (
	// maxStreamMatches limits what the host names and subnets of one match multiply into.
	maxStreamMatches = 1000
	// maxStreams limits those of all matches, each of which is compared with the earlier ones.
	maxStreams = 10_000
)

// A streamRule is one of a VirtualService's TLS or TCP routes.
type streamRule struct {
	matches []streamMatch
	// lost says that none of its matches could be built.
	lost bool
	// destinations is empty for a broken rule, which closes its connections.
	destinations []destination
}

type streamMatch struct {
	listener.Match
	when condition
}

// isHiddenBy reports whether an earlier stream takes all of the match's connections.
func (m streamMatch) isHiddenBy(earlier hosts.Stream) bool {
	subnet := earlier.Match.Destination
	return hosts.Covers(earlier.Match.ServerName, m.ServerName) &&
		(!subnet.IsValid() || subnet.Overlaps(m.Destination) && subnet.Bits() <= m.Destination.Bits())
}

// lowerTLSRule takes the VirtualService's hosts, outside which it may name no server.
func (l *serviceLowering) lowerTLSRule(written *networking.TLSRoute, index int, own []string) streamRule {
	at := report.At("spec.tls").Item(index)
	var rule streamRule
	for i, match := range written.Match {
		var v values
		v.Require(len(match.SniHosts) > 0, "sniHosts", "must not be empty")
		serverNames := make([]string, len(match.SniHosts))
		for i, host := range match.SniHosts {
			serverNames[i] = strings.ToLower(host)
			if host != hosts.Any {
				v.AddItem("sniHosts", i, check.HostPattern(host))
			}
			isOwn := slices.ContainsFunc(own, func(pattern string) bool { return hosts.Covers(strings.ToLower(pattern), serverNames[i]) })
			v.Require(isOwn, check.Item("sniHosts", i), "must lie within one of spec.hosts")
		}
		rule.matches = append(rule.matches, l.lowerStreamMatch(match, serverNames, &v, at.Child("match").Item(i))...)
	}
	if len(written.Match) == 0 {
		l.problems.Addf(at.Child("match"), model.InvalidValue, model.Dropped, "a TLS route needs one, with sniHosts")
	}
	rule.destinations, rule.lost = l.lowerStreamDestinations(written.Route, at), len(rule.matches) == 0
	return rule
}

func (l *serviceLowering) lowerTCPRule(written *networking.TCPRoute, index int) streamRule {
	at := report.At("spec.tcp").Item(index)
	var rule streamRule
	if len(written.Match) == 0 && !l.problems.TakeLost(at, model.Dropped, "match") {
		rule.matches = []streamMatch{{}}
	}
	for i, match := range written.Match {
		var v values
		v.Require(match.SourceSubnet == "", "sourceSubnet", "is not supported, here or in Istio")
		rule.matches = append(rule.matches, l.lowerStreamMatch(match, []string{""}, &v, at.Child("match").Item(i))...)
	}
	rule.destinations, rule.lost = l.lowerStreamDestinations(written.Route, at), len(rule.matches) == 0
	return rule
}

type subnetted interface {
	conditioned
	GetDestinationSubnets() []string
}

// lowerStreamMatch returns a match for each server name and subnet, or none if any is invalid.
func (l *serviceLowering) lowerStreamMatch(written subnetted, serverNames []string, v *values, at *report.Field) []streamMatch {
	when := l.lowerCondition(written, v)
	subnets := make([]netip.Prefix, max(len(written.GetDestinationSubnets()), 1))
	for i, subnet := range written.GetDestinationSubnets() {
		subnets[i] = v.prefix(check.Item("destinationSubnets", i), subnet)
	}
	v.Require(len(subnets) == 1 || len(subnets)*len(serverNames) <= maxStreamMatches, "destinationSubnets",
		fmt.Sprintf("times the host names come to more than %d; list fewer", maxStreamMatches))
	v.Require(l.streams+len(subnets)*len(serverNames) <= maxStreams, "",
		fmt.Sprintf("with the earlier matches, host names times subnets come to more than %d; split it into several objects", maxStreams))
	if l.problems.TakeUnread(at, model.Dropped) || l.problems.Invalid(at, model.Dropped, v.Err()) {
		return nil
	}
	l.streams += len(subnets) * len(serverNames)
	var matches []streamMatch
	for _, serverName := range serverNames {
		for _, subnet := range subnets {
			matches = append(matches, streamMatch{listener.Match{ServerName: serverName, Destination: subnet}, when})
		}
	}
	return matches
}

func (l *serviceLowering) lowerStreamDestinations(written []*networking.RouteDestination, at *report.Field) []destination {
	var v values
	destinations := lowerDestinations(l, written, at, &v)
	v.Require(len(written) > 0, "route", "must not be empty")
	if l.problems.TakeUnread(at, model.AnswersError) || l.problems.Invalid(at, model.AnswersError, v.Err()) {
		return nil
	}
	return destinations
}
