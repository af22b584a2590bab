package cluster_test

import (
	"fmt"

	"github.com/xdskit/xdskit/cluster"
)

func ExampleBuild() {
	built := cluster.Build(cluster.Spec{Name: cluster.Name{Port: 80, Host: "api.internal"}})
	fmt.Println(built.Name, built.GetType())
	// Output: outbound|80||api.internal EDS
}

func ExampleParseName() {
	name, err := cluster.ParseName("outbound|80|v2|api.internal")
	fmt.Println(name.Host, name.Port, name.Subset, err)
	// Output: api.internal 80 v2 <nil>
}
