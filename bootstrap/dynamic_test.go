package bootstrap_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	bootstrapv3 "github.com/envoyproxy/go-control-plane/envoy/config/bootstrap/v3"
	clusterv3 "github.com/envoyproxy/go-control-plane/envoy/config/cluster/v3"
	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	tlsv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/transport_sockets/tls/v3"

	"github.com/xdskit/xdskit/bootstrap"
	"github.com/xdskit/xdskit/model"
)

var edgeProxy = model.Proxy{Kind: model.Gateway, Namespace: "infra", Name: "edge"}

func dynamic(t *testing.T, options bootstrap.DynamicOptions) *bootstrapv3.Bootstrap {
	t.Helper()
	built, err := bootstrap.Dynamic(edgeProxy, options)
	if err != nil {
		t.Fatal(err)
	}
	if err := built.ValidateAll(); err != nil {
		t.Fatal(err)
	}
	return built
}

func TestDynamicReachesItsServer(t *testing.T) {
	for _, c := range []struct {
		options   bootstrap.DynamicOptions
		host      string
		discovery clusterv3.Cluster_DiscoveryType
		protocol  corev3.ApiConfigSource_ApiType
	}{
		{bootstrap.DynamicOptions{Server: "127.0.0.1:18000"}, "127.0.0.1", clusterv3.Cluster_STATIC, corev3.ApiConfigSource_DELTA_GRPC},
		{bootstrap.DynamicOptions{Server: "[::1]:18000", StateOfTheWorld: true}, "::1", clusterv3.Cluster_STATIC, corev3.ApiConfigSource_GRPC},
		{bootstrap.DynamicOptions{Server: "localhost:18000"}, "localhost", clusterv3.Cluster_STRICT_DNS, corev3.ApiConfigSource_DELTA_GRPC},
	} {
		t.Run(c.options.Server, func(t *testing.T) {
			built := dynamic(t, c.options)
			server, ads := built.StaticResources.Clusters[0], built.DynamicResources.AdsConfig
			address := server.LoadAssignment.Endpoints[0].LbEndpoints[0].GetEndpoint().Address.GetSocketAddress()
			if address.Address != c.host || address.GetPortValue() != 18000 || server.GetType() != c.discovery || server.TransportSocket != nil {
				t.Errorf("the server's cluster is %v", server)
			}
			if ads.ApiType != c.protocol || ads.GrpcServices[0].GetEnvoyGrpc().ClusterName != server.Name {
				t.Errorf("the ADS source is %v", ads)
			}
		})
	}
}

func TestDynamicWaitsForItsFirstConfiguration(t *testing.T) {
	resources := dynamic(t, bootstrap.DynamicOptions{Server: "127.0.0.1:18000"}).DynamicResources
	for _, source := range []*corev3.ConfigSource{resources.CdsConfig, resources.LdsConfig} {
		if timeout := source.InitialFetchTimeout; source.GetAds() == nil || timeout == nil || timeout.AsDuration() != 0 {
			t.Errorf("got the source %v, want ADS with a timeout of zero", source)
		}
	}
}

func TestDynamicVerifiesTheServersName(t *testing.T) {
	for _, c := range []struct {
		server, serverName string
		sni, san           string
		sanType            tlsv3.SubjectAltNameMatcher_SanType
	}{
		{"localhost:18000", "", "localhost", "localhost", tlsv3.SubjectAltNameMatcher_DNS},
		{"127.0.0.1:18000", "", "", "127.0.0.1", tlsv3.SubjectAltNameMatcher_IP_ADDRESS},
		{"127.0.0.1:18000", "xds.test", "xds.test", "xds.test", tlsv3.SubjectAltNameMatcher_DNS},
	} {
		t.Run(c.san, func(t *testing.T) {
			files := &bootstrap.ClientTLS{CAFile: "ca.crt", CertFile: "tls.crt", KeyFile: "tls.key", ServerName: c.serverName}
			socket := dynamic(t, bootstrap.DynamicOptions{Server: c.server, TLS: files}).StaticResources.Clusters[0].TransportSocket
			var got tlsv3.UpstreamTlsContext
			if err := socket.GetTypedConfig().UnmarshalTo(&got); err != nil {
				t.Fatal(err)
			}
			validation, own := got.CommonTlsContext.GetValidationContext(), got.CommonTlsContext.TlsCertificates[0]
			if san := validation.MatchTypedSubjectAltNames[0]; got.Sni != c.sni || san.SanType != c.sanType || san.Matcher.GetExact() != c.san {
				t.Errorf("it sends the name %q and expects %v", got.Sni, san)
			}
			if validation.TrustedCa.GetFilename() != "ca.crt" || own.CertificateChain.GetFilename() != "tls.crt" || own.PrivateKey.GetFilename() != "tls.key" {
				t.Errorf("it trusts %v and presents %v", validation.TrustedCa, own)
			}
		})
	}
}

func TestDynamicRefusesBadInput(t *testing.T) {
	for _, server := range []string{"", "localhost", ":18000", "localhost:0", "localhost:65536", "http://localhost:18000"} {
		if _, err := bootstrap.Dynamic(edgeProxy, bootstrap.DynamicOptions{Server: server}); err == nil || !strings.Contains(err.Error(), "HOST:PORT") {
			t.Errorf("the server %q gave the error %v", server, err)
		}
	}
	for _, files := range []bootstrap.ClientTLS{{}, {CAFile: "ca.crt", CertFile: "tls.crt"}, {CAFile: "ca.crt", KeyFile: "tls.key"}} {
		if _, err := bootstrap.Dynamic(edgeProxy, bootstrap.DynamicOptions{Server: "localhost:18000", TLS: &files}); err == nil {
			t.Errorf("%+v gave no error", files)
		}
	}
	if _, err := bootstrap.Dynamic(model.Proxy{}, bootstrap.DynamicOptions{Server: "localhost:18000"}); !errors.Is(err, model.ErrInvalidProxy) {
		t.Errorf("the zero proxy gave the error %v", err)
	}
}

func TestProxyOfReadsWhatNodeWrote(t *testing.T) {
	for _, proxy := range []model.Proxy{edgeProxy, {Kind: model.Gateway, Name: "neutral"}, {Kind: model.Gateway}} {
		node := bootstrap.Node(proxy, "")
		if got, err := bootstrap.ProxyOf(node); got != proxy || err != nil {
			t.Errorf("%v came back as %v, with the error %v", proxy, got, err)
		}
		if node.Id == "" || node.Cluster == "" {
			t.Errorf("Envoy needs an id and a cluster, but the node is %v", node)
		}
	}
}

func TestProxyOfRefusesOtherNodes(t *testing.T) {
	for _, node := range []*corev3.Node{nil, {Id: "edge"}, bootstrap.Node(model.Proxy{Kind: "unknown"}, "")} {
		if _, err := bootstrap.ProxyOf(node); !errors.Is(err, model.ErrInvalidProxy) {
			t.Errorf("the node %v gave the error %v", node, err)
		}
	}
}

// Running proxies hold these keys while their server is upgraded.
func TestNodeMetadataStaysAsReleased(t *testing.T) {
	node := bootstrap.Node(model.Proxy{
		Kind: model.Sidecar, Namespace: "shop", Name: "web", Dialect: model.Nginx, ClusterID: "east", Network: "one",
		Locality: "eu/a", Labels: "app=web", Capture: model.CaptureNone, Inbound: "80:8080/http",
	}, "")
	got, err := json.Marshal(node.Metadata.AsMap())
	const want = `{"xdskit":{"capture":"none","clusterID":"east","dialect":"nginx","inbound":"80:8080/http","kind":"sidecar",` +
		`"labels":"app=web","locality":"eu/a","name":"web","namespace":"shop","network":"one"}}`
	if err != nil || string(got) != want {
		t.Errorf("got %s and the error %v", got, err)
	}
}
