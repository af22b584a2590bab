package bootstrap_test

import (
	"net/netip"
	"testing"

	"github.com/xdskit/xdskit/bootstrap"
	"github.com/xdskit/xdskit/model"
)

func TestGRPCRefusesWhatAClientCannotDo(t *testing.T) {
	const server = "127.0.0.1:18000"
	for name, c := range map[string]struct {
		options   bootstrap.DynamicOptions
		isRefused bool
	}{
		"its own protocol": {bootstrap.DynamicOptions{Server: server, StateOfTheWorld: true}, false},
		"TLS":              {bootstrap.DynamicOptions{Server: server, TLS: &bootstrap.ClientTLS{CAFile: "ca.crt"}}, false},
		"a server name":    {bootstrap.DynamicOptions{Server: server, TLS: &bootstrap.ClientTLS{CAFile: "ca.crt", ServerName: "xds"}}, true},
		"an admin port":    {bootstrap.DynamicOptions{Server: server, Admin: netip.MustParseAddrPort("127.0.0.1:9901")}, true},
	} {
		if _, err := bootstrap.GRPC(model.Proxy{Kind: model.GRPC, Namespace: "shop"}, c.options); (err != nil) != c.isRefused {
			t.Errorf("%s: the error is %v", name, err)
		}
	}
}
