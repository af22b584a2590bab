package gatewayapi

import (
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

// A grantKey is one permission. Its target has no name if it is for all of a kind.
type grantKey struct {
	from          schema.GroupKind
	fromNamespace string
	to            model.Key
}

func (s *Source) addGrant(run *memo.Run, grant input.Object[gatewayv1.ReferenceGrant]) {
	// A mistyped "name" would open every object of its kind.
	problems := report.Report{Object: grant.Key, Unread: grant.Unread}
	incomplete := problems.TakeUnread(report.At("spec"), model.Dropped)
	problems.TakeUnread(nil, model.Ignored)
	s.Table.ReportToAll(run, problems.Problems)
	if incomplete {
		return
	}
	for _, from := range grant.Value.Spec.From {
		fromKind := schema.GroupKind{Group: string(from.Group), Kind: string(from.Kind)}
		for _, to := range grant.Value.Spec.To {
			target := model.Key{
				ClusterID: grant.Key.ClusterID,
				Group:     string(to.Group),
				Kind:      string(to.Kind),
				Namespace: grant.Key.Namespace,
				Name:      string(ptr.Deref(to.Name, "")),
			}
			if to.Name == nil || target.Name != "" {
				s.grants.Emit(run, grantKey{fromKind, string(from.Namespace), target}, struct{}{})
			}
		}
	}
}

// checkGrant returns nil if from may refer to the object to.
func (s *Source) checkGrant(run *memo.Run, from, to model.Key) *report.Refusal {
	if from.Namespace == to.Namespace {
		return nil
	}
	for _, target := range [...]model.Key{to, to.Sibling(to.GroupKind(), to.Namespace, "")} {
		if s.grants.Count(run, grantKey{from.GroupKind(), from.Namespace, target}) > 0 {
			return nil
		}
	}
	return report.Refuse(model.RefNotPermitted,
		"%s is in another namespace; add a ReferenceGrant there for kind %s from namespace %s", to, from.Kind, from.Namespace)
}
