package kube

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/workqueue"

	"github.com/xdskit/xdskit/internal/kubeclient"
	"github.com/xdskit/xdskit/model"
)

// Discovery lags behind a change of CRDs, so it is repeated a few times, at growing intervals.
// It goes on at the longest one only while it fails or CRDs cannot be watched.
const (
	firstRediscovery   = 250 * time.Millisecond
	longestRediscovery = 15 * time.Second
	rediscoveries      = 6
)

// syncPatience is how long a cluster that answers, but has not been listed, holds up the others at the start.
const syncPatience = 30 * time.Second

// clusterReader runs a feed for each kind that one cluster serves.
type clusterReader struct {
	id      string
	api     kubeclient.Clients
	scope   scope
	kinds   kubeclient.Kinds
	logger  *slog.Logger
	wake    func()
	objects *inventory
	alarm   crdAlarm
	// discoveries holds one item when discovery is due. Only run makes it, as it starts a goroutine.
	discoveries workqueue.TypedRateLimitingInterface[struct{}]

	// synced and hasFailed are never cleared.
	synced, hasFailed atomic.Bool
	isInOutage        atomic.Bool

	mu sync.Mutex
	// feeds is nil until the first discovery, and has an empty entry for a kind that is missing.
	feeds map[schema.GroupKind][]*feed
}

func newClusterReader(w *Watcher, id string, config *rest.Config) (*clusterReader, error) {
	if config == nil {
		return nil, errors.New("the client configuration is nil")
	}
	if _, err := model.KeyOf(model.Located{ClusterID: id, Object: &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: metav1.NamespaceDefault}}}); err != nil {
		return nil, errors.New("the id must be printable text")
	}
	api, err := kubeclient.New(config)
	if err != nil {
		return nil, err
	}
	c := &clusterReader{id: id, api: api, scope: w.scope, kinds: w.kinds, logger: w.logger, wake: w.wake, objects: newInventory(w.scope, w.wake)}
	if id != "" {
		c.logger = c.logger.With("cluster", id)
	}
	c.alarm.cluster = c
	return c, nil
}

func (c *clusterReader) run(ctx context.Context) {
	c.discoveries = workqueue.NewTypedRateLimitingQueue(workqueue.NewTypedItemExponentialFailureRateLimiter[struct{}](firstRediscovery, longestRediscovery))
	context.AfterFunc(ctx, c.discoveries.ShutDown)
	c.rediscover()

	defer time.AfterFunc(syncPatience, c.reportStall).Stop()

	var alarm sync.WaitGroup
	defer alarm.Wait()
	alarm.Go(func() { c.alarm.run(ctx) })
	var feeds group[*feed]
	defer feeds.wait()
	for {
		due, _ := c.discoveries.Get()
		offers, err := c.api.Discover(ctx, c.kinds)
		switch {
		case ctx.Err() != nil:
			return
		case err != nil:
			c.reportOutage(err)
		default:
			c.reportContact()
			feeds.runOnly(ctx, c.adopt(offers))
			c.checkSynced()
		}
		if err != nil || !c.alarm.isArmed.Load() || c.discoveries.NumRequeues(due) < rediscoveries {
			c.discoveries.AddRateLimited(due)
		}
		c.discoveries.Done(due)
	}
}

func (c *clusterReader) rediscover() {
	c.discoveries.Forget(struct{}{})
	c.discoveries.Add(struct{}{})
}

// adopt returns the feeds that should run from now on.
func (c *clusterReader) adopt(offers map[schema.GroupKind]kubeclient.Offer) []*feed {
	c.mu.Lock()
	defer c.mu.Unlock()
	isFirst := c.feeds == nil
	if isFirst {
		c.feeds = map[schema.GroupKind][]*feed{}
	}
	for k, offer := range offers {
		if feeds := c.feeds[k]; len(feeds) == 0 || feeds[0].offer != offer {
			c.replaceFeeds(k, c.newFeeds(k, offer))
			if !isFirst {
				c.logger.Info("watching a kind", "kind", k.String(), "version", offer.Resource.Version)
			}
		}
	}
	var missing []string
	for _, k := range slices.AppendSeq(slices.Clone(c.kinds), maps.Keys(c.feeds)) {
		// Dropping a kind's objects drops their traffic, so discovery's word alone is not enough.
		feeds, isKnown := c.feeds[k]
		if _, isOffered := offers[k]; !isOffered && (!isKnown || slices.ContainsFunc(feeds, (*feed).isNotFound)) {
			c.replaceFeeds(k, nil)
			missing = append(missing, k.String())
		}
	}
	if len(missing) > 0 {
		c.logger.Info("skipping kinds until their CRDs are installed", "kinds", missing)
	}
	return slices.Concat(slices.Collect(maps.Values(c.feeds))...)
}

func (c *clusterReader) newFeeds(k schema.GroupKind, offer kubeclient.Offer) (feeds []*feed) {
	if !offer.IsNamespaced {
		return []*feed{newFeed(c, shelf{kind: k}, offer)}
	}
	for _, namespace := range c.scope.watched() {
		feeds = append(feeds, newFeed(c, shelf{k, namespace}, offer))
	}
	return feeds
}

// replaceFeeds leaves a shelf full for its next feed, so that a change of version drops nothing.
func (c *clusterReader) replaceFeeds(k schema.GroupKind, next []*feed) {
	for _, old := range c.feeds[k] {
		old.retire()
		if !slices.ContainsFunc(next, func(f *feed) bool { return f.shelf == old.shelf }) {
			c.objects.replace(old.shelf, nil)
		}
	}
	c.feeds[k] = next
}

func (c *clusterReader) checkSynced() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.synced.Load() {
		return
	}
	for _, feeds := range c.feeds {
		if slices.ContainsFunc(feeds, func(f *feed) bool { return !f.isSettled.Load() }) {
			return
		}
	}
	c.logger.Info("the cluster has synced")
	c.synced.Store(true)
	c.wake()
}

// isOutage tells the errors that are about a whole cluster from those about one kind.
func isOutage(err error) bool {
	return errors.As(err, new(net.Error)) || apierrors.IsUnauthorized(err)
}

func (c *clusterReader) reportFailure() {
	if !c.hasFailed.Swap(true) {
		c.wake()
	}
}

func (c *clusterReader) reportStall() {
	if !c.synced.Load() && !c.hasFailed.Load() {
		c.logger.Warn("the cluster is slow to list its objects; any others are served without it meanwhile")
		c.reportFailure()
	}
}

// reportOutage begins one, which lasts until a discovery succeeds.
func (c *clusterReader) reportOutage(err error) {
	if !c.isInOutage.Swap(true) {
		c.logger.Warn("the cluster cannot be read; keeping its last state and retrying", "error", err)
		c.discoveries.AddRateLimited(struct{}{})
	}
	c.reportFailure()
}

func (c *clusterReader) reportContact() {
	if c.isInOutage.Swap(false) {
		c.logger.Info("the cluster answers again")
	}
}
