package listener_test

import (
	"fmt"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/listener"
)

func ExampleBuild() {
	built := listener.Build(listener.Spec{Name: "https", Port: 443, TLS: true, Chains: []listener.Chain{
		{Name: "shop", Match: listener.Match{ServerName: "shop.example.com"}, Routes: "shop-routes", Secrets: []cluster.Secret{{Name: "shop-cert"}}},
	}})
	socket := built.Address.GetSocketAddress()
	fmt.Println(socket.Address, socket.GetPortValue(), built.FilterChains[0].FilterChainMatch.ServerNames)
	// Output: 0.0.0.0 443 [shop.example.com]
}
