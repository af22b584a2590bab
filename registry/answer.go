package registry

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/model"
)

// maxFaults keeps a large registry of unusable instances from flooding the logs.
const maxFaults = 100

// An answer is the usable part of a client's report, in memory of our own.
type answer struct {
	// members has each host's, sorted. unread has the hosts that keep the ones they had.
	members map[string][]member
	unread  map[string]bool
	faults  []fault
}

// A member is an instance that a proxy can speak to.
type member struct {
	endpoint.Endpoint
	protocol cluster.Protocol
}

// A fault is a problem without its object. Its field is within an entry.
type fault struct {
	field   string
	reason  model.Reason
	effect  model.Effect
	message string
}

func faultf(reason model.Reason, effect model.Effect, format string, args ...any) fault {
	return fault{reason: reason, effect: effect, message: fmt.Sprintf(format, args...)}
}

func admit(services []Service) *answer {
	a := &answer{members: make(map[string][]member, len(services)), unread: map[string]bool{}}
	for _, service := range services {
		a.add(service)
	}
	for _, members := range a.members {
		slices.SortStableFunc(members, member.compare)
	}
	slices.SortFunc(a.faults, func(a, b fault) int { return strings.Compare(a.message, b.message) })
	if a.faults = slices.Compact(a.faults); len(a.faults) > maxFaults {
		a.faults = append(a.faults[:maxFaults], faultf(model.InvalidValue, model.Dropped, "only the first %d faults of its services are listed", maxFaults))
	}
	return a
}

func (a *answer) add(service Service) {
	host := service.Host
	report := func(reason model.Reason, effect model.Effect, format string, args ...any) {
		a.faults = append(a.faults, faultf(reason, effect, "the service %.200q %s", host, fmt.Sprintf(format, args...)))
	}
	if err := checkHost(host); err != nil {
		report(model.InvalidValue, model.Dropped, "has a name that no route can use: %v; rename it", err)
		return
	}
	if service.Err != nil {
		a.unread[host] = true
		report(model.RegistryUnavailable, model.Approximated, "cannot be read, and keeps its last instances: %s", describe(service.Err))
		return
	}
	if service.Unreadable > 0 {
		report(model.InvalidValue, model.Dropped, "has instances whose records cannot be read; register them again")
	}
	members := a.members[host]
	for _, instance := range service.Instances {
		protocol, isSpoken := protocolOf(instance.Protocol)
		switch err := instance.Validate(); {
		case strings.EqualFold(instance.Protocol, "dubbo"):
			report(model.UnsupportedProtocol, model.Dropped, "has instances of the classic Dubbo protocol, which is out of Envoy's reach; export it by Triple")
		case !isSpoken:
			report(model.UnsupportedProtocol, model.Dropped, "has instances of the protocol %.40q; use http, http2, grpc or tri", instance.Protocol)
		case err != nil:
			report(model.InvalidValue, model.Dropped, "has an invalid instance: %v", err)
		default:
			instance.Labels = maps.Clone(instance.Labels)
			members = append(members, member{instance.Endpoint, protocol})
		}
	}
	a.members[host] = members
}

// checkHost refuses "*", lest whoever can register a service claim the hosts of others.
func checkHost(host string) error {
	if strings.ContainsFunc(host, func(r rune) bool { return r == '*' || unicode.IsSpace(r) }) {
		return errors.New("it must hold no * or space")
	}
	return cluster.Name{Host: host, Port: 1}.Validate()
}

func protocolOf(name string) (protocol cluster.Protocol, isSpoken bool) {
	switch strings.ToLower(name) {
	case "", "http":
		return cluster.HTTP1, true
	case "http2", "grpc", "tri", "triple":
		return cluster.HTTP2, true
	}
	return protocol, false
}

func (m member) compare(other member) int {
	return cmp.Or(strings.Compare(m.Address, other.Address), cmp.Compare(m.Port, other.Port),
		cmp.Compare(m.protocol, other.protocol), cmp.Compare(m.Weight, other.Weight))
}
