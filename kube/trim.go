package kube

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/model"
)

// narrowed has the server leave out the objects that no translation reads.
func narrowed(k schema.GroupKind, options metav1.ListOptions) metav1.ListOptions {
	switch k {
	case kind.Secret:
		options.FieldSelector = "type!=helm.sh/release.v1,type!=" + string(corev1.SecretTypeServiceAccountToken) +
			",type!=" + string(corev1.SecretTypeBootstrapToken)
	case kind.Endpoints: // that controller's are copies of EndpointSlices
		options.LabelSelector = "endpoints.kubernetes.io/managed-by!=endpoint-controller"
	}
	return options
}

// trim returns what is worth keeping of an object, which it may modify. Pods and Nodes lose
// their resourceVersion too, so that most of their updates are no change at all.
func trim(object *unstructured.Unstructured) (model.Object, error) {
	switch object.GroupVersionKind().GroupKind() {
	case kind.Node:
		return &corev1.Node{ObjectMeta: identity(object)}, nil
	case kind.Pod:
		var pod corev1.Pod
		err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &pod)
		return trimPod(&pod), err
	}
	object.SetManagedFields(nil)
	unstructured.RemoveNestedField(object.Object, "metadata", "annotations", corev1.LastAppliedConfigAnnotation)
	return object, nil
}

func identity(object metav1.Object) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace: object.GetNamespace(), Name: object.GetName(), UID: object.GetUID(), Labels: object.GetLabels(),
		CreationTimestamp: object.GetCreationTimestamp(), DeletionTimestamp: object.GetDeletionTimestamp(),
	}
}

func trimPod(pod *corev1.Pod) *corev1.Pod {
	kept := &corev1.Pod{
		ObjectMeta: identity(pod),
		Spec:       corev1.PodSpec{NodeName: pod.Spec.NodeName, ServiceAccountName: pod.Spec.ServiceAccountName},
		Status:     corev1.PodStatus{Phase: pod.Status.Phase, PodIP: pod.Status.PodIP, PodIPs: pod.Status.PodIPs},
	}
	kept.Spec.Containers, kept.Spec.InitContainers = withNamedPorts(pod.Spec.Containers), withNamedPorts(pod.Spec.InitContainers)
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodReady {
			kept.Status.Conditions = []corev1.PodCondition{{Type: condition.Type, Status: condition.Status}}
		}
	}
	return kept
}

func withNamedPorts(containers []corev1.Container) (kept []corev1.Container) {
	for _, container := range containers {
		if named := slices.DeleteFunc(container.Ports, func(p corev1.ContainerPort) bool { return p.Name == "" }); len(named) > 0 {
			kept = append(kept, corev1.Container{Name: container.Name, Ports: named, RestartPolicy: container.RestartPolicy})
		}
	}
	return kept
}
