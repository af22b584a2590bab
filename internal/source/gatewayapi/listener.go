package gatewayapi

import (
	"strings"
	"unique"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

// A gatewayListener is one checked listener of a Gateway. Routes attach to it
// whether or not it serves.
type gatewayListener struct {
	index    int
	name     gatewayv1.SectionName
	port     gatewayv1.PortNumber
	hostname string

	// site is set if the port and host name are usable. A listener that clashes, or whose
	// protocol is not supported, does not hold it.
	site      hosts.SiteID
	holdsSite bool
	closed    bool
	secrets   []cluster.Secret

	takesHTTPRoutes bool
	from            gatewayv1.FromNamespaces
	selector        labels.Selector

	refused, unresolved, conflict finding
}

func (l *gatewayListener) serves() bool { return l.holdsSite && !l.closed }

func (l gatewayListener) terminatesTLS() bool { return l.holdsSite && l.site.Value().TLS }

func (l *gatewayListener) refuse(reason gatewayv1.ListenerConditionReason, message string) {
	l.closed = true
	if l.refused.healthy() {
		l.refused = finding{string(reason), message}
	}
}

func (s *Source) lowerListener(run *memo.Run, written *gatewayv1.Listener, index int, problems *report.Report) gatewayListener {
	at := report.At("spec.listeners").Item(index)
	l := gatewayListener{index: index, name: written.Name, port: written.Port, hostname: hosts.Any}
	if written.Hostname != nil && *written.Hostname != "" {
		l.hostname = strings.ToLower(string(*written.Hostname))
	}
	unreadable := problems.TakeUnread(at, model.Dropped)
	if unreadable {
		l.refuse(gatewayv1.ListenerReasonUnsupportedValue, lastMessage(problems))
	}
	secure := written.Protocol == gatewayv1.HTTPSProtocolType
	if !secure && written.Protocol != gatewayv1.HTTPProtocolType {
		problems.Addf(at.Child("protocol"), model.Unsupported, model.Dropped, "the protocol %q is not supported; use HTTP or HTTPS", written.Protocol)
		l.refuse(gatewayv1.ListenerReasonUnsupportedProtocol, lastMessage(problems))
		l.lowerAllowedRoutes(written.AllowedRoutes, false, at.Child("allowedRoutes"), problems)
		if written.Protocol == gatewayv1.TLSProtocolType && checkListener(written) == nil {
			l.site = unique.Make(hosts.Site{Proxy: proxyOf(problems.Object), Port: uint16(written.Port), Hostname: l.hostname, TLS: true})
		}
		return l
	}
	l.lowerAllowedRoutes(written.AllowedRoutes, true, at.Child("allowedRoutes"), problems)
	if problems.Invalid(at, model.Dropped, checkListener(written)) {
		l.refuse(gatewayv1.ListenerReasonUnsupportedValue, lastMessage(problems))
		return l
	}
	// The unread field may be the host name, and claiming all hosts would put the
	// listener in conflict with a sound one.
	if unreadable && l.hostname == hosts.Any {
		return l
	}

	l.site = unique.Make(hosts.Site{Proxy: proxyOf(problems.Object), Port: uint16(written.Port), Hostname: l.hostname, TLS: secure})
	l.holdsSite = true
	if secure {
		s.lowerTLS(run, &l, ptr.Deref(written.TLS, gatewayv1.ListenerTLSConfig{}), at.Child("tls"), problems)
	} else if written.TLS != nil {
		problems.Addf(at.Child("tls"), model.InvalidValue, model.Dropped, "an HTTP listener takes no tls; use the protocol HTTPS, or remove it")
		l.refuse(gatewayv1.ListenerReasonUnsupportedValue, lastMessage(problems))
	}
	return l
}

func checkListener(written *gatewayv1.Listener) error {
	var faults check.Faults
	faults.Add("name", check.Name(string(written.Name)))
	faults.Add("port", check.Port(written.Port))
	if written.Hostname != nil && *written.Hostname != "" {
		faults.Add("hostname", check.HostPattern(string(*written.Hostname)))
	}
	return faults.Err()
}

func (s *Source) lowerTLS(run *memo.Run, l *gatewayListener, tls gatewayv1.ListenerTLSConfig, at *report.Field, problems *report.Report) {
	if mode := ptr.Deref(tls.Mode, ""); mode != "" && mode != gatewayv1.TLSModeTerminate {
		problems.Addf(at.Child("mode"), model.InvalidValue, model.Dropped, "an HTTPS listener's mode must be Terminate")
		l.refuse(gatewayv1.ListenerReasonUnsupportedValue, lastMessage(problems))
		return
	}
	if len(tls.Options) > 0 {
		problems.Addf(at.Child("options"), model.Unsupported, model.Ignored, "no TLS option is supported here; use the option listeners.tls")
	}
	s.resolveCertificates(run, l, tls.CertificateRefs, at.Child("certificateRefs"), problems)
}

func (l *gatewayListener) lowerAllowedRoutes(written *gatewayv1.AllowedRoutes, speaksHTTP bool, at *report.Field, problems *report.Report) {
	allowed := ptr.Deref(written, gatewayv1.AllowedRoutes{})
	l.takesHTTPRoutes = speaksHTTP && len(allowed.Kinds) == 0
	for i, k := range allowed.Kinds {
		if speaksHTTP && ptr.Deref(k.Group, gatewayv1.GroupName) == gatewayv1.GroupName && string(k.Kind) == kind.HTTPRoute.Kind {
			l.takesHTTPRoutes = true
			continue
		}
		problems.Addf(at.Child("kinds").Item(i), model.UnsupportedKind, model.Ignored, "this listener cannot serve routes of kind %q; remove it", k.Kind)
		l.unresolved = finding{string(gatewayv1.ListenerReasonInvalidRouteKinds), lastMessage(problems)}
	}

	namespaces := ptr.Deref(allowed.Namespaces, gatewayv1.RouteNamespaces{})
	l.from = ptr.Deref(namespaces.From, gatewayv1.NamespacesFromSame)
	var faults check.Faults
	switch l.from {
	case gatewayv1.NamespacesFromSame, gatewayv1.NamespacesFromAll:
	case gatewayv1.NamespacesFromSelector:
		var err error
		l.selector, err = namespaceSelector(namespaces.Selector)
		faults.Add("selector", err)
	default:
		faults.Require(false, "from", "must be Same, All or Selector")
	}
	if problems.Invalid(at.Child("namespaces"), model.Dropped, faults.Err()) {
		l.from = gatewayv1.NamespacesFromNone
		l.refuse(gatewayv1.ListenerReasonUnsupportedValue, lastMessage(problems))
	}
}

func namespaceSelector(written *metav1.LabelSelector) (labels.Selector, error) {
	selector, err := metav1.LabelSelectorAsSelector(written)
	if written == nil || err != nil {
		// The library's own error depends on the order of a map.
		return nil, check.Faults{{Message: "must be a valid label selector"}}
	}
	return selector, nil
}
