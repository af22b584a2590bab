// Package gatewayapi checks Gateway API objects and lowers them to listeners,
// rules, problems and statuses.
//
// A route is split in two. Its attachment reads the Gateway and Namespace,
// and its lowering reads Services and grants, so a change to either side reruns
// only half.
package gatewayapi

import (
	"cmp"

	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/hook"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/internal/secret"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/model"
)

// Source holds the Gateway API's units on one graph.
type Source struct {
	graph    *memo.Graph
	feed     *input.Feed
	services *service.Resolver
	table    *hosts.Table
	secrets  *secret.Store
	hooks    *hook.Runner
	options  model.Options

	grants              *memo.Index[grantKey, struct{}]
	foreignCertificates *memo.Unit[certificateRef, *report.Refusal]
	// setsByGateway has the ListenerSets that name each Gateway, in order of precedence.
	setsByGateway *memo.Index[model.Key, *listenerSet]
	listenerSets  *memo.Unit[model.Key, *listenerSet]
	gateways      *memo.Unit[model.Key, *gateway]
	tlsPolicies   *memo.Unit[model.Key, *tlsPolicy]
	tlsTargets    *memo.Unit[tlsTarget, finding]
	// tlsUsers has the routes to each host that has a BackendTLSPolicy.
	tlsUsers   *memo.Index[string, model.Key]
	routeKinds []*routeKind
}

// New declares the source's units.
func New(graph *memo.Graph, feed *input.Feed, services *service.Resolver, table *hosts.Table, secrets *secret.Store, hooks *hook.Runner, options model.Options) *Source {
	s := &Source{graph: graph, feed: feed, services: services, table: table, secrets: secrets, hooks: hooks, options: options}
	s.grants = memo.NewIndex[grantKey, struct{}](graph, nil)
	s.setsByGateway = memo.NewIndex[model.Key](graph, func(a, b *listenerSet) int { return a.Compare(b.Origin) })
	s.tlsUsers = memo.NewIndex[string](graph, model.Key.Compare)
	input.Each(feed, kind.ReferenceGrant, s.addGrant)
	input.Each(feed, kind.GatewayClass, s.checkClass)
	s.foreignCertificates = memo.NewUnit(graph, s.resolveForeignCertificate)
	s.listenerSets = input.Watch(feed, kind.ListenerSet, s.lowerListenerSet)
	s.gateways = input.Watch(feed, kind.Gateway, s.lowerGateway)
	s.tlsPolicies = input.Watch(feed, kind.BackendTLSPolicy, s.lowerTLSPolicy)
	input.EachWhere(feed, isOldTLSPolicy, s.closeOldTLSPolicy)
	s.tlsTargets = memo.NewUnit(graph, s.checkTLSTarget)
	s.declareRouteKinds()
	return s
}

func (s *Source) controller() gatewayv1.GatewayController {
	return gatewayv1.GatewayController(cmp.Or(s.options.ControllerName, model.DefaultControllerName))
}

func proxyOf(gateway model.Key) model.Proxy {
	return model.Proxy{Kind: model.Gateway, Namespace: gateway.Namespace, Name: gateway.Name, Cluster: gateway.Cluster}
}
