package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/xdskit/xdskit/ads"
)

const defaultListen = "127.0.0.1:18000"

type serveCommand struct {
	input      inputFlags
	clusters   clusterFlags
	registries registryFlags
	access     accessFlags
	config     ads.Config
	listen     string
	metrics    string
	logLevel   string
	logFormat  string
}

func newServeCommand() *cobra.Command {
	c := &serveCommand{logLevel: "info", logFormat: "text"}
	cmd := &cobra.Command{
		Use:   "serve -f PATH... | --kubeconfig FILE... | --in-cluster",
		Short: "Serve manifests or clusters to running proxies, and follow their changes",
		Long: "Serve manifests or clusters to running proxies over ADS, and follow their changes. Responses hold\n" +
			"private keys, so an address other than loopback needs TLS and --client-identity, or --insecure.",
		Example: "  xdskit serve -f examples/quickstart\n" +
			"  xdskit serve --kubeconfig ~/.kube/config --controller-namespace xdskit-system\n" +
			"  xdskit serve -f deploy/ --listen :18000 --tls-cert tls.crt --tls-key tls.key --client-ca ca.crt \\\n" +
			"    --client-identity 'spiffe://cluster.local/ns/{namespace}/sa/{name}'",
		RunE: c.run,
	}
	c.input.register(cmd)
	c.clusters.register(cmd)
	c.registries.register(cmd)
	c.access.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&c.listen, "listen", defaultListen, "the `ADDR` on which to serve xDS")
	flags.StringVar(&c.metrics, "metrics-listen", "", "serve /metrics, /healthz and /readyz on this `ADDR`")
	flags.DurationVar(&c.config.RemovalGrace, "removal-grace", 5*time.Second, "how long a cluster stays once no route names it")
	registerChoice(cmd, &c.logLevel, "log-level", "", "the least `LEVEL` to log: debug, info, warn or error", "debug", "info", "warn", "error")
	registerChoice(cmd, &c.logFormat, "log-format", "", "the `FORMAT` of the log: text or json", "text", "json")
	return cmd
}

func (c *serveCommand) run(cmd *cobra.Command, args []string) error {
	options, err := c.input.options()
	if err != nil {
		return err
	}
	if c.config.RemovalGrace <= 0 {
		return errors.New("--removal-grace must be positive")
	}
	if err := c.registries.link(); err != nil {
		return err
	}
	if err := c.access.apply(&c.config); err != nil {
		return err
	}
	log, monitor := c.logger(cmd), newMonitor()
	c.config.Logger, c.config.Callbacks = log, monitor.callbacks()
	open := c.openFiles
	if c.clusters.given() {
		open = c.openClusters
	}
	source, err := open(cmd, args, options, &journal{log: log, monitor: monitor})
	if err != nil {
		return err
	}
	monitor.count(source.cache)
	xdsListener, monitorListener, err := c.openListeners()
	if err != nil {
		return err
	}

	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	group, ctx := errgroup.WithContext(ctx)
	log.Info("serving xDS", "address", xdsListener.Addr().String())
	group.Go(func() error { return source.server.Serve(ctx, xdsListener) })
	if monitorListener != nil {
		log.Info("serving metrics and health", "address", monitorListener.Addr().String())
		group.Go(func() error { return monitor.serve(ctx, monitorListener) })
	}
	group.Go(func() error { return source.follow(ctx) })
	if err := group.Wait(); err != nil {
		return err
	}
	log.Info("stopped")
	return nil
}

func (c *serveCommand) logger(cmd *cobra.Command) *slog.Logger {
	var level slog.Level
	_ = level.UnmarshalText([]byte(c.logLevel)) // the flag takes only its names
	options := &slog.HandlerOptions{Level: level}
	if c.logFormat == "json" {
		return slog.New(slog.NewJSONHandler(cmd.ErrOrStderr(), options))
	}
	return slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), options))
}

// openListeners returns a nil one for monitoring if that is not asked for.
func (c *serveCommand) openListeners() (xds, monitoring net.Listener, err error) {
	address, err := net.ResolveTCPAddr("tcp", c.listen)
	if err != nil {
		return nil, nil, fmt.Errorf("--listen: %w", err)
	}
	if err := c.config.CheckAddress(address); err != nil {
		return nil, nil, fmt.Errorf("--listen %w; give --tls-cert, --tls-key, --client-ca and --client-identity, or else --insecure", err)
	}
	if xds, err = net.ListenTCP("tcp", address); err != nil {
		return nil, nil, fmt.Errorf("--listen: %w", err)
	}
	if c.metrics == "" {
		return xds, nil, nil
	}
	if monitoring, err = net.Listen("tcp", c.metrics); err != nil {
		return nil, nil, errors.Join(fmt.Errorf("--metrics-listen: %w", err), xds.Close())
	}
	return xds, monitoring, nil
}
