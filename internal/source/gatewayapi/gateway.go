package gatewayapi

import (
	"slices"

	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

// A gateway is a Gateway with its listeners checked and their conflicts settled.
type gateway struct {
	listeners []gatewayListener
	layout    hosts.Layout
	refused   finding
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
	lowered := &gateway{}
	for i := range spec.Listeners {
		at, written := report.At("spec.listeners").Item(i), &spec.Listeners[i]
		if slices.ContainsFunc(lowered.listeners, func(l gatewayListener) bool { return l.name == written.Name }) {
			problems.Addf(at.Child("name"), model.Conflict, model.Dropped, "an earlier listener is called %q too; rename one", written.Name)
			continue
		}
		lowered.listeners = append(lowered.listeners, s.lowerListener(run, written, i, &problems))
	}
	if len(spec.Listeners) == 0 {
		problems.Addf(report.At("spec.listeners"), model.InvalidValue, model.Dropped, "a Gateway needs a listener; add one")
	}
	lowered.closeUnverified(spec.TLS, &problems)
	lowered.settle(s.options.Listeners.PortMap, &problems)
	lowered.checkSettings(spec, &problems)
	s.checkParameters(lowered, spec.Infrastructure, &problems)
	problems.TakeUnread(nil, model.Ignored)

	s.table.Describe(run, proxyOf(object.Key))
	for _, l := range lowered.listeners {
		if l.holdsSite || l.site != (hosts.SiteID{}) && lowered.layout.Reserve(l.site.Value()) {
			s.table.AddListener(run, hosts.Listener{Site: l.site, Source: object.Key, Secrets: l.secrets, Closed: l.closed})
		}
	}
	s.table.Report(run, proxyOf(object.Key), problems.Problems)
	return lowered
}

func (g *gateway) settle(portMap map[uint16]uint16, problems *report.Report) {
	var claims []hosts.Site
	var claimants []*gatewayListener
	for i := range g.listeners {
		if l := &g.listeners[i]; l.holdsSite {
			claims, claimants = append(claims, l.site.Value()), append(claimants, l)
		}
	}
	var clashes []hosts.Clash
	g.layout, clashes = hosts.Settle(claims, portMap)
	for i, clash := range clashes {
		if clash == hosts.NoClash {
			continue
		}
		l, message := claimants[i], clash.Explain(claims[i])
		problems.Addf(report.At("spec.listeners").Item(l.index), model.Conflict, model.Dropped, "%s", message)
		l.holdsSite = false
		l.refuse(gatewayv1.ListenerReasonPortUnavailable, message)
		switch clash {
		case hosts.HostnameClash:
			l.conflict = finding{string(gatewayv1.ListenerReasonHostnameConflict), message}
		case hosts.ProtocolClash:
			l.conflict = finding{string(gatewayv1.ListenerReasonProtocolConflict), message}
		}
	}
}

// closeUnverified closes the listeners that should check clients' certificates.
// Serving them without the check would admit anyone.
func (g *gateway) closeUnverified(settings *gatewayv1.GatewayTLSConfig, problems *report.Report) {
	at := report.At("spec.tls")
	unreadable := problems.TakeUnread(at, model.Dropped)
	if settings == nil && slices.ContainsFunc(g.listeners, gatewayListener.terminatesTLS) {
		unreadable = problems.TakeUnknown(report.At("spec"), model.Dropped) || unreadable // it may be a mistyped "tls"
	}
	for i := range g.listeners {
		l := &g.listeners[i]
		switch {
		case !l.terminatesTLS():
		case unreadable:
			l.refuse(gatewayv1.ListenerReasonUnsupportedValue, "a field that may ask for client certificates cannot be read")
		case verifiesClients(settings, l.port):
			problems.Addf(at.Child("frontend"), model.Unsupported, model.Dropped,
				"client certificates are not supported, so listener %q does not serve; remove the validation to serve it without", l.name)
			l.refuse(gatewayv1.ListenerReasonUnsupportedValue, lastMessage(problems))
		}
	}
}

func verifiesClients(settings *gatewayv1.GatewayTLSConfig, port gatewayv1.PortNumber) bool {
	if settings == nil || settings.Frontend == nil {
		return false
	}
	for _, override := range settings.Frontend.PerPort {
		if override.Port == port {
			return override.TLS.Validation != nil
		}
	}
	return settings.Frontend.Default.Validation != nil
}

// checkSettings reports the fields outside the listeners that have no effect.
func (g *gateway) checkSettings(spec *gatewayv1.GatewaySpec, problems *report.Report) {
	ignore := func(field, what string) {
		problems.Addf(report.At(field), model.Unsupported, model.Ignored, "%s not supported; remove this field", what)
	}
	if spec.TLS != nil && spec.TLS.Backend != nil {
		ignore("spec.tls.backend", "TLS to backends is")
	}
	if allowed := spec.AllowedListeners; allowed != nil && allowed.Namespaces != nil &&
		ptr.Deref(allowed.Namespaces.From, gatewayv1.NamespacesFromNone) != gatewayv1.NamespacesFromNone {
		ignore("spec.allowedListeners", "ListenerSets are")
	}
	if spec.DefaultScope == gatewayv1.GatewayDefaultScopeAll {
		ignore("spec.defaultScope", "default Gateways are")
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
