package main

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/xdskit/xdskit/ads"
	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/controller"
	"github.com/xdskit/xdskit/manifest"
	"github.com/xdskit/xdskit/model"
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
	store := func(update manifest.Update) {
		started := time.Now()
		revision := translations.Store(update.Set)
		elapsed := time.Since(started)
		problems := slices.Concat(update.Problems, translations.Problems())
		j.monitor.stored(elapsed, len(problems), len(update.Errors))
		j.log.Info("loaded the manifests", "revision", revision, "objects", update.Set.Len(), "problems", len(problems))
		j.logProblems(problems)
		j.logErrors(update.Errors)
	}
	follow := func(ctx context.Context) error { return c.input.loader(cmd).Watch(ctx, paths, store) }
	return feed{translations, ads.New(translations, c.config), follow}, nil
}

func (c *serveCommand) openClusters(cmd *cobra.Command, args []string, options model.Options, j *journal) (feed, error) {
	servers, config, err := c.clusters.load(args)
	if err != nil {
		return feed{}, err
	}
	config.Options, config.Server, config.Logger = options, c.config, j.log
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
