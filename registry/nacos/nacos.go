// Package nacos reads a Nacos server for package registry, by its HTTP APIs. Start with [New].
package nacos

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/xdskit/xdskit/registry"
	"github.com/xdskit/xdskit/registry/internal/record"
	"github.com/xdskit/xdskit/registry/internal/web"
)

const (
	pageSize = 500
	maxPages = 200
	// Weights have two decimals, and go up to 10000.
	weightScale = 100
	maxWeight   = 10000
)

// New returns a client that polls for the instances that are healthy, enabled and have a weight.
// A service's host is "SERVICE.GROUP.NAMESPACE.nacos", with "-" for each "_" of the group and namespace.
func New(settings registry.Nacos) registry.Client {
	settings.NamespaceID = cmp.Or(settings.NamespaceID, "public")
	settings.Namespace = cmp.Or(settings.Namespace, settings.NamespaceID)
	return client{settings}
}

// A client embeds its settings, and so prints without the password.
type client struct{ registry.Nacos }

func (c client) Watch(ctx context.Context, report func([]registry.Service)) error {
	s := &session{settings: c.Nacos, transport: web.NewTransport()}
	defer s.transport.CloseIdleConnections()
	p := &poller{client: c, api: v1{s}}
	if c.V3 {
		p.api = v3{s}
	}
	return web.Poll(ctx, c.Interval, report, p.read)
}

type serviceName struct{ group, name string }

type poller struct {
	client
	api api
	// populated are the services that had instances at the last poll.
	populated []serviceName
}

func (p *poller) read(ctx context.Context) ([]registry.Service, error) {
	listed := map[serviceName]bool{}
	for _, group := range p.Groups {
		if err := p.list(ctx, group, listed); err != nil {
			return nil, fmt.Errorf("listing the group %.80q: %w", group, err)
		}
	}
	names := slices.DeleteFunc(slices.Collect(maps.Keys(listed)), func(s serviceName) bool { return strings.HasPrefix(s.name, "consumers:") })
	// When a service goes between two pages, another slips past, so the lists alone prove no absence.
	for _, name := range p.populated {
		if !listed[name] {
			names = append(names, name)
		}
	}
	services, err := web.ReadEach(ctx, names, p.readService)
	if err != nil {
		return nil, err
	}
	p.populated = nil
	var found []registry.Service
	for i, service := range services {
		if len(service.Instances) > 0 {
			p.populated = append(p.populated, names[i])
		}
		if len(service.Instances) > 0 || listed[names[i]] {
			found = append(found, service)
		}
	}
	return found, nil
}

func (p *poller) list(ctx context.Context, group string, into map[serviceName]bool) error {
	seen := map[serviceName]bool{}
	for number := 1; number <= maxPages; number++ {
		names, total, err := p.api.services(ctx, group, number)
		if err != nil {
			return err
		}
		before := len(seen)
		for _, name := range names {
			if seen[name] = true; name.group == group { // Nacos 3 takes the group for a pattern
				into[name] = true
			}
		}
		if len(seen) == before || len(names) < pageSize && len(seen) >= total {
			return nil
		}
	}
	return fmt.Errorf("it has more than %d pages", maxPages)
}

func (p *poller) readService(ctx context.Context, service serviceName) (registry.Service, error) {
	host := service.name + strings.ReplaceAll("."+service.group+"."+p.Namespace+".nacos", "_", "-")
	records, err := p.api.instances(ctx, service)
	return record.Service(host, records, instanceOf), err
}

// A field that is left out has Nacos's default: healthy, enabled, and the weight 1.
type instance struct {
	Address  string          `json:"ip"`
	Port     uint16          `json:"port"`
	Weight   *float64        `json:"weight"`
	Healthy  *bool           `json:"healthy"`
	Enabled  *bool           `json:"enabled"`
	Metadata record.Metadata `json:"metadata"`
}

func instanceOf(written instance) (_ registry.Instance, isServing bool) {
	found, weight := record.Instance(written.Address, written.Port, written.Metadata), ptr.Deref(written.Weight, 1)
	found.Weight = uint32(max(1, math.Round(min(weight, maxWeight)*weightScale)))
	return found, weight > 0 && ptr.Deref(written.Healthy, true) && ptr.Deref(written.Enabled, true)
}
