package listener

import (
	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	tlsv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/transport_sockets/tls/v3"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/tlscontext"
)

// TLSSettings limit what a chain negotiates. The zero value allows TLS 1.2 and
// 1.3, with Envoy's ciphers.
type TLSSettings struct {
	// MinVersion and MaxVersion are "1.0", "1.1", "1.2" or "1.3".
	MinVersion string `yaml:"minVersion"`
	MaxVersion string `yaml:"maxVersion"`
	// Ciphers are OpenSSL names in order of preference. They apply up to TLS 1.2.
	Ciphers []string `yaml:"ciphers"`
	// PreferClientCiphers goes by the client's order.
	PreferClientCiphers bool `yaml:"preferClientCiphers"`
	// Curves are those for key exchange, in order of preference.
	Curves []string `yaml:"curves"`
	// ALPN replaces the protocols that a chain offers: h2 and http/1.1 if it serves HTTP, else none.
	ALPN []string `yaml:"alpn"`
}

// Validate reports all that would make Envoy refuse the settings or every client.
func (s TLSSettings) Validate() error {
	var faults check.Faults
	faults.Add("", s.limits().Validate())
	for i, protocol := range s.ALPN {
		faults.AddItem("alpn", i, check.ALPN(protocol))
	}
	return faults.Err()
}

func (s TLSSettings) limits() tlscontext.Limits {
	return tlscontext.Limits{MinVersion: s.MinVersion, MaxVersion: s.MaxVersion, Ciphers: s.Ciphers, Curves: s.Curves}
}

func buildTransportSocket(c Chain) *corev3.TransportSocket {
	common := &tlsv3.CommonTlsContext{AlpnProtocols: c.TLS.ALPN, TlsParams: c.TLS.limits().Build()}
	if len(c.TLS.ALPN) == 0 && c.Routes != "" {
		common.AlpnProtocols = []string{"h2", "http/1.1"}
	}
	for _, secret := range c.Secrets {
		common.TlsCertificateSdsSecretConfigs = append(common.TlsCertificateSdsSecretConfigs, secret.Build())
	}
	context := &tlsv3.DownstreamTlsContext{CommonTlsContext: common, PreferClientCiphers: c.TLS.PreferClientCiphers}
	c.Clients.apply(context)
	return tlscontext.Socket(context)
}
