package gatewayapi

import (
	"maps"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/model"
)

// A namespaceRule says from where routes or ListenerSets may attach.
type namespaceRule struct {
	from     gatewayv1.FromNamespaces
	selector labels.Selector
}

// lowerNamespaces returns a rule that admits none along with any error.
func lowerNamespaces(from gatewayv1.FromNamespaces, selector *metav1.LabelSelector) (namespaceRule, error) {
	switch from {
	case gatewayv1.NamespacesFromSame, gatewayv1.NamespacesFromAll:
		return namespaceRule{from: from}, nil
	case gatewayv1.NamespacesFromSelector:
		lowered, err := metav1.LabelSelectorAsSelector(selector)
		if selector == nil || err != nil {
			// The library's own error depends on the order of a map.
			return namespaceRule{}, check.Faults{{Field: "selector", Message: "must be a valid label selector"}}
		}
		return namespaceRule{from, lowered}, nil
	}
	return namespaceRule{}, check.Faults{{Field: "from", Message: "must be Same, All or Selector"}}
}

// admits reports whether an object may attach to one in the namespace home.
func (s *Source) admits(run *memo.Run, rule namespaceRule, home string, object model.Key) bool {
	switch rule.from {
	case gatewayv1.NamespacesFromAll:
		return true
	case gatewayv1.NamespacesFromSame:
		return home == object.Namespace
	case gatewayv1.NamespacesFromSelector:
		set := labels.Set{}
		if namespace := input.Get[corev1.Namespace](s.Feed, run, object.Sibling(kind.Namespace, "", object.Namespace)); namespace.Value != nil {
			maps.Copy(set, namespace.Value.Labels)
		}
		set[corev1.LabelMetadataName] = object.Namespace // an API server always adds it
		return rule.selector.Matches(set)
	}
	return false
}
