package bootstrap

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"time"

	bootstrapv3 "github.com/envoyproxy/go-control-plane/envoy/config/bootstrap/v3"
	clusterv3 "github.com/envoyproxy/go-control-plane/envoy/config/cluster/v3"
	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	tlsv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/transport_sockets/tls/v3"
	httpv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/upstreams/http/v3"
	matcherv3 "github.com/envoyproxy/go-control-plane/envoy/type/matcher/v3"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/model"
)

// The name has a "|" so that no hook can add a cluster of the same one.
const serverCluster = "xdskit|server"

// DynamicOptions say how a proxy reaches its server. Only Server is required.
type DynamicOptions struct {
	_ [0]func() // not comparable, so that it can gain any field

	// Server is the xDS server's HOST:PORT.
	Server string
	// StateOfTheWorld selects that protocol in place of delta. It sends more, and can
	// fail a few requests if the content changes while the proxy is disconnected.
	StateOfTheWorld bool
	// NodeID names the proxy in the server's logs, as for [Node].
	NodeID string
	// Admin is where Envoy serves its admin interface, which has no authentication. The zero
	// value opens none.
	Admin netip.AddrPort
	// TLS secures the connection to the server, which is plaintext if this is nil.
	TLS *ClientTLS
}

// ClientTLS names PEM files on the proxy's machine.
type ClientTLS struct {
	// CAFile has the authorities that may sign the server's certificate. It is required.
	CAFile string
	// CertFile and KeyFile prove which proxy this is. Both may be empty.
	CertFile, KeyFile string
	// ServerName must be in the server's certificate. It is the host of
	// [DynamicOptions.Server] if empty.
	ServerName string
}

// Dynamic returns a configuration with which Envoy fetches all else from a server, over ADS. It
// holds no secret, and belongs to the caller.
//
// The error for a proxy that is invalid, or is a gRPC client (see [GRPC]), wraps [model.ErrInvalidProxy].
func Dynamic(proxy model.Proxy, options DynamicOptions) (*bootstrapv3.Bootstrap, error) {
	if err := proxy.Validate(); err != nil {
		return nil, err
	}
	if proxy.Kind == model.GRPC {
		return nil, fmt.Errorf("%w: a gRPC client has a bootstrap of another form", model.ErrInvalidProxy)
	}
	server, err := buildServerCluster(options)
	if err != nil {
		return nil, err
	}
	built := base(options.Admin)
	built.Node = Node(proxy, options.NodeID)
	built.StaticResources.Clusters = []*clusterv3.Cluster{server}
	// By default Envoy gives up after 15 seconds, and reports ready with nothing to serve.
	patient := cluster.ConfigSource{}.Build()
	patient.InitialFetchTimeout = durationpb.New(0)
	built.DynamicResources = &bootstrapv3.Bootstrap_DynamicResources{
		AdsConfig: buildADS(options),
		CdsConfig: patient,
		LdsConfig: proto.CloneOf(patient),
	}
	return built, nil
}

func buildADS(options DynamicOptions) *corev3.ApiConfigSource {
	ads := cluster.ConfigSource{Cluster: serverCluster, Delta: !options.StateOfTheWorld}.Build().GetApiConfigSource()
	ads.SetNodeOnFirstMessageOnly = true
	grpc := ads.GrpcServices[0].GetEnvoyGrpc()
	grpc.Authority = options.Server
	// The default waits up to 30 seconds between attempts to reconnect.
	grpc.RetryPolicy = &corev3.RetryPolicy{RetryBackOff: &corev3.BackoffStrategy{
		BaseInterval: durationpb.New(250 * time.Millisecond),
		MaxInterval:  durationpb.New(3 * time.Second),
	}}
	return ads
}

func buildServerCluster(options DynamicOptions) (*clusterv3.Cluster, error) {
	host, digits, splitErr := net.SplitHostPort(options.Server)
	port, portErr := strconv.ParseUint(digits, 10, 16)
	server := endpoint.Endpoint{Address: host, Port: uint16(port)}
	if cmp.Or(splitErr, portErr, server.Validate()) != nil {
		return nil, fmt.Errorf("the server's address %q is not HOST:PORT", options.Server)
	}
	built := cluster.Build(cluster.Spec{Name: cluster.Named(serverCluster), DNS: []endpoint.Endpoint{server}})
	built.WaitForWarmOnInit = nil
	if _, err := check.IP(host); err == nil {
		built.ClusterDiscoveryType = &clusterv3.Cluster_Type{Type: clusterv3.Cluster_STATIC}
	}
	built.TypedExtensionProtocolOptions = http2WithKeepalive()
	if options.TLS == nil {
		return built, nil
	}
	var err error
	built.TransportSocket, err = options.TLS.build(host)
	return built, err
}

// Without pings, a server that vanished would never be noticed.
func http2WithKeepalive() map[string]*anypb.Any {
	options := &httpv3.HttpProtocolOptions{UpstreamProtocolOptions: &httpv3.HttpProtocolOptions_ExplicitHttpConfig_{
		ExplicitHttpConfig: &httpv3.HttpProtocolOptions_ExplicitHttpConfig{
			ProtocolConfig: &httpv3.HttpProtocolOptions_ExplicitHttpConfig_Http2ProtocolOptions{
				Http2ProtocolOptions: &corev3.Http2ProtocolOptions{ConnectionKeepalive: &corev3.KeepaliveSettings{
					Interval: durationpb.New(30 * time.Second),
					Timeout:  durationpb.New(20 * time.Second),
				}},
			},
		},
	}}
	return map[string]*anypb.Any{string(proto.MessageName(options)): wire.Pack(options)}
}

func (c ClientTLS) build(host string) (*corev3.TransportSocket, error) {
	switch {
	case c.CAFile == "":
		return nil, errors.New("TLS needs a CA file, or any server would be believed")
	case (c.CertFile == "") != (c.KeyFile == ""):
		return nil, errors.New("a client certificate needs both its certificate file and its key file")
	}
	file := func(path string) *corev3.DataSource {
		return &corev3.DataSource{Specifier: &corev3.DataSource_Filename{Filename: path}}
	}
	name := cmp.Or(c.ServerName, host)
	expected := &tlsv3.SubjectAltNameMatcher{
		SanType: tlsv3.SubjectAltNameMatcher_DNS,
		Matcher: &matcherv3.StringMatcher{MatchPattern: &matcherv3.StringMatcher_Exact{Exact: name}},
	}
	context := &tlsv3.UpstreamTlsContext{Sni: name, CommonTlsContext: &tlsv3.CommonTlsContext{
		AlpnProtocols: []string{"h2"},
		TlsParams:     &tlsv3.TlsParameters{TlsMaximumProtocolVersion: tlsv3.TlsParameters_TLSv1_3}, // as a client, Envoy stops at 1.2
		ValidationContextType: &tlsv3.CommonTlsContext_ValidationContext{ValidationContext: &tlsv3.CertificateValidationContext{
			TrustedCa:                 file(c.CAFile),
			MatchTypedSubjectAltNames: []*tlsv3.SubjectAltNameMatcher{expected},
		}},
	}}
	if _, err := check.IP(name); err == nil {
		context.Sni, expected.SanType = "", tlsv3.SubjectAltNameMatcher_IP_ADDRESS
	}
	if c.CertFile != "" {
		context.CommonTlsContext.TlsCertificates = []*tlsv3.TlsCertificate{{CertificateChain: file(c.CertFile), PrivateKey: file(c.KeyFile)}}
	}
	return &corev3.TransportSocket{
		Name:       "envoy.transport_sockets.tls",
		ConfigType: &corev3.TransportSocket_TypedConfig{TypedConfig: wire.Pack(context)},
	}, nil
}
