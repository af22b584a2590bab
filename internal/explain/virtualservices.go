package explain

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/proto"
	networking "istio.io/api/networking/v1alpha3"

	"github.com/xdskit/xdskit/internal/api"
)

// withCutOff adds the rules that follow a VirtualService's catch-all, which leave no route to look at.
func (r *Reach) withCutOff() map[routeOf]string {
	all, built := maps.Clone(r.hiders), map[routeOf]bool{}
	for route := range r.hiders {
		parts := routeName.FindStringSubmatch(route.name)
		built[routeOf{parts[2] + "/rule/" + parts[3], route.cluster}] = true
	}
	for route := range built {
		source, _ := r.sources.Of(route.name, route.cluster)
		service, index := r.virtualRule(source, route.name)
		if service == nil || !isCatchAll(service.Spec.Http[index]) {
			continue
		}
		for later := index + 1; later < len(service.Spec.Http); later++ {
			hidden := routeOf{strings.TrimSuffix(route.name, strconv.Itoa(index)) + strconv.Itoa(later), route.cluster}
			if built[hidden] { // a fault has kept the catch-all from being one
				break
			}
			for match := range max(1, len(service.Spec.Http[later].GetMatch())) {
				all[routeOf{hidden.name + "/match/" + strconv.Itoa(match), route.cluster}] = route.name
			}
		}
	}
	return all
}

// virtualRule returns nil for a route that is not a VirtualService's.
func (r *Reach) virtualRule(source Source, route string) (_ *api.VirtualService, index int) {
	located, _ := r.sources.set.Get(source.Object)
	service, isVirtual := located.Object.(*api.VirtualService)
	if !isVirtual {
		return nil, 0
	}
	index, _ = strconv.Atoi(routeName.FindStringSubmatch(route)[3]) // the pattern has taken only digits
	if index >= len(service.Spec.GetHttp()) {
		return nil, 0
	}
	return service, index
}

// maySpareSome reports whether a proxy that has not been looked at may get the hidden rule without its hider.
func (r *Reach) maySpareSome(hider Source, route string, hidden Source) bool {
	service, index := r.virtualRule(hider, route)
	if service == nil {
		return false
	}
	rule := service.Spec.Http[index]
	isForSome := func(match *networking.HTTPMatchRequest) bool {
		return match.GetSourceNamespace() != "" || len(match.GetSourceLabels())+len(match.GetGateways()) > 0
	}
	return isDelegate(service) && hider.Object != hidden.Object || !isCatchAll(rule) && slices.ContainsFunc(rule.GetMatch(), isForSome)
}

func isDelegate(service *api.VirtualService) bool { return len(service.Spec.GetHosts()) == 0 }

func isCatchAll(rule *networking.HTTPRoute) bool {
	return len(rule.GetMatch()) == 0 || slices.ContainsFunc(rule.Match, func(match *networking.HTTPMatchRequest) bool {
		bare := &networking.HTTPMatchRequest{Name: match.GetName(), StatPrefix: match.GetStatPrefix(), IgnoreUriCase: match.GetIgnoreUriCase()}
		if match.GetUri().GetPrefix() == "/" {
			bare.Uri = match.Uri
		}
		return proto.Equal(match, bare)
	})
}
