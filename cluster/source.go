package cluster

import (
	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"

	"github.com/xdskit/xdskit/internal/check"
)

// ConfigSource says where Envoy fetches the endpoints, routes and secrets that
// clusters and listeners name. The zero value is the bootstrap's ADS stream.
type ConfigSource struct {
	// Cluster names a cluster of the bootstrap, to which Envoy then opens a gRPC
	// stream for each resource. Nothing orders such streams, so prefer ADS.
	Cluster string `yaml:"cluster"`
	// Delta selects the incremental protocol for those streams.
	Delta bool `yaml:"delta"`
}

// Validate reports all that is wrong with the source.
func (s ConfigSource) Validate() error {
	var faults check.Faults
	if s.Cluster != "" {
		faults.Add("cluster", check.Name(s.Cluster))
	} else {
		faults.Require(!s.Delta, "delta", "needs a cluster; for ADS the bootstrap picks the protocol")
	}
	return faults.Err()
}

// Build returns the source as an Envoy message.
func (s ConfigSource) Build() *corev3.ConfigSource {
	built := &corev3.ConfigSource{ResourceApiVersion: corev3.ApiVersion_V3}
	if s.Cluster == "" {
		built.ConfigSourceSpecifier = &corev3.ConfigSource_Ads{Ads: &corev3.AggregatedConfigSource{}}
		return built
	}
	api := &corev3.ApiConfigSource{
		ApiType:             corev3.ApiConfigSource_GRPC,
		TransportApiVersion: corev3.ApiVersion_V3,
		GrpcServices: []*corev3.GrpcService{{
			TargetSpecifier: &corev3.GrpcService_EnvoyGrpc_{EnvoyGrpc: &corev3.GrpcService_EnvoyGrpc{ClusterName: s.Cluster}},
		}},
	}
	if s.Delta {
		api.ApiType = corev3.ApiConfigSource_DELTA_GRPC
	}
	built.ConfigSourceSpecifier = &corev3.ConfigSource_ApiConfigSource{ApiConfigSource: api}
	return built
}
