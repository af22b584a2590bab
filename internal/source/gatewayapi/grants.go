package gatewayapi

import (
	"cmp"
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/model"
)

// A grantScope is who refers, and into which namespace.
type grantScope struct {
	from                       schema.GroupKind
	fromNamespace, toNamespace string
}

type grantTarget struct {
	group, kind string
	// name is nil for every object of the kind.
	name *gatewayv1.ObjectName
}

// compareGrantTargets need not be total: checkGrant does not depend on the order.
func compareGrantTargets(a, b grantTarget) int { return cmp.Compare(a.kind, b.kind) }

func (s *Source) addGrant(run *memo.Run, grant input.Object[gatewayv1.ReferenceGrant]) {
	// A mistyped "name" would open every object of its kind.
	problems := report.Report{Object: grant.Key, Unread: grant.Unread}
	incomplete := problems.TakeUnread(report.At("spec"), model.Dropped)
	problems.TakeUnread(nil, model.Ignored)
	s.table.ReportToAll(run, problems.Problems)
	if incomplete {
		return
	}
	for _, from := range grant.Value.Spec.From {
		scope := grantScope{schema.GroupKind{Group: string(from.Group), Kind: string(from.Kind)}, string(from.Namespace), grant.Key.Namespace}
		for _, to := range grant.Value.Spec.To {
			s.grants.Emit(run, scope, grantTarget{string(to.Group), string(to.Kind), to.Name})
		}
	}
}

// checkGrant returns nil if from may refer to the object to.
func (s *Source) checkGrant(run *memo.Run, from, to model.Key) *service.Refusal {
	if from.Namespace == to.Namespace {
		return nil
	}
	name := gatewayv1.ObjectName(to.Name)
	for _, entry := range s.grants.All(run, grantScope{from.GroupKind(), from.Namespace, to.Namespace}) {
		if target := entry.Value; target.group == to.Group && target.kind == to.Kind && ptr.Deref(target.name, name) == name {
			return nil
		}
	}
	return &service.Refusal{Reason: model.RefNotPermitted, Message: fmt.Sprintf(
		"%s is in another namespace; add a ReferenceGrant there for kind %s from namespace %s", to, from.Kind, from.Namespace)}
}
