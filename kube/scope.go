package kube

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// scope is the namespaces whose objects are published. The zero value is all.
type scope struct {
	listed   []string
	selector labels.Selector
}

func newScope(config Config) scope {
	if len(config.Namespaces) == 0 && config.NamespaceSelector == nil {
		return scope{}
	}
	listed := append(slices.Clone(config.Namespaces), config.ControllerNamespace)
	slices.Sort(listed)
	listed = slices.DeleteFunc(slices.Compact(listed), func(name string) bool { return name == "" })
	return scope{listed, config.NamespaceSelector}
}

func (s scope) isEverything() bool { return s.listed == nil && s.selector == nil }

// includes is given the Namespace of that name, or nil if there is none.
func (s scope) includes(name string, namespace metav1.Object) bool {
	return s.isEverything() || slices.Contains(s.listed, name) ||
		s.selector != nil && namespace != nil && s.selector.Matches(labels.Set(namespace.GetLabels()))
}

// watched returns where to open watches. A selector may match thousands of namespaces, so
// it filters one watch of them all; a namespace then also enters the scope in one step.
func (s scope) watched() []string {
	if s.isEverything() || s.selector != nil {
		return []string{metav1.NamespaceAll}
	}
	return s.listed
}
