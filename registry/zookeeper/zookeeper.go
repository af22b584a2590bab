// Package zookeeper reads the services of Dubbo and Spring Cloud in ZooKeeper, for package
// registry. Start with [New].
package zookeeper

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/xdskit/xdskit/registry"
)

// quietTime follows each report, so that a burst of changes makes few.
const quietTime = 50 * time.Millisecond

// New returns a client that watches "/dubbo", "/services" and the given paths. A Dubbo provider's host is
// "providers:INTERFACE:VERSION:GROUP.zookeeper", and any other's is "SERVICE.zookeeper".
func New(settings registry.ZooKeeper) registry.Client {
	c := client{address: settings.Address, timeout: cmp.Or(settings.Timeout, registry.DefaultTimeout), roots: []string{"/services"}}
	for _, root := range settings.Paths {
		if root = path.Clean(root); root != dubboRoot && !slices.Contains(c.roots, root) {
			c.roots = append(c.roots, root)
		}
	}
	return c
}

type client struct {
	address string
	timeout time.Duration
	roots   []string
}

func (c client) Watch(ctx context.Context, report func([]registry.Service)) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	t, err := connect(ctx, fail, c.address, c.timeout)
	if err != nil {
		return err
	}
	defer t.close()
	for {
		services, err := c.read(t)
		if err = cmp.Or(context.Cause(ctx), err); err != nil {
			return err
		}
		report(services)
		time.Sleep(quietTime)
		if err := t.awaitChange(ctx); err != nil {
			return err
		}
	}
}

func (c client) read(t *tree) ([]registry.Service, error) {
	services, err := readRoot(t, dubboRoot, readDubbo)
	if err != nil {
		return nil, err
	}
	for _, root := range c.roots {
		more, err := readRoot(t, root, readSpringCloud)
		if err != nil {
			return nil, err
		}
		services = append(services, more...)
	}
	return services, nil
}

// readRoot keeps an error to its own node. One that concerns the connection ends the watch by itself.
func readRoot(t *tree, root string, readNode func(*tree, string) []registry.Service) (services []registry.Service, err error) {
	names, err := t.children(root)
	if err != nil {
		return nil, fmt.Errorf("listing %s: %w", root, err)
	}
	for _, name := range names {
		services = append(services, readNode(t, path.Join(root, name))...)
	}
	return services, nil
}
