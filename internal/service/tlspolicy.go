package service

import (
	"cmp"
	"strings"

	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/model"
)

// A tlsTarget is a service port that must be reached over TLS. Until that is
// carried out, sending it plain text would lower its security in silence.
type tlsTarget struct {
	policy model.Key
	host   string
	// portName is empty for every port.
	portName string
}

func compareTLSTargets(a, b tlsTarget) int {
	return cmp.Or(a.policy.Compare(b.policy), cmp.Compare(a.host, b.host), cmp.Compare(a.portName, b.portName))
}

func parentDomain(host string) string {
	_, parent, _ := strings.Cut(host, ".")
	return parent
}

func (r *Resolver) addTLSPolicy(run *memo.Run, policy input.Object[gatewayv1.BackendTLSPolicy]) {
	for _, ref := range policy.Value.Spec.TargetRefs {
		if ref.Group == "" && string(ref.Kind) == kind.Service.Kind {
			host := r.Host(policy.Key.Namespace, string(ref.Name))
			r.tlsTargets.Emit(run, parentDomain(host), tlsTarget{policy.Key, host, string(ptr.Deref(ref.SectionName, ""))})
		}
	}
}

func (r *Resolver) checkTLS(run *memo.Run, host, portName string) *Refusal {
	for _, entry := range r.tlsTargets.All(run, parentDomain(host)) {
		if target := entry.Value; target.host == host && (target.portName == "" || target.portName == portName) {
			return refuse(model.UnsupportedProtocol, "%s asks for TLS to this backend, which is not supported; remove it to send plain text", target.policy)
		}
	}
	return nil
}
