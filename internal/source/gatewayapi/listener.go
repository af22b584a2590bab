package gatewayapi

import (
	"slices"
	"strings"
	"unique"

	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
)

// A gatewayListener is one checked listener of a Gateway or a ListenerSet. Routes attach
// to it whether or not it serves.
type gatewayListener struct {
	// owner has it at index in its spec.
	owner    model.Key
	index    int
	name     gatewayv1.SectionName
	port     gatewayv1.PortNumber
	hostname string
	traffic  hosts.Traffic

	// site is set if the protocol, port and host name are usable. A listener that clashes does
	// not hold it, but may reserve it, so that its hosts do not fall to a wider one.
	site                    hosts.SiteID
	holdsSite, reservesSite bool
	closed                  bool
	secrets                 []cluster.Secret
	clients                 *listener.ClientCheck

	// kinds are those of the routes that it takes.
	kinds      []string
	namespaces namespaceRule

	refused, unresolved, conflict finding
}

func (l *gatewayListener) serves() bool { return l.holdsSite && !l.closed }

func (l *gatewayListener) isHTTPS() bool {
	return l.holdsSite && l.site.Value().TLS && l.traffic == hosts.HTTP
}

func (l *gatewayListener) refuse(reason gatewayv1.ListenerConditionReason, message string) {
	l.closed = true
	if l.refused.healthy() {
		l.refused = finding{string(reason), message}
	}
}

// lowerListeners checks those of the report's object, which is gateway or one of its ListenerSets.
func (s *Source) lowerListeners(run *memo.Run, gateway model.Key, written []gatewayv1.Listener, problems *report.Report) []gatewayListener {
	var lowered []gatewayListener
	for i := range written {
		if name := written[i].Name; slices.ContainsFunc(lowered, func(l gatewayListener) bool { return l.name == name }) {
			problems.Addf(report.At("spec.listeners").Item(i).Child("name"), model.Conflict, model.Dropped, "an earlier listener is called %q too; rename one", name)
			continue
		}
		lowered = append(lowered, s.lowerListener(run, gateway, &written[i], i, problems))
	}
	if len(written) == 0 {
		problems.Addf(report.At("spec.listeners"), model.InvalidValue, model.Dropped, "a %s needs a listener; add one", problems.Object.Kind)
	}
	return lowered
}

func (s *Source) lowerListener(run *memo.Run, gateway model.Key, written *gatewayv1.Listener, index int, problems *report.Report) gatewayListener {
	at := report.At("spec.listeners").Item(index)
	l := gatewayListener{owner: problems.Object, index: index, name: written.Name, port: written.Port, hostname: hosts.Any}
	if written.Hostname != nil && *written.Hostname != "" {
		l.hostname = strings.ToLower(string(*written.Hostname))
	}
	unreadable := problems.TakeUnread(at, model.Dropped)
	if unreadable {
		l.refuse(gatewayv1.ListenerReasonUnsupportedValue, lastMessage(problems))
	}

	protocol, known := protocolOf(written)
	if !known {
		problems.Addf(at.Child("protocol"), model.Unsupported, model.Dropped, "the protocol %q is not supported; use HTTP, HTTPS, TLS, TCP or UDP", written.Protocol)
		l.refuse(gatewayv1.ListenerReasonUnsupportedProtocol, lastMessage(problems))
	}
	l.traffic = protocol.traffic
	l.lowerAllowedRoutes(written.AllowedRoutes, protocol.kinds, at.Child("allowedRoutes"), problems)
	if !known {
		return l
	}
	if problems.Invalid(at, model.Dropped, checkListener(written, protocol.site)) {
		l.refuse(gatewayv1.ListenerReasonUnsupportedValue, lastMessage(problems))
		return l
	}
	// The unread field may be the host name, and claiming all hosts would put the
	// listener in conflict with a sound one.
	if unreadable && l.hostname == hosts.Any {
		return l
	}

	site := protocol.site
	site.Proxy, site.Port, site.Hostname = proxyOf(gateway), uint16(written.Port), l.hostname
	l.site, l.holdsSite = unique.Make(site), true
	if site.TLS {
		s.lowerTLS(run, gateway, &l, ptr.Deref(written.TLS, gatewayv1.ListenerTLSConfig{}), at.Child("tls"), problems)
	} else if written.TLS != nil {
		problems.Addf(at.Child("tls"), model.InvalidValue, model.Dropped,
			"a listener for %s takes no tls; use the protocol HTTPS or TLS, or remove it", written.Protocol)
		l.refuse(gatewayv1.ListenerReasonUnsupportedValue, lastMessage(problems))
	}
	return l
}

// A listenerProtocol is what follows from a listener's protocol and TLS mode.
type listenerProtocol struct {
	site    hosts.Site
	traffic hosts.Traffic
	kinds   []string
}

func protocolOf(written *gatewayv1.Listener) (_ listenerProtocol, known bool) {
	switch written.Protocol {
	case gatewayv1.HTTPProtocolType, gatewayv1.HTTPSProtocolType:
		site := hosts.Site{TLS: written.Protocol == gatewayv1.HTTPSProtocolType}
		return listenerProtocol{site, hosts.HTTP, []string{kind.HTTPRoute.Kind, kind.GRPCRoute.Kind}}, true
	case gatewayv1.TLSProtocolType:
		if written.TLS != nil && ptr.Deref(written.TLS.Mode, "") == gatewayv1.TLSModePassthrough {
			return listenerProtocol{hosts.Site{TLS: true}, hosts.PassedTLS, []string{kind.TLSRoute.Kind}}, true
		}
		return listenerProtocol{hosts.Site{TLS: true}, hosts.TCP, []string{kind.TLSRoute.Kind, kind.TCPRoute.Kind}}, true
	case gatewayv1.TCPProtocolType:
		return listenerProtocol{hosts.Site{TCP: true}, hosts.TCP, []string{kind.TCPRoute.Kind}}, true
	case gatewayv1.UDPProtocolType:
		return listenerProtocol{hosts.Site{UDP: true}, hosts.UDP, []string{kind.UDPRoute.Kind}}, true
	}
	return listenerProtocol{}, false
}

func checkListener(written *gatewayv1.Listener, site hosts.Site) error {
	var faults check.Faults
	faults.Add("name", check.Name(string(written.Name)))
	faults.Add("port", check.Port(written.Port))
	if written.Hostname != nil && *written.Hostname != "" {
		faults.Add("hostname", check.HostPattern(string(*written.Hostname)))
		faults.Require(!site.TCP && !site.UDP, "hostname", "cannot be seen in TCP or UDP; remove it")
	}
	return faults.Err()
}

func (s *Source) lowerTLS(run *memo.Run, gateway model.Key, l *gatewayListener, tls gatewayv1.ListenerTLSConfig, at *report.Field, problems *report.Report) {
	if len(tls.Options) > 0 {
		problems.Addf(at.Child("options"), model.Unsupported, model.Ignored, "no TLS option is supported here; use the option listeners.tls")
	}
	switch mode := ptr.Deref(tls.Mode, ""); {
	case l.traffic == hosts.PassedTLS: // the API has its certificates ignored
	case mode == "" || mode == gatewayv1.TLSModeTerminate:
		s.resolveCertificates(run, gateway, l, tls.CertificateRefs, at.Child("certificateRefs"), problems)
	default:
		problems.Addf(at.Child("mode"), model.InvalidValue, model.Dropped, "must be Terminate or, with the protocol TLS, Passthrough")
		l.refuse(gatewayv1.ListenerReasonUnsupportedValue, lastMessage(problems))
	}
}

func (l *gatewayListener) lowerAllowedRoutes(written *gatewayv1.AllowedRoutes, possible []string, at *report.Field, problems *report.Report) {
	allowed := ptr.Deref(written, gatewayv1.AllowedRoutes{})
	if len(allowed.Kinds) == 0 {
		l.kinds = possible
	}
	for i, k := range allowed.Kinds {
		switch name := string(k.Kind); {
		case ptr.Deref(k.Group, gatewayv1.GroupName) != gatewayv1.GroupName || !slices.Contains(possible, name):
			problems.Addf(at.Child("kinds").Item(i), model.UnsupportedKind, model.Ignored, "this listener cannot serve routes of kind %q; remove it", k.Kind)
			l.unresolved = finding{string(gatewayv1.ListenerReasonInvalidRouteKinds), lastMessage(problems)}
		case !slices.Contains(l.kinds, name):
			l.kinds = append(l.kinds, name)
		}
	}

	namespaces := ptr.Deref(allowed.Namespaces, gatewayv1.RouteNamespaces{})
	var err error
	l.namespaces, err = lowerNamespaces(ptr.Deref(namespaces.From, gatewayv1.NamespacesFromSame), namespaces.Selector)
	if problems.Invalid(at.Child("namespaces"), model.Dropped, err) {
		l.refuse(gatewayv1.ListenerReasonUnsupportedValue, lastMessage(problems))
	}
}
