package cluster_test

import (
	"math"
	"testing"
	"time"

	clusterv3 "github.com/envoyproxy/go-control-plane/envoy/config/cluster/v3"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/internal/check"
)

var web = cluster.Name{Port: 80, Host: "web"}

func TestBuild(t *testing.T) {
	const always = `name: "outbound|80||web" circuit_breakers {thresholds {
		max_connections {value: 4294967295} max_pending_requests {value: 4294967295}
		max_requests {value: 4294967295} max_retries {value: 4294967295}}} `
	tests := []struct {
		name string
		spec cluster.Spec
		want string
	}{
		{
			"a name alone uses EDS over ADS", cluster.Spec{Name: web},
			`type: EDS connect_timeout {seconds: 5} eds_cluster_config {eds_config {ads {} resource_api_version: V3}}`,
		},
		{
			"DNS prefers IPv4 and holds up no update",
			cluster.Spec{Name: web, DNS: []endpoint.Endpoint{{Address: "web.test", Port: 81}}, Settings: cluster.Settings{ConnectTimeout: time.Second}},
			`type: STRICT_DNS connect_timeout {seconds: 1} dns_lookup_family: V4_PREFERRED wait_for_warm_on_init {}
			load_assignment {cluster_name: "outbound|80||web" endpoints {locality {} load_balancing_weight {value: 1}
				lb_endpoints {endpoint {address {socket_address {address: "web.test" port_value: 81}}}}}}`,
		},
		{
			"HTTP/2 that never idles out, from a stream of its own",
			cluster.Spec{Name: web, Settings: cluster.Settings{Protocol: cluster.HTTP2, IdleTimeout: new(time.Duration), Source: cluster.ConfigSource{Cluster: "xds"}}},
			`type: EDS connect_timeout {seconds: 5}
			eds_cluster_config {eds_config {resource_api_version: V3
				api_config_source {api_type: GRPC transport_api_version: V3 grpc_services {envoy_grpc {cluster_name: "xds"}}}}}
			typed_extension_protocol_options {key: "envoy.extensions.upstreams.http.v3.HttpProtocolOptions" value {
				[type.googleapis.com/envoy.extensions.upstreams.http.v3.HttpProtocolOptions] {
					common_http_protocol_options {idle_timeout {}} explicit_http_config {http2_protocol_options {allow_connect: true}}}}}`,
		},
	}
	for _, test := range tests {
		want := &clusterv3.Cluster{}
		if err := prototext.Unmarshal([]byte(always+test.want), want); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, cluster.Build(test.spec), protocmp.Transform()); diff != "" {
			t.Errorf("%s (-want +got):\n%s", test.name, diff)
		}
	}
}

func TestValidateNamesTheField(t *testing.T) {
	heavy := endpoint.Endpoint{Address: "web.test", Port: 80, Weight: math.MaxUint32}
	for field, spec := range map[string]cluster.Spec{
		"name.port":      {Name: cluster.Name{Host: "web"}},
		"protocol":       {Name: web, Settings: cluster.Settings{Protocol: cluster.ClientProtocol + 1}},
		"dns":            {Name: web, DNS: []endpoint.Endpoint{heavy, heavy}},
		"dns[0].address": {Name: web, DNS: []endpoint.Endpoint{{Address: "web:80", Port: 80}}},
		"family":         {Name: web, Settings: cluster.Settings{Family: "IPv4"}},
		"source.delta":   {Name: web, Settings: cluster.Settings{Source: cluster.ConfigSource{Delta: true}}},
		"connectTimeout": {Name: web, Settings: cluster.Settings{ConnectTimeout: time.Microsecond}},
		"idleTimeout":    {Name: web, Settings: cluster.Settings{IdleTimeout: new(-time.Second)}},
	} {
		if faults := check.FaultsOf(spec.Validate()); len(faults) != 1 || faults[0].Field != field {
			t.Errorf("got %q, want one fault in %s", faults, field)
		}
	}
}
