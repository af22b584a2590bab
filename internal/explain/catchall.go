package explain

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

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
		located, _ := r.sources.set.Get(source.Object)
		service, isVirtual := located.Object.(*api.VirtualService)
		parts := routeName.FindStringSubmatch(route.name)
		index, _ := strconv.Atoi(parts[3]) // the pattern has taken only digits
		if !isVirtual || index >= len(service.Spec.GetHttp()) || !isCatchAll(service.Spec.Http[index]) {
			continue
		}
		for later := index + 1; later < len(service.Spec.Http); later++ {
			hidden := routeOf{fmt.Sprint(parts[2], "/rule/", later), route.cluster}
			if built[hidden] { // a fault has kept the catch-all from being one
				break
			}
			all[hidden] = route.name
		}
	}
	return all
}

func isCatchAll(rule *networking.HTTPRoute) bool {
	return len(rule.GetMatch()) == 0 || slices.ContainsFunc(rule.Match, func(match *networking.HTTPMatchRequest) bool {
		bare := &networking.HTTPMatchRequest{Name: match.GetName(), StatPrefix: match.GetStatPrefix(), IgnoreUriCase: match.GetIgnoreUriCase()}
		if match.GetUri().GetPrefix() == "/" {
			bare.Uri = match.Uri
		}
		return proto.Equal(match, bare)
	})
}
