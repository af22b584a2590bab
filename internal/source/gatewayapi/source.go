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
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/internal/source"
	"github.com/xdskit/xdskit/model"
)

// Source holds the Gateway API's units on one graph.
type Source struct {
	source.Shared
	hooks *hook.Runner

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
func New(shared source.Shared, hooks *hook.Runner) *Source {
	s := &Source{Shared: shared, hooks: hooks}
	s.grants = memo.NewIndex[grantKey, struct{}](s.Graph, nil)
	s.setsByGateway = memo.NewIndex[model.Key](s.Graph, func(a, b *listenerSet) int { return a.Compare(b.Origin) })
	s.tlsUsers = memo.NewIndex[string](s.Graph, model.Key.Compare)
	input.Each(s.Feed, kind.ReferenceGrant, s.addGrant)
	input.Each(s.Feed, kind.GatewayClass, s.checkClass)
	s.foreignCertificates = memo.NewUnit(s.Graph, s.resolveForeignCertificate)
	s.listenerSets = input.Watch(s.Feed, kind.ListenerSet, s.lowerListenerSet)
	s.gateways = input.Watch(s.Feed, kind.Gateway, s.lowerGateway)
	s.tlsPolicies = input.Watch(s.Feed, kind.BackendTLSPolicy, s.lowerTLSPolicy)
	input.EachWhere(s.Feed, isOldTLSPolicy, s.closeOldTLSPolicy)
	s.tlsTargets = memo.NewUnit(s.Graph, s.checkTLSTarget)
	s.declareRouteKinds()
	return s
}

func (s *Source) controller() gatewayv1.GatewayController {
	return gatewayv1.GatewayController(cmp.Or(s.Options.ControllerName, model.DefaultControllerName))
}

func proxyOf(gateway model.Key) model.Proxy {
	return model.Proxy{Kind: model.Gateway, Namespace: gateway.Namespace, Name: gateway.Name, ClusterID: gateway.ClusterID}
}
