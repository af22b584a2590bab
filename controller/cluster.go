package controller

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"sync"

	"k8s.io/client-go/rest"

	"github.com/xdskit/xdskit/internal/replica"
)

// A cluster is this replica's part in writing to one API server.
type cluster struct {
	writer *replica.StatusWriter
	roster *replica.Roster
	// stop is nil until the reconciler, which alone uses it, has started the cluster.
	stop context.CancelFunc
}

// AddCluster has a cluster served and its statuses written, before or during [Controller.Run].
// The id is as for [github.com/xdskit/xdskit/kube.Watcher.AddCluster], and must be the same on every replica. Statuses are
// written with 100 requests a second at most, unless server sets QPS.
//
// The error is about the arguments or [Config.LeaseDuration]: the cluster is not contacted yet.
func (c *Controller) AddCluster(id string, server *rest.Config) error {
	if server == nil {
		return fmt.Errorf("cluster %q: the client configuration is nil", id)
	}
	config := replica.Config{
		Cluster: id, Namespace: c.config.ControllerNamespace, ControllerName: c.config.Options.ControllerName,
		LeaseDuration: c.config.LeaseDuration, Logger: c.config.Logger,
	}
	writer, err := replica.NewStatusWriter(server, config)
	if err != nil {
		return fmt.Errorf("cluster %q: %w", id, err)
	}
	roster, err := replica.NewRoster(server, config, c.wake)
	if err != nil {
		return fmt.Errorf("cluster %q: %w", id, err)
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if err := c.watcher.AddCluster(id, server); err != nil {
		return err
	}
	c.clusters[id] = &cluster{writer: writer, roster: roster}
	c.wake()
	return nil
}

// RemoveCluster stops serving a cluster's objects, if it was added. Their statuses stay as they are.
func (c *Controller) RemoveCluster(id string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	delete(c.clusters, id)
	c.watcher.RemoveCluster(id)
	c.wake()
}

func (c *Controller) currentClusters() map[string]*cluster {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return maps.Clone(c.clusters)
}

func (k *cluster) start(ctx context.Context, running *sync.WaitGroup, logger *slog.Logger) {
	ctx, k.stop = context.WithCancel(ctx)
	running.Go(func() { k.roster.Run(ctx) })
	running.Go(func() {
		if err := k.writer.Run(ctx); err != nil {
			logger.Error("this replica cannot write statuses", "error", err)
		}
	})
}
