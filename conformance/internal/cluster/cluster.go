// Package cluster runs a Kubernetes control plane with no nodes. Begin with Start.
package cluster

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"
	gatewayclient "sigs.k8s.io/gateway-api/pkg/client/clientset/versioned/typed/apis/v1"

	"github.com/xdskit/xdskit/conformance/internal/network"
)

const (
	etcdURL       = "http://127.0.0.1:2379"
	apiServerPort = "6443"
)

// A Cluster is a running control plane, with an administrator's clients.
type Cluster struct {
	Kubeconfig string // the path of a file
	Kubernetes kubernetes.Interface
	GatewayAPI gatewayclient.GatewayV1Interface

	dynamic dynamic.Interface
}

// Config says how to run a control plane.
type Config struct {
	// Binaries is the folder of etcd, kube-apiserver and kube-controller-manager.
	Binaries string
	// Dir is an existing folder for their data and keys.
	Dir string
	// Start starts one of them, and watches over it.
	Start func(*exec.Cmd) error
}

// Start returns once the API server is ready.
func Start(ctx context.Context, config Config) (*Cluster, error) {
	start := func(program string, args ...string) error {
		return config.Start(exec.Command(filepath.Join(config.Binaries, program), args...))
	}
	credentials, err := writeCredentials(config.Dir)
	if err != nil {
		return nil, err
	}
	err = start("etcd",
		"--data-dir="+filepath.Join(config.Dir, "etcd"),
		"--listen-client-urls="+etcdURL,
		"--advertise-client-urls="+etcdURL,
		"--listen-peer-urls=http://127.0.0.1:2380",
	)
	if err != nil {
		return nil, err
	}
	err = start("kube-apiserver",
		"--etcd-servers="+etcdURL,
		"--bind-address="+network.NodeIP,
		"--advertise-address="+network.NodeIP,
		"--secure-port="+apiServerPort,
		"--tls-cert-file="+credentials.certificate,
		"--tls-private-key-file="+credentials.key,
		"--token-auth-file="+credentials.tokens,
		"--authorization-mode=RBAC",
		"--service-account-issuer=https://kubernetes.default.svc",
		"--service-account-key-file="+credentials.key,
		"--service-account-signing-key-file="+credentials.key,
		"--service-cluster-ip-range="+network.ServiceRange,
		"--disable-admission-plugins=ServiceAccount",
		"--kubelet-preferred-address-types=InternalIP",
	)
	if err != nil {
		return nil, err
	}
	cluster, err := connect(credentials.kubeconfig)
	if err != nil {
		return nil, err
	}
	err = Await(ctx, "the API server", func(ctx context.Context) error {
		return cluster.Kubernetes.Discovery().RESTClient().Get().AbsPath("/readyz").Do(ctx).Error()
	})
	if err != nil {
		return nil, err
	}
	return cluster, start("kube-controller-manager",
		"--kubeconfig="+credentials.kubeconfig,
		"--controllers=deployment,replicaset,endpoint,endpointslice,namespace,garbagecollector",
		"--leader-elect=false",
		"--secure-port=0",
		"--kube-api-qps=200",
		"--kube-api-burst=400",
	)
}

func connect(kubeconfig string) (*Cluster, error) {
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	if err != nil {
		return nil, err
	}
	config.QPS = -1 // Dozens of Pods start at once.
	c := &Cluster{Kubeconfig: kubeconfig}
	if c.Kubernetes, err = kubernetes.NewForConfig(config); err != nil {
		return nil, err
	}
	if c.GatewayAPI, err = gatewayclient.NewForConfig(config); err != nil {
		return nil, err
	}
	if c.dynamic, err = dynamic.NewForConfig(config); err != nil {
		return nil, err
	}
	return c, nil
}

// Await calls check until it succeeds. After two minutes it gives up, with check's last error.
func Await(ctx context.Context, what string, check func(context.Context) error) error {
	var last error
	err := wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, 2*time.Minute, true, func(ctx context.Context) (bool, error) {
		last = check(ctx)
		return last == nil, nil
	})
	if err != nil {
		return fmt.Errorf("waiting for %s: %w: %w", what, err, last)
	}
	return nil
}
