package endpoint_test

import (
	"math"
	"slices"
	"testing"

	endpointv3 "github.com/envoyproxy/go-control-plane/envoy/config/endpoint/v3"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/internal/check"
)

func TestBuildGroupsAndDropsRepeatsInAnyOrder(t *testing.T) {
	east := endpoint.Locality{Region: "eu", Zone: "east", SubZone: "rack"}
	endpoints := []endpoint.Endpoint{
		{Address: "10.0.0.1", Port: 81, Locality: east},
		{Address: "10.0.0.2", Port: 80, Locality: east, Weight: 7},
		{Address: "10.0.0.1", Port: 80, Locality: east, Weight: 3},
		{Address: "10.0.0.2", Port: 80},
	}
	want := &endpointv3.ClusterLoadAssignment{}
	if err := prototext.Unmarshal([]byte(`cluster_name: "web"
		endpoints {locality {} load_balancing_weight {value: 1}
			lb_endpoints {endpoint {address {socket_address {address: "10.0.0.2" port_value: 80}}}}}
		endpoints {locality {region: "eu" zone: "east" sub_zone: "rack"} load_balancing_weight {value: 4}
			lb_endpoints {endpoint {address {socket_address {address: "10.0.0.1" port_value: 80}}} load_balancing_weight {value: 3}}
			lb_endpoints {endpoint {address {socket_address {address: "10.0.0.1" port_value: 81}}}}}`), want); err != nil {
		t.Fatal(err)
	}
	for i := range endpoints {
		rotated := slices.Concat(endpoints[i:], endpoints[:i])
		spec := endpoint.Spec{Cluster: "web", Endpoints: slices.Clone(rotated)}
		if diff := cmp.Diff(want, endpoint.Build(spec), protocmp.Transform()); diff != "" {
			t.Errorf("rotated by %d (-want +got):\n%s", i, diff)
		}
		if !cmp.Equal(spec.Endpoints, rotated) {
			t.Errorf("Build changed its input to %v", spec.Endpoints)
		}
	}
}

func TestValidateNamesTheField(t *testing.T) {
	tests := []struct {
		field  string
		second endpoint.Endpoint
	}{
		{"endpoints[1].address", endpoint.Endpoint{Address: "web.test", Port: 80}},
		{"endpoints[1].address", endpoint.Endpoint{Address: "fe80::1%eth0", Port: 80}},
		{"endpoints[1].port", endpoint.Endpoint{Address: "::1"}},
		{"endpoints[1].locality", endpoint.Endpoint{Address: "::1", Port: 80, Locality: endpoint.Locality{Zone: "\x00"}}},
		{"endpoints", endpoint.Endpoint{Address: "::1", Port: 80, Weight: math.MaxUint32}},
	}
	for _, test := range tests {
		spec := endpoint.Spec{Cluster: "web", Endpoints: []endpoint.Endpoint{{Address: "10.0.0.1", Port: 80}, test.second}}
		if faults := check.FaultsOf(spec.Validate()); len(faults) != 1 || faults[0].Field != test.field {
			t.Errorf("%+v: got %q, want one fault in %s", test.second, faults, test.field)
		}
	}
}
