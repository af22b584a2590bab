// Package controller serves the objects of Kubernetes clusters to proxies, and writes their
// statuses back. It joins a cache, an xDS server and package kube. Start with [New].
//
// Every replica serves. The leader in each cluster writes that cluster's statuses, by what the
// proxies of all replicas have acknowledged.
package controller

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/xdskit/xdskit/ads"
	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/kube"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/registry"
)

// DefaultLeaseDuration is what a zero [Config.LeaseDuration] stands for.
const DefaultLeaseDuration = 15 * time.Second

// Config sets up a controller. Only ControllerNamespace is required.
type Config struct {
	// ControllerNamespace is the controller's own, in every cluster. It has the Leases, and the
	// Services of ingress classes. Replicas with the same one and the same controller name work together.
	ControllerNamespace string
	// Namespaces and NamespaceSelector narrow what is read, as in [kube.Config].
	Namespaces        []string
	NamespaceSelector labels.Selector

	// Options are those of translation. Their ControllerName picks the GatewayClasses and
	// IngressClasses that are served, and the kinds of their hooks are watched.
	Options model.Options
	// Registries says which service registries are followed. By default, those that a McpBridge
	// names are only reported.
	Registries registry.Config
	// Server sets up the xDS server that [Controller.Server] returns.
	Server ads.Config
	// LeaseDuration is how long it takes to notice that a replica has died, in whole seconds. A
	// Gateway that has lost its last proxy stays programmed for twice as long.
	LeaseDuration time.Duration

	// Logger is slog's default if nil. It is the server's too, unless that has its own.
	Logger *slog.Logger
	// Stored, if set, is called after each change to what is served or to a registry's problems,
	// first when the clusters have synced and the registries have been waited for. It runs on the
	// goroutine of [Controller.Run], and so holds up the next change.
	Stored func(Update)
}

// Update describes a set that a controller has stored in its cache.
type Update struct {
	// Revision is the one that the cache gave the set.
	Revision cache.Revision
	// Set has what is served, without the objects of other controllers' classes.
	Set model.Set
	// Elapsed is how long the cache took to store the set.
	Elapsed time.Duration
	// Problems are the cache's and then the registries', and belong to the callee. They leave out
	// the routes and policies that concern none of this controller's Gateways.
	Problems []model.Problem
}

// Controller is one replica. Make one with [New]. It is safe for concurrent use.
type Controller struct {
	config   Config
	cache    *cache.Cache
	server   *ads.Server
	watcher  *kube.Watcher
	follower *registry.Follower
	proxies  *proxies

	// latest is the watcher's last set with the registries' services, and woken holds a signal when a pass is due.
	latest atomic.Pointer[registry.Update]
	woken  chan struct{}
	hasRun atomic.Bool

	mutex    sync.Mutex
	clusters map[string]*cluster
}

// New returns a controller with no clusters; see [Controller.AddCluster]. It fails if the
// configuration has no ControllerNamespace, or has invalid options.
func New(config Config) (*Controller, error) {
	if config.ControllerNamespace == "" {
		return nil, errors.New("the controller needs a ControllerNamespace, for its Leases")
	}
	config.Logger = cmp.Or(config.Logger, slog.Default())
	config.LeaseDuration = cmp.Or(config.LeaseDuration, DefaultLeaseDuration)
	config.Server.Logger = cmp.Or(config.Server.Logger, config.Logger)
	translations, err := cache.New(config.Options)
	if err != nil {
		return nil, err
	}
	var hookKinds []schema.GroupKind
	for _, declared := range config.Options.Hooks.Kinds {
		hookKinds = append(hookKinds, declared.GroupKind)
	}
	c := &Controller{config: config, cache: translations, woken: make(chan struct{}, 1), clusters: map[string]*cluster{}}
	c.proxies = newProxies(config.Options.Mesh.ConfigClusters)
	config.Server.Callbacks = c.proxies.follow(config.Server.Callbacks, c.wake)
	c.server = ads.New(translations, config.Server)
	c.watcher = kube.NewWatcher(kube.Config{
		Namespaces: slices.Clone(config.Namespaces), NamespaceSelector: config.NamespaceSelector, ControllerNamespace: config.ControllerNamespace,
		Kinds: hookKinds, Logger: config.Logger,
	})
	c.follower = registry.NewFollower(config.Registries, config.Options)
	return c, nil
}

// Server returns the xDS server, which is the caller's to serve or register: [Controller.Run]
// opens no port.
func (c *Controller) Server() *ads.Server { return c.server }

// Cache returns the cache, to read from. Only the controller may store sets or options.
func (c *Controller) Cache() *cache.Cache { return c.cache }

// Run follows the clusters, and writes their statuses while it leads, until ctx ends. It then gives
// up its Leases and returns nil. A second call returns an error.
func (c *Controller) Run(ctx context.Context) error {
	if c.hasRun.Swap(true) {
		return errors.New("the controller has been run before")
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return c.watcher.Run(ctx, c.follower.Follow) })
	group.Go(func() error {
		return c.follower.Run(ctx, func(update registry.Update) {
			c.latest.Store(&update)
			c.wake()
		})
	})
	newReconciler(c).run(ctx)
	return group.Wait()
}

func (c *Controller) wake() {
	select {
	case c.woken <- struct{}{}:
	default:
	}
}
