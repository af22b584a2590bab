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

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/xdskit/xdskit/ads"
	"github.com/xdskit/xdskit/cache"
)

const defaultListen = "127.0.0.1:18000"

type serveCommand struct {
	input    inputFlags
	access   accessFlags
	config   ads.Config
	listen   string
	metrics  string
	logLevel slog.Level
	logJSON  bool
}

func newServeCommand() *cobra.Command {
	c := &serveCommand{}
	cmd := &cobra.Command{
		Use:   "serve -f PATH... [--listen ADDR]",
		Short: "Serve manifests to running proxies, and follow their changes",
		Long: "Serve manifests to running proxies over ADS, and follow their changes. Responses hold private\n" +
			"keys, so an address other than loopback needs TLS and --client-identity, or --insecure.",
		Example: "  xdskit serve -f examples/quickstart\n" +
			"  xdskit serve -f deploy/ --listen :18000 --tls-cert tls.crt --tls-key tls.key --client-ca ca.crt \\\n" +
			"    --client-identity 'spiffe://cluster.local/ns/{namespace}/sa/{name}'",
		RunE: c.run,
	}
	c.input.register(cmd)
	c.access.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&c.listen, "listen", defaultListen, "the `ADDR` on which to serve xDS")
	flags.StringVar(&c.metrics, "metrics", "", "serve /metrics, /healthz and /readyz on this `ADDR`")
	flags.DurationVar(&c.config.RemovalGrace, "removal-grace", 0, "how long a cluster stays once no route names it (default 5s)")
	flags.TextVar(&c.logLevel, "log-level", slog.LevelInfo, "the least `LEVEL` to log: debug, info, warn or error")
	flags.BoolVar(&c.logJSON, "log-json", false, "log JSON in place of text")
	return cmd
}

func (c *serveCommand) run(cmd *cobra.Command, args []string) error {
	paths, err := c.input.allPaths(args)
	if err != nil {
		return err
	}
	options, err := c.input.options()
	if err != nil {
		return err
	}
	if c.config.RemovalGrace < 0 {
		return errors.New("--removal-grace must not be negative")
	}
	if err := c.access.apply(&c.config); err != nil {
		return err
	}
	translations, err := cache.New(options)
	if err != nil {
		return err
	}
	log, monitor := c.logger(cmd), newMonitor(translations)
	c.config.Logger, c.config.Callbacks = log, monitor.callbacks()
	xdsListener, monitorListener, err := c.openListeners()
	if err != nil {
		return err
	}

	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	group, ctx := errgroup.WithContext(ctx)
	log.Info("serving xDS", "address", xdsListener.Addr().String())
	group.Go(func() error { return ads.New(translations, c.config).Serve(ctx, xdsListener) })
	if monitorListener != nil {
		log.Info("serving metrics and health", "address", monitorListener.Addr().String())
		group.Go(func() error { return monitor.serve(ctx, monitorListener) })
	}
	feed := &fileFeed{cache: translations, log: log, monitor: monitor}
	group.Go(func() error { return c.input.loader(cmd).Watch(ctx, paths, feed.store) })
	if err := group.Wait(); err != nil {
		return err
	}
	log.Info("stopped")
	return nil
}

func (c *serveCommand) logger(cmd *cobra.Command) *slog.Logger {
	options := &slog.HandlerOptions{Level: c.logLevel}
	if c.logJSON {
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
		return nil, nil, errors.Join(fmt.Errorf("--metrics: %w", err), xds.Close())
	}
	return xds, monitoring, nil
}
