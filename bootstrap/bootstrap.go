// Package bootstrap writes the configuration that a proxy starts from. Start with [Dynamic] for an
// Envoy that follows a server, [Static] for one that needs none, or [GRPC] for a gRPC client.
//
// Its functions read no file, modify no argument, and are safe for concurrent use.
package bootstrap

import (
	"net/netip"

	bootstrapv3 "github.com/envoyproxy/go-control-plane/envoy/config/bootstrap/v3"
	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/xdskit/xdskit/internal/check"
)

// base returns what every bootstrap has. The admin address may be zero.
func base(admin netip.AddrPort) *bootstrapv3.Bootstrap {
	built := &bootstrapv3.Bootstrap{
		StaticResources: &bootstrapv3.Bootstrap_StaticResources{},
		LayeredRuntime: &bootstrapv3.LayeredRuntime{Layers: []*bootstrapv3.RuntimeLayer{{
			Name: "xdskit",
			LayerSpecifier: &bootstrapv3.RuntimeLayer_StaticLayer{StaticLayer: &structpb.Struct{Fields: map[string]*structpb.Value{
				// The default of 100 refuses a regex for one UUID.
				"re2.max_program_size.error_level": structpb.NewNumberValue(check.MaxRegexProgramSize),
			}}},
		}}},
		// Statistics are most of the cost of a cluster that nobody calls.
		DeferredStatOptions: &bootstrapv3.Bootstrap_DeferredStatOptions{EnableDeferredCreationStats: true},
	}
	if admin.IsValid() {
		built.Admin = &bootstrapv3.Admin{Address: &corev3.Address{Address: &corev3.Address_SocketAddress{SocketAddress: &corev3.SocketAddress{
			Address:       admin.Addr().String(),
			PortSpecifier: &corev3.SocketAddress_PortValue{PortValue: uint32(admin.Port())},
		}}}}
	}
	return built
}
