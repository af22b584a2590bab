package service

import (
	"slices"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/model"
)

// datagramSubset marks the cluster of a UDP port, which may have the number of a TCP one.
const datagramSubset = tuningMark + "udp"

// ForDatagrams returns the name of the cluster for a port's UDP.
func ForDatagrams(name cluster.Name) cluster.Name {
	name.Subset = datagramSubset
	return name
}

func isDatagrams(name cluster.Name) bool { return name.Subset == datagramSubset }

// serviceOf returns a cluster's service, or nil. For datagrams it has only their ports.
func (r *Resolver) serviceOf(run *memo.Run, viewer model.Proxy, name cluster.Name) *Definition {
	service := r.lookUp(run, viewer, name.Host)
	if service != nil && isDatagrams(name) {
		return service.datagramsOnly()
	}
	return service
}

func (d *Definition) datagramsOnly() *Definition {
	narrowed := *d
	narrowed.Ports = slices.DeleteFunc(slices.Clone(d.Ports), func(p Port) bool { return p.Protocol != Datagrams })
	narrowed.merged = nil
	for _, part := range d.merged {
		narrowed.merged = append(narrowed.merged, part.datagramsOnly())
	}
	return &narrowed
}
