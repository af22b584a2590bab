package listener_test

import (
	"math"
	"net/netip"
	"testing"

	listenerv3 "github.com/envoyproxy/go-control-plane/envoy/config/listener/v3"
	hcmv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/network/http_connection_manager/v3"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/listener"
)

func assertProto(t *testing.T, got proto.Message, wantText string) {
	t.Helper()
	want := got.ProtoReflect().New().Interface()
	if err := prototext.Unmarshal([]byte(wantText), want); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got, protocmp.Transform()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func managerOf(t *testing.T, chain *listenerv3.FilterChain) *hcmv3.HttpConnectionManager {
	t.Helper()
	manager := &hcmv3.HttpConnectionManager{}
	if err := chain.Filters[0].GetTypedConfig().UnmarshalTo(manager); err != nil {
		t.Fatal(err)
	}
	return manager
}

func TestChainWithoutRoutesKeepsItsServerName(t *testing.T) {
	built := listener.Build(listener.Spec{Name: "l", Port: 443, TLS: true, Chains: []listener.Chain{{Name: "c", Match: listener.Match{ServerName: "*.Shop.test"}}}})
	assertProto(t, built, `name: "l" address {socket_address {address: "0.0.0.0" port_value: 443}}
		listener_filters {name: "envoy.filters.listener.tls_inspector"
			typed_config {[type.googleapis.com/envoy.extensions.filters.listener.tls_inspector.v3.TlsInspector] {}}}
		filter_chains {name: "c" filter_chain_match {server_names: "*.shop.test"}}`)
}

func TestTLSDefaults(t *testing.T) {
	chain := listener.BuildChain(listener.Chain{Name: "c", Routes: "r", Secrets: []cluster.Secret{{Name: "cert"}}})
	assertProto(t, chain.TransportSocket.GetTypedConfig(), `[type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext] {
		common_tls_context {alpn_protocols: ["h2", "http/1.1"]
			tls_params {tls_minimum_protocol_version: TLSv1_2 tls_maximum_protocol_version: TLSv1_3}
			tls_certificate_sds_secret_configs {name: "cert" sds_config {ads {} resource_api_version: V3}}}}`)
}

func TestAccessLogLineEndsInOneLineBreak(t *testing.T) {
	for _, format := range []string{"%PROTOCOL%", "%PROTOCOL%\n"} {
		chain := listener.BuildChain(listener.Chain{Routes: "r", HTTP: listener.HTTPSettings{AccessLog: &listener.AccessLog{Format: format}}})
		assertProto(t, managerOf(t, chain).AccessLog[0].GetTypedConfig(), `[type.googleapis.com/envoy.extensions.access_loggers.stream.v3.StdoutAccessLog] {
			log_format {text_format_source {inline_string: "%PROTOCOL%\n"}}}`)
	}
}

func TestValidateNamesTheField(t *testing.T) {
	for field, spoil := range map[string]func(*listener.Spec){
		"name":                     func(s *listener.Spec) { s.Name = "" },
		"address":                  func(s *listener.Spec) { s.Address = netip.MustParseAddr("fe80::1%eth0") },
		"dualStack":                func(s *listener.Spec) { s.DualStack = true },
		"port":                     func(s *listener.Spec) { s.Port = 0 },
		"chains":                   func(s *listener.Spec) { s.Chains = nil },
		"chains[0].serverName":     func(s *listener.Spec) { s.Chains[0].ServerName = "*w.test" },
		"chains[0].secrets":        func(s *listener.Spec) { s.Chains[0].Secrets = nil },
		"chains[1].name":           func(s *listener.Spec) { s.Chains[1].Name = "a" },
		"chains[1].match":          func(s *listener.Spec) { s.Chains[1].ServerName = "A.TEST" },
		"chains[0].tls.maxVersion": func(s *listener.Spec) { s.Chains[0].TLS.MaxVersion = "1.1" },
		"chains[0].http.tracing.samplePercent": func(s *listener.Spec) {
			s.Chains[0].HTTP.Tracing = &listener.Tracing{Cluster: "collector", SamplePercent: new(math.NaN())}
		},
	} {
		spec := listener.Spec{Name: "l", Port: 443, TLS: true, Chains: []listener.Chain{
			{Name: "a", Match: listener.Match{ServerName: "a.test"}, Routes: "r", Secrets: []cluster.Secret{{Name: "cert"}}}, {Name: "b"},
		}}
		spoil(&spec)
		if faults := check.FaultsOf(spec.Validate()); len(faults) != 1 || faults[0].Field != field {
			t.Errorf("got %q, want one fault in %s", faults, field)
		}
	}
}
