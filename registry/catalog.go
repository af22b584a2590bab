package registry

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/model"
)

// A catalog pools the sources' members into services.
type catalog struct {
	listings map[string]*listing
	touched  map[string]bool
}

// A listing is one host. It keeps its first member's port and protocol, because a cluster
// is built from those.
type listing struct {
	port     uint16
	protocol cluster.Protocol
	// services has one for each Kubernetes cluster whose registries have the host.
	services map[model.Key]*model.Service
}

func newCatalog() *catalog {
	return &catalog{listings: map[string]*listing{}, touched: map[string]bool{}}
}

func (c *catalog) touch(host string) { c.touched[host] = true }

// changes returns the services that differ since the last call, with nil for those that are gone.
func (c *catalog) changes(sources []*source) map[model.Key]*model.Service {
	changed := map[model.Key]*model.Service{}
	for host := range c.touched {
		holders := slices.DeleteFunc(slices.Clone(sources), func(s *source) bool {
			_, holds := s.members[host]
			return !holds
		})
		l := cmp.Or(c.listings[host], newListing(host, holders))
		if l == nil {
			continue
		}
		services := l.pool(host, holders)
		for key := range l.services {
			if services[key] == nil {
				changed[key] = nil
			}
		}
		for key, service := range services {
			if !reflect.DeepEqual(service, l.services[key]) {
				changed[key] = service
			}
		}
		if l.services, c.listings[host] = services, l; len(services) == 0 {
			delete(c.listings, host)
		}
	}
	clear(c.touched)
	return changed
}

// newListing returns nil for a host with no member.
func newListing(host string, holders []*source) *listing {
	for _, s := range holders {
		if members := s.members[host]; len(members) > 0 {
			return &listing{port: members[0].Port, protocol: members[0].protocol}
		}
	}
	return nil
}

// pool also tells each holder whether its members agree with the listing's protocol.
func (l *listing) pool(host string, holders []*source) map[model.Key]*model.Service {
	var virtualPort uint16
	for _, s := range holders {
		virtualPort = cmp.Or(virtualPort, s.entry.virtualPort(host))
	}
	services := map[model.Key]*model.Service{}
	for _, s := range holders {
		key := s.owner.Sibling(kind.NeutralService, "", host)
		if services[key] == nil {
			services[key] = &model.Service{Host: host, Ports: []model.ServicePort{{Port: cmp.Or(virtualPort, l.port), Protocol: l.protocol}}}
		}
		service := services[key]
		delete(s.mixed, host)
		for _, m := range s.members[host] {
			service.Ports[0].Endpoints = append(service.Ports[0].Endpoints, m.Endpoint)
			if _, err := check.IP(m.Address); err != nil {
				service.DNS = true
			}
			if m.protocol != l.protocol {
				s.mixed[host] = true
			}
		}
	}
	return services
}
