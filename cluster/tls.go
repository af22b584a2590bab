package cluster

import (
	"cmp"
	"time"

	clusterv3 "github.com/envoyproxy/go-control-plane/envoy/config/cluster/v3"
	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	proxyprotocolv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/transport_sockets/proxy_protocol/v3"
	rawbufferv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/transport_sockets/raw_buffer/v3"
	tlsv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/transport_sockets/tls/v3"
	"google.golang.org/protobuf/proto"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/tlscontext"
	"github.com/xdskit/xdskit/internal/wire"
)

// A server name is at most this long in a handshake.
const maxServerNameLength = 255

// TLS has a cluster's connections encrypted.
type TLS struct {
	ServerName string
	// CA signs the backend's certificate. Without one, any is believed.
	CA Secret
	// Names are those of which that certificate must have one, if any. A URI that ends
	// in "/" stands for all below it.
	Names []string
	// NameFromRequest has an HTTP request's host replace ServerName, and Names too
	// unless KeepNames is set.
	NameFromRequest, KeepNames bool
	// Certificate is the proxy's own, if it is to show one.
	Certificate Secret
	// MinVersion and MaxVersion are "1.0" to "1.3", and else 1.2 and 1.3. Ciphers are OpenSSL names.
	MinVersion, MaxVersion string
	Ciphers                []string
	// ALPN replaces the protocols that Envoy would offer.
	ALPN []string
	// OnlyMarked sends plain text to the endpoints that are not marked MutualTLS.
	OnlyMarked bool
	// ByProvider reads the secrets' names as those of certificate providers, which is
	// what gRPC clients have in place of SDS.
	ByProvider bool
}

// Secret refers to a certificate or an authority that arrives by SDS. The zero value is none.
type Secret struct {
	Name   string
	Source ConfigSource
	// InitialFetchTimeout is how long its cluster or listener waits for it at first. Zero means 15 seconds.
	InitialFetchTimeout time.Duration
}

// Validate reports all that is wrong with a reference, which may be zero.
func (s Secret) Validate() error {
	if s == (Secret{}) {
		return nil
	}
	return cmp.Or(check.Name(s.Name), s.Source.Validate(), check.Timeout(&s.InitialFetchTimeout))
}

// Build returns the reference as an Envoy message.
func (s Secret) Build() *tlsv3.SdsSecretConfig {
	source := s.Source.Build()
	source.InitialFetchTimeout = durationIfSet(s.InitialFetchTimeout)
	return &tlsv3.SdsSecretConfig{Name: s.Name, SdsConfig: source}
}

// Validate reports all that would make Envoy refuse the settings.
func (t TLS) Validate() error {
	var faults check.Faults
	if t.ServerName != "" {
		faults.Add("serverName", check.Name(t.ServerName))
		faults.Require(len(t.ServerName) <= maxServerNameLength, "serverName", "is longer than 255 bytes")
	}
	faults.Add("ca", t.CA.Validate())
	faults.Add("certificate", t.Certificate.Validate())
	faults.Require(len(t.Names) == 0 || t.CA.Name != "", "names", "need a CA")
	for i, name := range t.Names {
		faults.AddItem("names", i, check.Name(name))
	}
	faults.Add("", t.limits().Validate())
	for i, protocol := range t.ALPN {
		faults.AddItem("alpn", i, check.ALPN(protocol))
	}
	return faults.Err()
}

func (t TLS) limits() tlscontext.Limits {
	return tlscontext.Limits{MinVersion: t.MinVersion, MaxVersion: t.MaxVersion, Ciphers: t.Ciphers}
}

func applyTransport(built *clusterv3.Cluster, s Spec) {
	tls, version := s.Policy.TLS, s.Policy.ProxyProtocol
	if tls == nil || tls.OnlyMarked {
		built.TransportSocket = withProxyHeader(nil, version)
	}
	if tls == nil {
		return
	}
	socket := withProxyHeader(tlscontext.Socket(tls.build()), version)
	if tls.OnlyMarked {
		built.TransportSocketMatches = []*clusterv3.Cluster_TransportSocketMatch{{Name: "mutual", Match: tlscontext.MutualMark(), TransportSocket: socket}}
	} else {
		built.TransportSocket = socket
	}
}

func (t TLS) build() *tlsv3.UpstreamTlsContext {
	common := &tlsv3.CommonTlsContext{AlpnProtocols: t.ALPN}
	rules := &tlsv3.CertificateValidationContext{MatchTypedSubjectAltNames: tlscontext.Names(t.Names)}
	if t.ByProvider {
		t.useProviders(common, rules)
		return &tlsv3.UpstreamTlsContext{Sni: t.ServerName, CommonTlsContext: common}
	}
	common.TlsParams = t.limits().Build()
	if t.Certificate.Name != "" {
		common.TlsCertificateSdsSecretConfigs = []*tlsv3.SdsSecretConfig{t.Certificate.Build()}
	}
	if t.CA.Name != "" {
		tlscontext.Verify(common, t.CA.Build(), rules)
	}
	return &tlsv3.UpstreamTlsContext{Sni: t.ServerName, CommonTlsContext: common}
}

func (t TLS) useProviders(common *tlsv3.CommonTlsContext, rules *tlsv3.CertificateValidationContext) {
	if t.Certificate.Name != "" {
		common.TlsCertificateProviderInstance = &tlsv3.CertificateProviderPluginInstance{InstanceName: t.Certificate.Name}
	}
	rules.CaCertificateProviderInstance = &tlsv3.CertificateProviderPluginInstance{InstanceName: t.CA.Name}
	for _, typed := range rules.MatchTypedSubjectAltNames {
		rules.MatchSubjectAltNames = append(rules.MatchSubjectAltNames, typed.Matcher) //nolint:staticcheck // gRPC reads only this form
	}
	rules.MatchTypedSubjectAltNames = nil
	common.ValidationContextType = &tlsv3.CommonTlsContext_ValidationContext{ValidationContext: rules}
}

// withProxyHeader takes a nil socket for plain text.
func withProxyHeader(socket *corev3.TransportSocket, version uint8) *corev3.TransportSocket {
	if version == 0 {
		return socket
	}
	typed := func(name string, config proto.Message) *corev3.TransportSocket {
		return &corev3.TransportSocket{Name: name, ConfigType: &corev3.TransportSocket_TypedConfig{TypedConfig: wire.Pack(config)}}
	}
	return typed("envoy.transport_sockets.upstream_proxy_protocol", &proxyprotocolv3.ProxyProtocolUpstreamTransport{
		Config:          &corev3.ProxyProtocolConfig{Version: corev3.ProxyProtocolConfig_Version(version - 1)},
		TransportSocket: cmp.Or(socket, typed("envoy.transport_sockets.raw_buffer", &rawbufferv3.RawBuffer{})),
	})
}
