package endpoint_test

import (
	"fmt"

	"github.com/xdskit/xdskit/endpoint"
)

func ExampleBuild() {
	built := endpoint.Build(endpoint.Spec{Cluster: "web", Endpoints: []endpoint.Endpoint{
		{Address: "10.0.1.1", Port: 8080, Locality: endpoint.Locality{Zone: "west"}},
		{Address: "10.0.0.1", Port: 8080, Locality: endpoint.Locality{Zone: "east"}},
		{Address: "10.0.0.2", Port: 8080, Locality: endpoint.Locality{Zone: "east"}},
	}})
	for _, group := range built.Endpoints {
		fmt.Println(group.Locality.Zone, len(group.LbEndpoints))
	}
	// Output:
	// east 2
	// west 1
}
