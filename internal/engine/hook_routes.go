package engine

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"

	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/plugin"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// checkFilters returns a problem if a rule configures a filter that is not in the
// chain. Envoy would skip it, and it may be a guard.
func (e *Engine) checkFilters(proxy model.ProxyKind, source model.Key, rule *route.Spec) *model.Problem {
	configs := rule.Filters.Configs
	for _, b := range rule.Backends {
		if b.Filters != nil {
			configs = slices.Concat(configs, b.Filters.Configs)
		}
	}
	for _, config := range configs {
		if !e.hasHTTPFilter(proxy, config.Filter()) {
			return &model.Problem{Object: source, Reason: model.HookFailed, Effect: model.AnswersError,
				Message: fmt.Sprintf("route %s configures the HTTP filter %q; add that to Hooks.HTTPFilters", rule.Name, config.Filter())}
		}
	}
	return nil
}

func (e *Engine) hasHTTPFilter(proxy model.ProxyKind, name string) bool {
	var isBuiltIn bool
	switch proxy {
	case model.GRPC:
		return filter.IsInGRPC(name)
	case model.Gateway:
		isBuiltIn = filter.IsInGateway(name)
	case model.Ingress:
		isBuiltIn = filter.IsInIngress(name)
	default:
		isBuiltIn = filter.IsBuiltIn(name)
	}
	return isBuiltIn || slices.ContainsFunc(e.hooks.HTTPFilters, func(f model.HTTPFilter) bool { return f.Name == name })
}

func (e *Engine) checkFilterNames(c call, before, after map[string]*anypb.Any) error {
	for _, name := range slices.Sorted(maps.Keys(before)) {
		if _, isPlugin := plugin.KeyOf(name); isPlugin && !proto.Equal(before[name], after[name]) {
			return fmt.Errorf("it may not turn off %s", name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if before[name] == nil && !e.hasHTTPFilter(proxyOf(c.layer).Kind, name) {
			return fmt.Errorf("it configures the HTTP filter %q, which is not in Hooks.HTTPFilters", name)
		}
	}
	return nil
}

// editRoutes returns a rule's routes as the hook leaves them, and the clusters they name.
func (e *Engine) editRoutes(run *memo.Run, c call, rule *route.Spec, site route.Site) ([]*routev3.Route, []cluster.Name, *model.Problem) {
	routes := route.Build(*rule, site)
	clusters := route.Spec{Filters: route.Filters{Configs: rule.Filters.Configs}}.Clusters() // those that its filters call
	guard := func(before, after *routev3.Route) error {
		if before.Name != after.Name {
			return errRenamed
		}
		if err := e.checkFilterNames(c, before.TypedPerFilterConfig, after.TypedPerFilterConfig); err != nil {
			return err
		}
		for _, name := range clustersOf(after.GetRoute()) {
			// What the rule names itself has been checked, by its own API's terms.
			if !slices.Contains(clustersOf(before.GetRoute()), name) {
				if refusal := e.services.Check(run, proxyOf(c.layer), name); refusal != nil {
					return errors.New(refusal.Message)
				}
			}
			clusters = append(clusters, name)
		}
		return nil
	}
	for i, built := range routes {
		var failure *model.Problem
		ed := edit[*routev3.Route]{c, "EditRoute", e.hooks.EditRoute, "route " + built.Name, model.AnswersError, guard}
		if routes[i], failure = ed.apply(e, run, built); failure != nil {
			return route.Build(hosts.Closed(*rule), site), nil, failure
		}
	}
	return routes, clusters, nil
}

// clustersOf returns those of a route that are in the grammar. Others are not ours to build.
func clustersOf(action *routev3.RouteAction) []cluster.Name {
	written := []string{action.GetCluster()}
	for _, weighted := range action.GetWeightedClusters().GetClusters() {
		written = append(written, weighted.GetName())
	}
	for _, mirror := range action.GetRequestMirrorPolicies() {
		written = append(written, mirror.GetCluster())
	}
	var names []cluster.Name
	for _, text := range written {
		if name, err := cluster.ParseName(text); err == nil {
			names = append(names, name)
		}
	}
	return names
}

// encodeEditedHost gives a host whose hook fails one route, which answers 500.
func (e *Engine) encodeEditedHost(run *memo.Run, c call, host *routev3.VirtualHost, routes []*wire.Part) *wire.Part {
	if e.hooks.EditVirtualHost == nil {
		return e.encodeField(wire.VirtualHostsField, host, routes)
	}
	guard := func(before, after *routev3.VirtualHost) error {
		if before.Name != after.Name || !slices.Equal(before.Domains, after.Domains) || len(after.Routes) > 0 || after.Matcher != nil {
			return errors.New("it may not change the name or the domains, or add routes")
		}
		return e.checkFilterNames(c, before.TypedPerFilterConfig, after.TypedPerFilterConfig)
	}
	ed := edit[*routev3.VirtualHost]{c, "EditVirtualHost", e.hooks.EditVirtualHost, "host " + host.Name, model.AnswersError, guard}
	if edited, failure := ed.apply(e, run, host); failure == nil {
		return e.encodeField(wire.VirtualHostsField, edited, routes)
	}
	host.Routes = route.Build(route.Spec{Name: "hook-failed", Response: &route.Response{Status: http.StatusInternalServerError}}, route.Site{})
	return e.encodeField(wire.VirtualHostsField, host, nil)
}
