package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/xdskit/xdskit/conformance/internal/cluster"
	"github.com/xdskit/xdskit/conformance/internal/deployer"
	"github.com/xdskit/xdskit/conformance/internal/kubelet"
	"github.com/xdskit/xdskit/conformance/internal/network"
	"github.com/xdskit/xdskit/conformance/internal/process"
)

const (
	// scratch gets a private tmpfs. `ip netns` keeps its files there too.
	scratch             = "/run"
	controllerNamespace = "xdskit-system"
	xdsAddress          = network.NodeIP + ":18000"
)

// A harness is all that a suite runs against.
type harness struct {
	config
	cluster  *cluster.Cluster
	deployer *deployer.Deployer
	// abort ends the run, when a part that should outlast the suite does not.
	abort context.CancelCauseFunc
}

func run(ctx context.Context, c config) error {
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	h := &harness{config: c, abort: abort}
	err := h.setUp(ctx)
	if err == nil {
		err = h.runSuite(ctx)
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

func (h *harness) setUp(ctx context.Context) error {
	if err := syscall.Mount("tmpfs", scratch, "tmpfs", 0, ""); err != nil {
		return fmt.Errorf("mounting %s: %w", scratch, err)
	}
	pods, err := network.New(filepath.Join(scratch, "sandboxes"))
	if err != nil {
		return err
	}

	slog.Info("starting Kubernetes")
	h.cluster, err = cluster.Start(ctx, cluster.Config{Binaries: h.kubeBin, Dir: scratch, Start: h.startServer})
	if err != nil {
		return err
	}
	if err := h.cluster.InstallCRDs(ctx, filepath.Join(h.module, h.suite.crds)); err != nil {
		return err
	}
	node := &kubelet.Kubelet{
		Client:   h.cluster.Kubernetes.CoreV1(),
		Network:  pods,
		Programs: filepath.Join(h.bin, "images"),
		Logs:     filepath.Join(h.logs, "pods"),
	}
	h.supervise("the kubelet", func() error { return node.Run(ctx) })

	slog.Info("starting xdskit")
	h.deployer = &deployer.Deployer{
		Cluster: h.cluster,
		Network: pods,
		Xdskit:  filepath.Join(h.bin, "xdskit"),
		Envoy:   h.envoy,
		Server:  xdsAddress,
		Logs:    filepath.Join(h.logs, "envoy"),
	}
	if err := h.startXdskit(ctx); err != nil {
		return err
	}
	return h.suite.prepare(ctx, h)
}

func (h *harness) startXdskit(ctx context.Context) error {
	if err := h.cluster.CreateNamespace(ctx, controllerNamespace); err != nil {
		return err
	}
	args := []string{
		"serve", "--kubeconfig", h.cluster.Kubeconfig, "--controller-namespace", controllerNamespace,
		"--listen", xdsAddress, "--insecure", "--log-level", "debug",
	}
	if h.suite.options != "" {
		options := filepath.Join(scratch, "options.yaml")
		if err := os.WriteFile(options, []byte(h.suite.options), 0o644); err != nil {
			return err
		}
		args = append(args, "--config", options)
	}
	return h.startServer(exec.Command(h.deployer.Xdskit, args...))
}

func (h *harness) startServer(cmd *exec.Cmd) error {
	name := filepath.Base(cmd.Path)
	server, err := process.Start(cmd, filepath.Join(h.logs, name+".log"))
	if err != nil {
		return err
	}
	h.supervise(name, server.Err)
	return nil
}

// supervise calls run in the background, and aborts if that fails.
func (h *harness) supervise(name string, run func() error) {
	go func() {
		if err := run(); err != nil {
			h.abort(fmt.Errorf("%s: %w", name, err))
		}
	}()
}
