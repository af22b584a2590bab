// Package kubelet stands in for a scheduler and a kubelet. It runs a Pod's one container as a local
// program in a sandbox, and does no more than the suites' Pods need. Begin with Kubelet.Run.
package kubelet

import (
	"context"
	"path/filepath"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/xdskit/xdskit/conformance/internal/follow"
	"github.com/xdskit/xdskit/conformance/internal/network"
)

const (
	nodeName = "conformance"
	port     = 10250
)

// A Kubelet is the cluster's only node.
type Kubelet struct {
	Client  corev1client.CoreV1Interface
	Network *network.Network
	// Programs is the folder of the programs that stand for images. Each has the last element
	// of its image's name, without the tag.
	Programs string
	// Logs is the folder for the Pods' logs.
	Logs string
}

// Run registers the node and runs every Pod, until ctx ends or it meets a Pod that it cannot run.
func (k *Kubelet) Run(ctx context.Context) error {
	if _, err := k.Client.Nodes().Create(ctx, node(), metav1.CreateOptions{}); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return k.serveLogs(ctx) })
	group.Go(func() error {
		return follow.Each(ctx, k.Client.RESTClient(), "pods", &corev1.Pod{},
			func(life context.Context, pod *corev1.Pod, _ <-chan *corev1.Pod) error {
				if err := k.runPod(life, pod); life.Err() == nil {
					return err
				}
				return k.finishDeletion(ctx, pod)
			})
	})
	return group.Wait()
}

func node() *corev1.Node {
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: nodeName},
		Status: corev1.NodeStatus{
			Conditions:      []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}},
			Addresses:       []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: network.NodeIP}},
			DaemonEndpoints: corev1.NodeDaemonEndpoints{KubeletEndpoint: corev1.DaemonEndpoint{Port: port}},
		},
	}
}

func (k *Kubelet) logFile(namespace, pod string) string {
	return filepath.Join(k.Logs, namespace+"."+pod+".log")
}
