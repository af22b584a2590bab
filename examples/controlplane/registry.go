package main

import (
	"errors"
	"fmt"
	"net/netip"
	"strings"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

const gateway = "edge"

// A registry holds services, each with a route for its host name. It is for one goroutine.
type registry struct {
	set     model.Set
	publish func(model.Set) error
}

func newRegistry(port uint16, publish func(model.Set) error) (*registry, error) {
	set, err := model.NewSet(model.Listener{Gateway: gateway, Name: "http", Port: port})
	return &registry{set: set, publish: publish}, err
}

// register takes "HOST IP:PORT...". A host with no address is removed.
func (r *registry) register(line string) error {
	fields := strings.Fields(line)
	if len(fields) == 0 {
		return errors.New("write HOST IP:PORT")
	}
	host, port := fields[0], model.ServicePort{Port: 80}
	for _, field := range fields[1:] {
		address, err := netip.ParseAddrPort(field)
		if err != nil {
			return fmt.Errorf("%s: %w", field, err)
		}
		port.Endpoints = append(port.Endpoints, endpoint.Endpoint{Address: address.Addr().String(), Port: address.Port()})
	}
	objects := []model.Object{
		model.Service{Host: host, Ports: []model.ServicePort{port}},
		model.Route{Gateway: gateway, Name: host, Hostnames: []string{host}, Rules: []route.Spec{
			{Backends: []route.Backend{{Cluster: cluster.Name{Host: host, Port: port.Port}}}},
		}},
	}
	if len(port.Endpoints) == 0 {
		return r.remove(objects)
	}
	return r.add(objects)
}

// add derives each set from the last, so that the cache pays only for the difference.
func (r *registry) add(objects []model.Object) (err error) {
	if r.set, err = r.set.With(objects...); err != nil {
		return err
	}
	return r.publish(r.set)
}

func (r *registry) remove(objects []model.Object) error {
	for _, object := range objects {
		key, err := model.KeyOf(object)
		if err != nil {
			return err
		}
		r.set = r.set.Without(key)
	}
	return r.publish(r.set)
}
