// Package policy reads what an object of any kind attaches to.
package policy

import (
	"cmp"
	"encoding/json"
	"errors"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/model"
)

// attachable has the fields by which routes and policies attach.
type attachable struct {
	Spec struct {
		ParentRef       *reference  `json:"parentRef"`
		ParentRefs      []reference `json:"parentRefs"`
		TargetRef       *reference  `json:"targetRef"`
		TargetRefs      []reference `json:"targetRefs"`
		TargetSelectors []reference `json:"targetSelectors"`
	} `json:"spec"`
}

type reference struct {
	Group       *string `json:"group"`
	Kind        string  `json:"kind"`
	Namespace   string  `json:"namespace"`
	Name        string  `json:"name"`
	SectionName string  `json:"sectionName"`
}

// Target is an object, or a part of one. It has no name if it is picked by labels.
type Target struct {
	model.Key
	Section string
}

// Targets returns what a route or a policy names as its parents or targets. The error
// says that some have the wrong form; the others are returned all the same.
func Targets(key model.Key, object model.Object) (targets []Target, err error) {
	var fields attachable
	encoded, err := json.Marshal(object)
	if err == nil && json.Unmarshal(encoded, &fields) != nil {
		err = errors.New("a reference cannot be read; targetRef is one reference, and targetRefs a list of them")
	}
	add := func(one *reference, several []reference, defaultKind schema.GroupKind) {
		if one != nil {
			several = append(several, *one)
		}
		for _, ref := range several {
			groupKind := schema.GroupKind{Group: ptr.Deref(ref.Group, defaultKind.Group), Kind: cmp.Or(ref.Kind, defaultKind.Kind)}
			target := Target{key.Sibling(groupKind, cmp.Or(ref.Namespace, key.Namespace), ref.Name), ref.SectionName}
			if kind.IsClusterScoped(groupKind) {
				target.Namespace = ""
			}
			targets = append(targets, target)
		}
	}
	add(fields.Spec.ParentRef, fields.Spec.ParentRefs, kind.Gateway)
	add(fields.Spec.TargetRef, fields.Spec.TargetRefs, schema.GroupKind{})
	add(nil, fields.Spec.TargetSelectors, kind.Gateway)
	return targets, err
}
