package engine

import (
	"unique"

	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/model"
)

// A layer is a part of some classes' output, which may lie over another and replace its
// resources by name. A gateway has one. A sidecar has up to three, so that thousands of
// hosts are built once for a whole mesh:
//
//	workload    its inbound side
//	exceptions  the few hosts that look different from its namespace or for its labels
//	outbound    every host
type layer struct {
	role role
	// class is as much of the proxies' as the layer depends on.
	class service.Viewer
	// under is zero for the lowest.
	under layerID
	// gateway is the described one that a gateway's layer serves.
	gateway      unique.Handle[model.Proxy]
	registryOnly bool
}

type layerID = unique.Handle[layer]

type role uint8

const (
	gatewayRole role = iota
	workloadRole
	exceptionsRole
	outboundRole
)

func (r role) isTop() bool { return r == gatewayRole || r == workloadRole }

func proxyOf(id layerID) model.Proxy { return id.Value().class.Value() }

func (e *Engine) findTopLayer(run *memo.Run, proxy model.Proxy) layerID {
	class := e.planner.Class(run, proxy)
	top := layer{class: unique.Make(class)}
	switch {
	case class.InMesh():
		top.role, top.under = workloadRole, e.findOutboundLayer(run, top.class)
	case class.Kind == model.Ingress:
		top.gateway = unique.Make(hosts.IngressOf(class))
	default:
		gateway, _ := e.table.GatewayOf(run, class)
		top.gateway = unique.Make(gateway)
	}
	id := unique.Make(top)
	e.layers.Keep(run, id)
	return id
}

// findOutboundLayer gives a class one of its own if the exceptions would not be few.
func (e *Engine) findOutboundLayer(run *memo.Run, class service.Viewer) layerID {
	proxy, scope := class.Value(), e.planner.Scope(run, class)
	own := layer{role: outboundRole, class: class, registryOnly: scope.RegistryOnly}
	if e.hooks.SeeProxy() || scope.BindsInbound() {
		return unique.Make(own)
	}
	proxy.Inbound = ""
	own.class = unique.Make(proxy)
	if scope.Egress != nil || e.services.Exceptions.Of(run, proxy.Namespace).Wide || e.table.RouteExceptions.Of(run, proxy.Namespace).Wide {
		return unique.Make(own)
	}
	shared := own
	shared.class = unique.Make(e.planner.Anonymous(run, proxy))
	if !e.plugins.AlikeOutbound(run, own.class, shared.class) {
		return unique.Make(own)
	}
	own.role, own.under = exceptionsRole, unique.Make(shared)
	return unique.Make(own)
}

// keepLayer is the root of a layer's output. Its value says that the layer is in use.
func (e *Engine) keepLayer(run *memo.Run, id layerID) bool {
	l := id.Value()
	if l.under != (layerID{}) {
		e.layers.Keep(run, l.under)
	}
	switch l.role {
	case gatewayRole:
		e.keepGateway(run, id)
	case workloadRole:
		e.keepWorkload(run, id)
	case exceptionsRole:
		e.keepExceptions(run, id)
	case outboundRole:
		e.keepOutbound(run, id)
	}
	if l.role.isTop() {
		e.problems.Keep(run, id)
		e.pluginLists.Keep(run, id)
		if e.hooks.Resources != nil {
			e.added.Keep(run, id)
		}
	}
	return true
}

func (e *Engine) followTopLayer(proxy model.Proxy, _, top layerID) {
	if top == (layerID{}) {
		delete(e.tops, proxy)
	} else {
		e.tops[proxy] = top
	}
}

// Class identifies the output of a proxy. It is comparable.
type Class struct{ top layerID }

// ClassOf returns that of an acquired proxy. It may change with the set.
func (e *Engine) ClassOf(proxy model.Proxy) Class { return Class{e.tops[proxy]} }

// Proxies returns those that a set describes, in order. It stores the set.
func (e *Engine) Proxies(set model.Set) []model.Proxy {
	var proxies []model.Proxy
	list := memo.NewUnit(&e.graph, func(run *memo.Run, _ struct{}) bool {
		proxies = e.table.Proxies(run)
		return true
	})
	list.Pin(struct{}{})
	e.Store(set)
	return proxies
}
