package istio

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	networking "istio.io/api/networking/v1alpha3"
	"k8s.io/utils/ptr"

	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/model"
)

func (s *Source) addSidecar(run *memo.Run, object input.Object[api.Sidecar]) {
	problems := report.Report{Object: object.Key, Unread: object.Unread}
	// Without its selector, it would apply to every workload.
	if !problems.TakeLost(report.At("spec"), model.Dropped, "workloadSelector") {
		sidecar := lowerSidecar(object.Value.Spec, &problems)
		sidecar.Origin = originOf(object)
		s.Table.AddSidecar(run, sidecar)
		s.Table.AddSelector(run, sidecar.Selector)
		s.Table.Describe(run, sidecarOf(object.Key))
	}
	problems.TakeUnread(nil, model.Ignored)
	s.Table.ReportToAll(run, problems.Problems)
}

func lowerSidecar(spec *networking.Sidecar, problems *report.Report) *hosts.Sidecar {
	at := report.At("spec")
	sidecar := &hosts.Sidecar{Pool: ptr.Deref(lowerPool(spec.InboundConnectionPool, at.Child("inboundConnectionPool"), problems), hosts.Pool{})}
	if labels := spec.WorkloadSelector.GetLabels(); len(labels) > 0 {
		sidecar.Selector = labels
	}
	switch policy := spec.OutboundTrafficPolicy; {
	case problems.TakeLost(at, model.AnswersError, "outboundTrafficPolicy"):
		sidecar.RegistryOnly = new(true)
	case policy.GetEgressProxy() != nil:
		problems.Addf(at.Child("outboundTrafficPolicy.egressProxy"), model.Unsupported, model.AnswersError,
			"is not supported, so unknown destinations are refused; remove it to reach them directly")
		sidecar.RegistryOnly = new(true)
	case policy != nil:
		sidecar.RegistryOnly = new(policy.Mode != networking.OutboundTrafficPolicy_ALLOW_ANY)
	}
	sidecar.Egress = lowerEgresses(spec.Egress, problems)
	for i, written := range spec.Ingress {
		if inbound, ok := lowerIngress(written, sidecar, at.Child("ingress").Item(i), problems); ok {
			sidecar.Inbound = append(sidecar.Inbound, inbound)
		}
	}
	return sidecar
}

// lowerEgresses returns nil for every host. What cannot be read gives none.
func lowerEgresses(written []*networking.IstioEgressListener, problems *report.Report) []hosts.Egress {
	if len(written) == 0 && !problems.TakeLost(report.At("spec"), model.Dropped, "egress") {
		return nil
	}
	all := []hosts.Egress{}
	for i, listed := range written {
		at := report.At("spec.egress").Item(i)
		var v values
		egress := hosts.Egress{Address: v.address("bind", listed.Bind), Uncaptured: listed.CaptureMode == networking.CaptureMode_NONE}
		if listed.Port != nil {
			egress.Port = v.port("port.number", listed.Port.Number)
			v.Require(!strings.EqualFold(listed.Port.Protocol, "HTTP_PROXY"), "port.protocol", "HTTP_PROXY is not supported")
		}
		v.Require(!slices.ContainsFunc(all, func(earlier hosts.Egress) bool { return earlier.Port == egress.Port }), "port", "is that of an earlier entry")
		if problems.TakeUnread(at, model.Dropped) || problems.Invalid(at, model.Dropped, v.Err()) {
			continue
		}
		for i, host := range listed.Hosts {
			if selection, err := parseSelection(host); !problems.Invalid(at.Child("hosts").Item(i), model.Dropped, err) {
				egress.Hosts = append(egress.Hosts, selection)
			}
		}
		all = append(all, egress)
	}
	if len(all) == 1 && isEverything(all[0]) {
		return nil
	}
	return all
}

func isEverything(e hosts.Egress) bool {
	return e.Port == 0 && !e.Address.IsValid() && !e.Uncaptured &&
		slices.Contains(e.Hosts, hosts.Selection{Namespace: hosts.Any, Hostname: hosts.Any}) &&
		!slices.ContainsFunc(e.Hosts, func(s hosts.Selection) bool { return s.Exclude })
}

// parseSelection reads "NAMESPACE/HOST". A "~" before it excludes, and alone stands for "~*".
func parseSelection(written string) (hosts.Selection, error) {
	namespace, hostname, ok := strings.Cut(written, "/")
	selection := hosts.Selection{Hostname: strings.ToLower(hostname)}
	if selection.Namespace, selection.Exclude = strings.CutPrefix(namespace, "~"); namespace == "~" {
		selection.Namespace = hosts.Any
	}
	switch {
	case !ok || selection.Namespace != hosts.Any && selection.Namespace != hosts.Own && check.Label(selection.Namespace) != nil:
		return selection, fmt.Errorf("%.80q is not NAMESPACE/HOST, where the namespace may be * or .", written) //nolint:staticcheck // the dot is a value
	case hostname == hosts.Any:
		return selection, nil
	}
	return selection, check.HostPattern(hostname)
}

func lowerIngress(written *networking.IstioIngressListener, sidecar *hosts.Sidecar, at *report.Field, problems *report.Report) (_ hosts.Inbound, ok bool) {
	var v values
	inbound := hosts.Inbound{Address: v.address("bind", written.Bind), Uncaptured: written.CaptureMode == networking.CaptureMode_NONE}
	inbound.Port = v.port("port.number", written.Port.GetNumber())
	isRepeated := slices.ContainsFunc(sidecar.Inbound, func(earlier hosts.Inbound) bool { return earlier.Port == inbound.Port })
	v.Require(!isRepeated, "port.number", "is that of an earlier entry")
	v.Require(inbound.Port != model.InboundCapturePort && inbound.Port != model.OutboundCapturePort, "port.number", "is the proxy's own")
	if problems.Invalid(at, model.Dropped, v.Err()) {
		return inbound, false
	}
	protocols := [...]string{service.HTTP: "http", service.HTTP2: "http2", service.TLS: "tcp", service.TCP: "tcp", service.Datagrams: "tcp"}
	inbound.Protocol = protocols[service.ParseProtocol(written.Port.Protocol)]
	inbound.Pool = ptr.Deref(lowerPool(written.ConnectionPool, at.Child("connectionPool"), problems), sidecar.Pool)
	if written.DefaultEndpoint != "" {
		target, err := netip.ParseAddrPort(written.DefaultEndpoint)
		isLocal := target.Addr().IsLoopback() || target.Addr().IsUnspecified()
		v.Require(err == nil && target.Port() != 0 && isLocal, "defaultEndpoint", "must be a port on loopback or 0.0.0.0, such as 127.0.0.1:8080")
		if !target.Addr().IsUnspecified() || target.Port() != inbound.Port { // else it is where the traffic was bound for
			inbound.Target = target.Port()
		}
		if target.Addr().IsLoopback() {
			inbound.TargetAddress = target.Addr().WithZone("")
		}
	}
	if written.Tls != nil {
		problems.Addf(at.Child("tls"), model.Unsupported, model.Dropped, "is not supported, so the port does not serve; remove it to serve without")
	}
	inbound.Closed = problems.TakeUnread(at, model.Dropped) || problems.Invalid(at, model.Dropped, v.Err()) || written.Tls != nil
	return inbound, true
}
