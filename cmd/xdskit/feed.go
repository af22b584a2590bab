package main

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/xdskit/xdskit/ads"
	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/controller"
	"github.com/xdskit/xdskit/manifest"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/registry"
)

// A feed is a server, and what keeps its cache current until a context ends.
type feed struct {
	cache  *cache.Cache
	server *ads.Server
	follow func(context.Context) error
}

func (c *serveCommand) openFiles(cmd *cobra.Command, args []string, options model.Options, j *journal) (feed, error) {
	paths, err := c.input.allPaths(args)
	if err != nil {
		return feed{}, errors.New("name the manifests with -f PATH, or a cluster with --kubeconfig FILE or --in-cluster")
	}
	translations, err := cache.New(options)
	if err != nil {
		return feed{}, err
	}
	follower := registry.NewFollower(c.registries.config, options)
	var loaded atomic.Pointer[manifest.Update]
	var announced *manifest.Update
	store := func(update registry.Update) {
		files := loaded.Load()
		if files.Set != update.Input { // the next update is on its way
			return
		}
		started := time.Now()
		revision := translations.Store(update.Set)
		elapsed := time.Since(started)
		problems := slices.Concat(files.Problems, translations.Problems(), update.Problems)
		j.monitor.stored(elapsed, len(problems), len(files.Errors))
		level, message := slog.LevelDebug, "a registry has changed"
		if files != announced {
			level, message, announced = slog.LevelInfo, "loaded the manifests", files
		}
		j.log.Log(cmd.Context(), level, message, "revision", revision, "objects", update.Set.Len(), "problems", len(problems))
		j.logProblems(problems)
		j.logErrors(files.Errors)
	}
	follow := func(ctx context.Context) error {
		group, ctx := errgroup.WithContext(ctx)
		group.Go(func() error { return follower.Run(ctx, store) })
		group.Go(func() error {
			return c.input.loader(cmd).Watch(ctx, paths, func(files manifest.Update) {
				loaded.Store(&files)
				follower.Follow(files.Set)
			})
		})
		return group.Wait()
	}
	return feed{translations, ads.New(translations, c.config), follow}, nil
}

func (c *serveCommand) openClusters(cmd *cobra.Command, args []string, options model.Options, j *journal) (feed, error) {
	servers, config, err := c.clusters.load(args)
	if err != nil {
		return feed{}, err
	}
	config.Options, config.Registries, config.Server, config.Logger = options, c.registries.config, c.config, j.log
	level := slog.LevelInfo
	config.Stored = func(update controller.Update) {
		j.monitor.stored(update.Elapsed, len(update.Problems), 0)
		j.log.Log(cmd.Context(), level, "loaded the clusters", "revision", update.Revision, "objects", update.Set.Len(), "problems", len(update.Problems))
		j.logProblems(update.Problems)
		level = slog.LevelDebug // a cluster changes all the time
	}
	replica, err := controller.New(config)
	if err != nil {
		return feed{}, err
	}
	for _, s := range servers {
		if err := replica.AddCluster(s.id, s.config); err != nil {
			return feed{}, err
		}
	}
	return feed{replica.Cache(), replica.Server(), replica.Run}, nil
}
