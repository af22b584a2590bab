package kubelet

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"net/netip"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/xdskit/xdskit/conformance/internal/cluster"
	"github.com/xdskit/xdskit/conformance/internal/network"
)

// terminationGrace lets a backend finish its requests.
const terminationGrace = 5 * time.Second

// runPod runs a Pod until ctx ends. A program that ends before then is an error.
func (k *Kubelet) runPod(ctx context.Context, pod *corev1.Pod) (err error) {
	if len(pod.Spec.Containers) != 1 || len(pod.Spec.InitContainers) != 0 {
		return errors.New("only Pods with one container are supported")
	}
	binding := &corev1.Binding{
		ObjectMeta: metav1.ObjectMeta{Name: pod.Name, UID: pod.UID},
		Target:     corev1.ObjectReference{Kind: "Node", Name: nodeName},
	}
	if err := k.Client.Pods(pod.Namespace).Bind(ctx, binding, metav1.CreateOptions{}); err != nil {
		return unlessGone(err)
	}

	sandbox, err := k.Network.NewSandbox()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, sandbox.Close()) }()
	container, err := k.startContainer(ctx, pod, sandbox)
	if err != nil {
		return err
	}
	defer container.Stop(terminationGrace)

	if err := awaitPorts(ctx, sandbox.Address, pod.Spec.Containers[0].Ports); err != nil {
		return err
	}
	if err := k.markReady(ctx, pod, sandbox.Address); err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		return nil
	case <-container.Exited():
		return container.Err()
	}
}

// awaitPorts takes the place of a readiness probe: the suites' backends are ready once they listen.
func awaitPorts(ctx context.Context, address netip.Addr, ports []corev1.ContainerPort) error {
	for _, port := range ports {
		if port.Protocol != corev1.ProtocolTCP {
			continue
		}
		target := netip.AddrPortFrom(address, uint16(port.ContainerPort)).String()
		err := cluster.Await(ctx, target, func(ctx context.Context) error {
			conn, err := new(net.Dialer).DialContext(ctx, "tcp", target)
			if err != nil {
				return err
			}
			return conn.Close()
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (k *Kubelet) markReady(ctx context.Context, pod *corev1.Pod, address netip.Addr) error {
	now := metav1.Now()
	container := pod.Spec.Containers[0]
	patch, err := json.Marshal(map[string]corev1.PodStatus{"status": {
		Phase:      corev1.PodRunning,
		Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue, LastTransitionTime: now}},
		HostIP:     network.NodeIP,
		PodIP:      address.String(),
		PodIPs:     []corev1.PodIP{{IP: address.String()}},
		ContainerStatuses: []corev1.ContainerStatus{{
			Name:  container.Name,
			Image: container.Image,
			Ready: true,
			State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: now}},
		}},
	}})
	if err != nil {
		return err
	}
	_, err = k.Client.Pods(pod.Namespace).Patch(ctx, pod.Name, types.StrategicMergePatchType, patch, metav1.PatchOptions{}, "status")
	return unlessGone(err)
}

// finishDeletion removes a Pod whose program has ended. The API server leaves that to the kubelet.
func (k *Kubelet) finishDeletion(ctx context.Context, pod *corev1.Pod) error {
	err := k.Client.Pods(pod.Namespace).Delete(ctx, pod.Name, metav1.DeleteOptions{
		GracePeriodSeconds: new(int64(0)),
		Preconditions:      metav1.NewUIDPreconditions(string(pod.UID)),
	})
	return unlessGone(err)
}

// unlessGone drops the errors that say that a Pod was deleted or replaced meanwhile.
func unlessGone(err error) error {
	if apierrors.IsNotFound(err) || apierrors.IsConflict(err) {
		return nil
	}
	return err
}
