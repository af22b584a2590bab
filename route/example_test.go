package route_test

import (
	"fmt"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/route"
)

func ExampleBuild() {
	spec := route.Spec{
		Match:    route.Match{Path: route.Path{Type: route.PathPrefix, Value: "/api"}},
		Backends: []route.Backend{{Cluster: cluster.Name{Port: 80, Host: "api.internal"}}},
	}
	if err := spec.Validate(); err != nil {
		fmt.Println(err)
		return
	}
	for _, built := range route.Build(spec, route.Site{}) {
		fmt.Println(built.Match.GetPathSeparatedPrefix(), "->", built.GetRoute().GetCluster())
	}
	// Output: /api -> outbound|80||api.internal
}
