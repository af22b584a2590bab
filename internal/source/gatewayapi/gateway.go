package gatewayapi

import (
	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

// A gateway is a Gateway with its listeners, and those of its ListenerSets, checked and
// their conflicts settled.
type gateway struct {
	listeners []gatewayListener
	// groups say which of those belong to the Gateway, and to each ListenerSet that it allows.
	groups map[model.Key]span
	layout hosts.Layout

	refused, unresolved finding
	// admitsUnverified says that some port takes clients whose certificates fail its check.
	admitsUnverified bool
}

type span struct{ from, to int }

func (g *gateway) listenersOf(owner model.Key) []gatewayListener {
	return g.listeners[g.groups[owner].from:g.groups[owner].to]
}

// A finding is the reason and message of a condition that is not in its healthy
// state. The zero value is healthy.
type finding struct{ reason, message string }

func (f finding) healthy() bool { return f.reason == "" }

func lastMessage(problems *report.Report) string {
	return problems.Problems[len(problems.Problems)-1].Message
}

func (s *Source) lowerGateway(run *memo.Run, object input.Object[gatewayv1.Gateway]) *gateway {
	spec := &object.Value.Spec
	problems := report.Report{Object: object.Key, Unread: object.Unread}
	g := &gateway{groups: map[model.Key]span{}}
	g.layout, _ = hosts.Settle(nil, nil)
	g.addGroup(object.Key, s.lowerListeners(run, object.Key, spec.Listeners, &problems), s.Options.Listeners.PortMap, &problems)
	s.addListenerSets(run, g, spec.AllowedListeners, &problems)
	s.lowerGatewayTLS(run, g, spec.TLS, &problems)
	g.checkSettings(spec, &problems)
	s.checkParameters(g, spec.Infrastructure, &problems)
	problems.TakeUnread(nil, model.Ignored)

	s.Table.Describe(run, proxyOf(object.Key))
	for _, l := range g.listeners {
		if l.holdsSite || l.reservesSite {
			s.Table.AddListener(run, hosts.Listener{
				Site: l.site, Source: l.owner, Secrets: l.secrets, Clients: l.clients, Streams: l.traffic != hosts.HTTP, Closed: l.closed,
			})
		}
	}
	s.Table.Report(run, proxyOf(object.Key), problems.Problems)
	return g
}

// addGroup adds one object's listeners. They lose any conflict with those before them,
// and none wins a conflict among them.
func (g *gateway) addGroup(owner model.Key, listeners []gatewayListener, portMap map[uint16]uint16, problems *report.Report) {
	g.groups[owner] = span{len(g.listeners), len(g.listeners) + len(listeners)}
	g.listeners = append(g.listeners, listeners...)

	var claims []hosts.Site
	var claimants []*gatewayListener
	for i := g.groups[owner].from; i < len(g.listeners); i++ {
		if l := &g.listeners[i]; l.holdsSite {
			claims, claimants = append(claims, l.site.Value()), append(claimants, l)
		}
	}
	for i, clash := range g.layout.Add(claims, portMap) {
		if clash == hosts.NoClash {
			continue
		}
		l, message := claimants[i], clash.Explain(claims[i])
		place := report.Place{Object: owner, Field: report.At("spec.listeners").Item(l.index)}
		problems.Problems = append(problems.Problems, place.Problem(model.Dropped, report.Refuse(model.Conflict, "%s", message)))
		l.holdsSite, l.reservesSite = false, g.layout.Reserve(claims[i])
		l.refuse(gatewayv1.ListenerReasonPortUnavailable, message)
		switch clash {
		case hosts.HostnameClash:
			l.conflict = finding{string(gatewayv1.ListenerReasonHostnameConflict), message}
		case hosts.ProtocolClash:
			l.conflict = finding{string(gatewayv1.ListenerReasonProtocolConflict), message}
		}
	}
}

// checkSettings reports the fields outside the listeners that have no effect.
func (g *gateway) checkSettings(spec *gatewayv1.GatewaySpec, problems *report.Report) {
	if spec.DefaultScope == gatewayv1.GatewayDefaultScopeAll {
		problems.Addf(report.At("spec.defaultScope"), model.Unsupported, model.Ignored, "default Gateways are not supported; remove this field")
	}
	for i, address := range spec.Addresses {
		if t := ptr.Deref(address.Type, gatewayv1.IPAddressType); t != gatewayv1.IPAddressType && t != gatewayv1.HostnameAddressType {
			problems.Addf(report.At("spec.addresses").Item(i).Child("type"), model.Unsupported, model.Ignored,
				"addresses of type %q are not supported; use IPAddress or Hostname", t)
			g.refused = finding{string(gatewayv1.GatewayReasonUnsupportedAddress), lastMessage(problems)}
		} else if address.Value != "" { // an empty one asks for any address of the type
			err := check.Hostname(address.Value)
			if t == gatewayv1.IPAddressType {
				_, err = check.IP(address.Value)
			}
			if problems.Invalid(report.At("spec.addresses").Item(i).Child("value"), model.Ignored, err) {
				g.refused = finding{string(gatewayv1.GatewayReasonInvalid), lastMessage(problems)}
			}
		}
	}
}

func (s *Source) checkParameters(g *gateway, infrastructure *gatewayv1.GatewayInfrastructure, problems *report.Report) {
	if infrastructure == nil || infrastructure.ParametersRef == nil {
		return
	}
	if ref := infrastructure.ParametersRef; !s.readsParameters(&gatewayv1.ParametersReference{Group: ref.Group, Kind: ref.Kind}) {
		problems.Addf(report.At("spec.infrastructure.parametersRef"), model.Unsupported, model.Ignored, "parameters are not supported; remove this field")
		g.refused = finding{string(gatewayv1.GatewayReasonInvalidParameters), lastMessage(problems)}
	}
}
