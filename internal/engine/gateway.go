package engine

import (
	"fmt"

	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/model"
)

// gatewayUnits build from the table of hosts, for a gateway's layer.
type gatewayUnits struct {
	rulesByHost     *memo.Index[hostKey, placedRule]
	hostsByConfig   *memo.Index[routeConfigKey, virtualHost]
	streamsByPort   *memo.Index[portKey, placedStream]
	datagramsBySite *memo.Index[siteKey, placedDatagrams]

	placements   *memo.Loop[layerID, model.Proxy, hosts.Attachment]
	chains       *memo.Unit[siteKey, *wire.Part]
	listeners    *memo.Unit[portKey, *wire.Resource]
	udpListeners *memo.Unit[siteKey, *wire.Resource]
	tails        *memo.Unit[hostKey, *wire.Part]
	virtualHosts *memo.Unit[hostKey, struct{}]
	crowded      *memo.Unit[hosts.Port, bool]
	misdirected  *memo.Unit[hosts.SiteID, *wire.Part]
	routeConfigs *memo.Unit[routeConfigKey, *wire.Resource]
	scopes       *memo.Unit[scopeKey, *wire.Resource]
	clientLimits *memo.Unit[layerID, *wire.Resource]
}

type portKey struct {
	layer  layerID
	number uint16
}

func (k portKey) port() hosts.Port {
	return hosts.Port{Proxy: k.layer.Value().gateway.Value(), Number: k.number}
}

type siteKey struct {
	layer layerID
	site  hosts.SiteID
}

// A hostKey is a host name on one listener.
type hostKey struct {
	siteKey
	hostname string
}

func (e *Engine) declareGatewayUnits() {
	g := &e.graph
	e.rulesByHost = memo.NewIndex[hostKey](g, comparePlacedRules)
	e.hostsByConfig = memo.NewIndex[routeConfigKey](g, compareVirtualHosts)
	e.streamsByPort = memo.NewIndex[portKey](g, comparePlacedStreams)

	e.datagramsBySite = memo.NewIndex[siteKey](g, func(a, b placedDatagrams) int { return a.owner.Compare(*b.owner) })
	e.placements = memo.NewLoop(e.table.Attachments, func(id layerID) model.Proxy { return id.Value().gateway.Value() }, e.place)
	e.chains = memo.NewUnit(g, e.buildChain)
	e.listeners = memo.NewUnit(g, e.buildListener)
	e.udpListeners = memo.NewUnit(g, e.buildUDPListener)
	e.tails = memo.NewUnit(g, e.buildTail)
	e.virtualHosts = memo.NewUnit(g, e.buildVirtualHost)
	e.crowded = memo.NewUnit(g, e.isCrowded)
	e.misdirected = memo.NewUnit(g, e.buildMisdirected)
	e.routeConfigs = memo.NewUnit(g, e.buildRouteConfig)
	e.scopes = memo.NewUnit(g, e.buildScope)

	e.clientLimits = memo.NewUnit(g, e.buildClientLimits)
	e.clientLimits.Observe(e.publish)
	e.listeners.Observe(func(key portKey, from, to *wire.Resource) { e.publish(key.layer, from, to) })
	e.udpListeners.Observe(func(key siteKey, from, to *wire.Resource) { e.publish(key.layer, from, to) })
	e.scopes.Observe(func(key scopeKey, from, to *wire.Resource) { e.publish(key.layer, from, to) })
	e.routeConfigs.Observe(func(key routeConfigKey, from, to *wire.Resource) {
		if from != nil && to != nil && from.Name() != to.Name() {
			e.publish(key.layer, from, nil)
			from = nil
		}
		e.publish(key.layer, from, to)
	})
}

func (e *Engine) keepGateway(run *memo.Run, id layerID) {
	gateway := id.Value().gateway.Value()
	if gateway.Kind == model.Ingress {
		e.keepIngress(run, id)
	}
	e.placements.Keep(run, id)
	ports := e.table.Ports(run, gateway)
	if len(ports) > 0 && gateway.Kind != model.Ingress {
		e.keepCollector(run, id)
	}
	for _, number := range ports {
		e.keepTableBackends(run, id, number)
		if !e.scope.ClustersOnly {
			e.listeners.Keep(run, portKey{id, number})
		}
	}
	// A proxy whose Gateway is deleted gets an empty output, not an error, so that it stops serving.
	if _, found := e.table.GatewayOf(run, gateway); !found {
		e.report(run, id, subject{}, undescribed(gateway))
	}
}

func undescribed(gateway model.Proxy) model.Problem {
	problem := model.Problem{Reason: model.GatewayNotFound, Effect: model.Dropped}
	if gateway.Kind == model.Ingress {
		problem.Message = fmt.Sprintf("nothing has the ingress class %q, so its proxy answers only 404; correct the name", gateway.Name)
		return problem
	}
	if gateway.Namespace == "" {
		problem.Message = fmt.Sprintf("no Listener has the gateway %q, so its proxy serves nothing; "+
			"add one, or give the proxy the namespace of a Gateway", gateway.Name)
		return problem
	}
	groupKind := kind.Gateway
	if gateway.Kind == model.IstioGateway {
		groupKind = kind.IstioGateway
	}
	problem.Object = model.Key{ClusterID: gateway.ClusterID}.Sibling(groupKind, gateway.Namespace, gateway.Name)
	problem.Message = "it is not found, so its proxy serves nothing; add it, or correct the proxy's name"
	return problem
}

// givesStatus reports whether a layer is that of a gateway as it is described. A status
// must not depend on which other classes are in use.
func (e *Engine) givesStatus(run *memo.Run, id layerID) bool {
	l := id.Value()
	return l.role == gatewayRole && l.class.Value() == e.planner.Class(run, l.gateway.Value())
}
