// Package policy reads what an object of any kind attaches to.
package policy

import (
	"cmp"
	"encoding/json"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/model"
)

// attachable has the fields by which the Gateway API attaches routes and policies.
type attachable struct {
	Spec struct {
		ParentRef  *reference  `json:"parentRef"`
		ParentRefs []reference `json:"parentRefs"`
		TargetRef  *reference  `json:"targetRef"`
		TargetRefs []reference `json:"targetRefs"`
	} `json:"spec"`
}

type reference struct {
	Group     *string `json:"group"`
	Kind      string  `json:"kind"`
	Namespace string  `json:"namespace"`
	Name      string  `json:"name"`
}

// Targets returns the objects that a route or a policy names as its parents or targets.
func Targets(key model.Key, object model.Object) []model.Key {
	var fields attachable
	if encoded, err := json.Marshal(object); err == nil {
		_ = json.Unmarshal(encoded, &fields) // fields of another shape are no references
	}
	var targets []model.Key
	add := func(one *reference, several []reference, defaultKind schema.GroupKind) {
		if one != nil {
			several = append(several, *one)
		}
		for _, ref := range several {
			groupKind := schema.GroupKind{Group: ptr.Deref(ref.Group, defaultKind.Group), Kind: cmp.Or(ref.Kind, defaultKind.Kind)}
			if kind.IsClusterScoped(groupKind) {
				targets = append(targets, model.NewKey(groupKind, "", ref.Name))
			} else {
				targets = append(targets, model.NewKey(groupKind, cmp.Or(ref.Namespace, key.Namespace), ref.Name))
			}
		}
	}
	add(fields.Spec.ParentRef, fields.Spec.ParentRefs, kind.Gateway)
	add(fields.Spec.TargetRef, fields.Spec.TargetRefs, schema.GroupKind{})
	return targets
}
