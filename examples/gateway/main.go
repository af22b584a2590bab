// Command gateway is a Gateway API control plane with two kinds of its own. It serves
// a folder of manifests to Envoy, and follows edits.
package main

import (
	"context"
	"flag"
	"log"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"golang.org/x/sync/errgroup"

	"github.com/xdskit/xdskit/ads"
	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/manifest"
	"github.com/xdskit/xdskit/model"
)

func main() {
	dir := flag.String("f", "manifests", "the folder of manifests")
	address := flag.String("listen", "127.0.0.1:18000", "the address on which to serve xDS")
	flag.Parse()

	listener, err := net.Listen("tcp", *address)
	if err != nil {
		log.Fatal(err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := serve(ctx, listener, *dir, gatewayOptions()); err != nil {
		log.Fatal(err)
	}
}

func gatewayOptions() model.Options {
	return model.Options{
		Listeners: model.ListenerOptions{Address: netip.MustParseAddr("127.0.0.1")},
		Hooks: model.Hooks{
			Kinds: []model.CustomKind{
				{GroupKind: rateLimitPolicyKind},
				{GroupKind: staticBackendKind, Lower: lowerStaticBackend, Backend: resolveStaticBackend},
			},
			HTTPFilters: []model.HTTPFilter{
				{Name: rateLimitFilter, Position: model.PositionLimit, Config: rateLimitFilterConfig},
			},
			EditRoute: applyRateLimit,
		},
	}
}

func serve(ctx context.Context, listener net.Listener, dir string, options model.Options) error {
	translations, err := cache.New(options)
	if err != nil {
		return err
	}
	store := func(update manifest.Update) {
		slog.Info("loaded the manifests", "revision", translations.Store(update.Set))
		for _, err := range update.Errors {
			slog.Error("keeping the last good content of a file", "error", err)
		}
		for _, problem := range slices.Concat(update.Problems, translations.Problems()) {
			slog.Warn(problem.String())
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return new(manifest.Loader).Watch(ctx, []string{dir}, store) })
	group.Go(func() error { return ads.New(translations, ads.Config{}).Serve(ctx, listener) })
	return group.Wait()
}
