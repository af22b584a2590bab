package istio

import (
	"math"
	"slices"
	"strings"

	networking "istio.io/api/networking/v1alpha3"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// meshGateway stands for every sidecar and gRPC client.
const meshGateway = "mesh"

// A virtualService is one with all that can be checked of it alone.
type virtualService struct {
	hosts.Origin
	// isDelegate says that it has no hosts of its own, and only lends its rules.
	isDelegate bool
	hosts      []string
	// gateways are "NAMESPACE/NAME" or meshGateway, as written, or else empty for an invalid one.
	gateways   []string
	visibility hosts.Visibility
	http       []httpRule
	tls, tcp   []streamRule
	problems   []model.Problem
}

// A condition limits a match to some proxies. The zero value holds for all.
type condition struct {
	port     uint16
	gateways []string
	// labels and namespace are those of the proxy's workload.
	labels    map[string]string
	namespace string
}

// A serviceLowering lowers one VirtualService.
type serviceLowering struct {
	*Source
	problems report.Report
	// streams counts the matches of its TLS and TCP routes so far.
	streams int
}

func (s *Source) lowerVirtualService(_ *memo.Run, object input.Object[api.VirtualService]) *virtualService {
	l := serviceLowering{Source: s, problems: report.Report{Object: object.Key, Unread: object.Unread}}
	spec, at := object.Value.Spec, report.At("spec")
	lowered := &virtualService{Origin: originOf(object), visibility: hosts.Visibility{}}
	// Without any of these, it would take other hosts' or other proxies' traffic.
	if !l.problems.TakeLost(at, model.Dropped, "hosts", "gateways", "exportTo") {
		l.lowerScope(spec, lowered)
	}
	for i, written := range spec.Http {
		lowered.http = append(lowered.http, l.lowerHTTPRule(written, i))
	}
	own := slices.Concat(spec.Hosts, lowered.hosts)
	for i, written := range spec.Tls {
		lowered.tls = append(lowered.tls, l.lowerTLSRule(written, i, own))
	}
	for i, written := range spec.Tcp {
		lowered.tcp = append(lowered.tcp, l.lowerTCPRule(written, i))
	}
	if !l.problems.TakeUnread(nil, model.Ignored) && len(spec.Http)+len(spec.Tls)+len(spec.Tcp) == 0 {
		l.problems.Addf(at, model.InvalidValue, model.Ignored, "it has no http, tls or tcp routes; add one")
	}
	lowered.problems = l.problems.Problems
	return lowered
}

func (l *serviceLowering) lowerScope(spec *networking.VirtualService, lowered *virtualService) {
	at, namespace := report.At("spec"), lowered.Key.Namespace
	lowered.isDelegate = len(spec.Hosts) == 0
	lowered.visibility = hosts.ExportTo(spec.ExportTo, namespace, at.Child("exportTo"), &l.problems)
	for i, written := range spec.Hosts {
		if host, err := l.fullHost(written, namespace); !l.problems.Invalid(at.Child("hosts").Item(i), model.Dropped, err) {
			lowered.hosts = append(lowered.hosts, host)
		}
	}
	slices.Sort(lowered.hosts)
	lowered.hosts = slices.Compact(lowered.hosts)
	if lowered.gateways = l.gatewayNames(spec.Gateways); len(spec.Gateways) == 0 {
		lowered.gateways = []string{meshGateway}
	}
	if lowered.isDelegate && len(spec.Gateways)+len(spec.Tls)+len(spec.Tcp) > 0 {
		l.problems.Addf(at.Child("hosts"), model.InvalidValue, model.Ignored, "without hosts it is a delegate, of which only http routes count; add hosts")
	}
}

// gatewayNames also reads the old form, which is a Service's host.
func (l *serviceLowering) gatewayNames(written []string) []string {
	names := make([]string, len(written))
	for i, name := range written {
		own := l.problems.Object.Namespace
		namespace, short, qualified := strings.Cut(name, "/")
		switch labels := strings.Split(name, "."); {
		case name == meshGateway:
			names[i] = name
		case qualified && namespace == ".":
			names[i] = own + "/" + short
		case qualified:
			names[i] = name
		case len(labels) > 1:
			names[i] = labels[1] + "/" + labels[0]
		default:
			names[i] = own + "/" + name
		}
	}
	return names
}

// conditioned is a match of any kind of route.
type conditioned interface {
	GetPort() uint32
	GetGateways() []string
	GetSourceLabels() map[string]string
	GetSourceNamespace() string
}

func (l *serviceLowering) lowerCondition(written conditioned, v *values) condition {
	return condition{
		port:      v.optionalPort("port", written.GetPort()),
		gateways:  l.gatewayNames(written.GetGateways()),
		labels:    written.GetSourceLabels(),
		namespace: written.GetSourceNamespace(),
	}
}

// holds follows Istio, where naming gateways sets the source's conditions aside.
func (c condition) holds(proxy model.Proxy, port uint16) bool {
	switch {
	case c.port != 0 && c.port != port:
		return false
	case len(c.gateways) > 0 && proxy.Kind == model.IstioGateway:
		return slices.Contains(c.gateways, proxy.Namespace+"/"+proxy.Name)
	case len(c.gateways) > 0:
		return slices.Contains(c.gateways, meshGateway)
	}
	// A proxy without a namespace stands for those that no condition singles out.
	return (c.namespace == "" || c.namespace == proxy.Namespace) && (len(c.labels) == 0 || proxy.Namespace != "" && hosts.Selects(c.labels, proxy.Labels.Map()))
}

// conditions yields those of every match.
func (vs *virtualService) conditions(yield func(condition) bool) {
	for _, rule := range vs.http {
		for _, match := range rule.matches {
			if !yield(match.when) {
				return
			}
		}
	}
	for _, rule := range slices.Concat(vs.tls, vs.tcp) {
		for _, match := range rule.matches {
			if !yield(match.when) {
				return
			}
		}
	}
}

// A destination is a backend as it is written. Its port may be zero.
type destination struct {
	name    cluster.Name
	weight  uint32
	filters *route.Filters
	place   report.Place
}

func (l *serviceLowering) lowerDestination(written *networking.Destination, at *report.Field, v *values, field string) destination {
	host, err := l.fullHost(written.GetHost(), l.problems.Object.Namespace)
	v.Add(field+".host", err)
	if subset := written.GetSubset(); subset != "" {
		v.Add(field+".subset", check.Label(subset))
	}
	name := cluster.Name{Host: host, Subset: written.GetSubset(), Port: v.optionalPort(field+".port.number", written.GetPort().GetNumber())}
	return destination{name: name, place: l.problems.Place(at.Child(field))}
}

// weighted is a destination of any kind of route.
type weighted interface {
	GetDestination() *networking.Destination
	GetWeight() int32
}

// lowerDestinations gives a lone one all the traffic, whatever its weight.
func lowerDestinations[W weighted](l *serviceLowering, written []W, at *report.Field, v *values) []destination {
	destinations := make([]destination, len(written))
	var total uint64
	for i, w := range written {
		field := check.Item("route", i)
		destinations[i] = l.lowerDestination(w.GetDestination(), at, v, field+".destination")
		if destinations[i].weight = v.count(field+".weight", w.GetWeight()); len(written) == 1 {
			destinations[i].weight = 1
		}
		total += uint64(destinations[i].weight)
	}
	v.Require(len(written) == 0 || total > 0 && total <= math.MaxUint32, "route", "the weights must add up to between 1 and 4294967295")
	return destinations
}
