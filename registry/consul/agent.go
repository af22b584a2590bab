package consul

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/hashicorp/consul/api"
	"golang.org/x/sync/errgroup"

	"github.com/xdskit/xdskit/registry"
	"github.com/xdskit/xdskit/registry/internal/record"
	"github.com/xdskit/xdskit/registry/internal/web"
)

// An agent answers the queries of one watch.
type agent struct {
	client
	library *api.Client
}

// indexes are those of the last change to a registration, and to a check.
type indexes struct{ catalog, checks uint64 }

// read takes the indexes first, so that a change during the reading is not missed.
func (a agent) read(ctx context.Context) (seen indexes, services []registry.Service, err error) {
	if seen.checks, err = a.checks(ctx, 0); err != nil {
		return seen, nil, err
	}
	var tags map[string][]string
	if tags, seen.catalog, err = a.catalog(ctx, 0); err != nil {
		return seen, nil, err
	}
	var names []string
	for name := range tags {
		if a.Tag == "" || slices.ContainsFunc(tags[name], func(tag string) bool { return strings.EqualFold(tag, a.Tag) }) {
			names = append(names, name)
		}
	}
	services, err = web.ReadEach(ctx, names, a.readService)
	return seen, services, err
}

// awaitChange also returns after the interval, which covers a node's new address and an index that went back.
func (a agent) awaitChange(ctx context.Context, seen indexes) error {
	woken := errors.New("one query has returned")
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		_, _, err := a.catalog(ctx, seen.catalog)
		return cmp.Or(err, woken)
	})
	group.Go(func() error {
		_, err := a.checks(ctx, seen.checks)
		return cmp.Or(err, woken)
	})
	if err := group.Wait(); !errors.Is(err, woken) {
		return err
	}
	return nil
}

func (a agent) catalog(ctx context.Context, after uint64) (tags map[string][]string, index uint64, err error) {
	index, err = a.query(ctx, after, func(options *api.QueryOptions) (meta *api.QueryMeta, err error) {
		tags, meta, err = a.library.Catalog().Services(options)
		return meta, err
	})
	return tags, index, err
}

func (a agent) checks(ctx context.Context, after uint64) (index uint64, err error) {
	return a.query(ctx, after, func(options *api.QueryOptions) (*api.QueryMeta, error) {
		options.Filter = `CheckID == ""` // none: only the index matters
		_, meta, err := a.library.Health().State(api.HealthAny, options)
		return meta, err
	})
}

// query blocks until the index has passed after, unless that is 0.
func (a agent) query(ctx context.Context, after uint64, send func(*api.QueryOptions) (*api.QueryMeta, error)) (index uint64, err error) {
	options := &api.QueryOptions{WaitIndex: after}
	if after > 0 {
		options.WaitTime = min(a.Interval, maxWait)
	}
	// Consul adds up to a sixteenth to a wait.
	err = web.Within(ctx, options.WaitTime+options.WaitTime/16+a.Timeout, func(ctx context.Context) error {
		meta, err := send(options.WithContext(ctx))
		if err != nil {
			return err
		}
		if index = meta.LastIndex; index == 0 {
			return fmt.Errorf("%w: it has no X-Consul-Index", web.ErrGarbled)
		}
		return nil
	})
	return index, err
}

func (a agent) readService(ctx context.Context, name string) (registry.Service, error) {
	service := registry.Service{Host: strings.ReplaceAll(name+"."+a.Datacenter+".consul", "_", "-")}
	var entries []*api.ServiceEntry
	_, err := a.query(ctx, 0, func(options *api.QueryOptions) (meta *api.QueryMeta, err error) {
		entries, meta, err = a.library.Health().Service(name, "", true, options)
		return meta, err
	})
	for _, entry := range entries {
		if entry == nil || entry.Node == nil || entry.Service == nil || entry.Service.Port < 0 || entry.Service.Port > math.MaxUint16 {
			service.Unreadable++
			continue
		}
		instance := record.Instance(cmp.Or(entry.Service.Address, entry.Node.Address), uint16(entry.Service.Port), entry.Service.Meta)
		instance.Weight = uint32(min(max(entry.Service.Weights.Passing, 1), math.MaxUint16))
		service.Instances = append(service.Instances, instance)
	}
	return service, err
}
