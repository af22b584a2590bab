package listener

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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
	// Curves are those for key exchange, in order of preference.
	Curves []string `yaml:"curves"`
	// ALPN replaces the protocols that a chain offers: h2 and http/1.1 if it serves HTTP, else none.
	ALPN []string `yaml:"alpn"`
}

// Validate reports all that would make Envoy refuse the settings or every client.
func (s TLSSettings) Validate() error {
	var faults check.Faults
	lowest, highest := s.versions()
	faults.Require(lowest != tlsv3.TlsParameters_TLS_AUTO, "minVersion", "must be 1.0, 1.1, 1.2 or 1.3")
	faults.Require(highest != tlsv3.TlsParameters_TLS_AUTO, "maxVersion", "must be 1.0, 1.1, 1.2 or 1.3")
	faults.Require(len(faults) > 0 || lowest <= highest, "maxVersion", "must not be below minVersion, which is 1.2 unless set")
	for i, cipher := range s.Ciphers {
		if known := ciphers(); !slices.Contains(known, cipher) {
			faults.AddItem("ciphers", i, fmt.Errorf("%q is not a cipher that Envoy has; use %s", cipher, strings.Join(known, ", ")))
		}
	}
	for i, curve := range s.Curves {
		known := []string{"X25519", "X25519MLKEM768", "P-256", "P-384", "P-521"}
		faults.Require(slices.Contains(known, curve) && !slices.Contains(s.Curves[:i], curve), check.Item("curves", i), "must be one of "+strings.Join(known, ", ")+", each once")
	}
	for i, protocol := range s.ALPN {
		faults.AddItem("alpn", i, check.ALPN(protocol))
	}
	return faults.Err()
}

// ciphers lists BoringSSL's. Any other name makes Envoy refuse the listener.
func ciphers() []string {
	return []string{
		"ECDHE-ECDSA-AES128-GCM-SHA256", "ECDHE-RSA-AES128-GCM-SHA256",
		"ECDHE-ECDSA-AES256-GCM-SHA384", "ECDHE-RSA-AES256-GCM-SHA384",
		"ECDHE-ECDSA-CHACHA20-POLY1305", "ECDHE-RSA-CHACHA20-POLY1305",
		"ECDHE-ECDSA-AES128-SHA", "ECDHE-RSA-AES128-SHA", "ECDHE-ECDSA-AES256-SHA", "ECDHE-RSA-AES256-SHA",
		"AES128-GCM-SHA256", "AES256-GCM-SHA384", "AES128-SHA", "AES256-SHA",
	}
}

// versions returns TLS_AUTO for one that is unknown.
func (s TLSSettings) versions() (lowest, highest tlsv3.TlsParameters_TlsProtocol) {
	byName := map[string]tlsv3.TlsParameters_TlsProtocol{
		"1.0": tlsv3.TlsParameters_TLSv1_0,
		"1.1": tlsv3.TlsParameters_TLSv1_1,
		"1.2": tlsv3.TlsParameters_TLSv1_2,
		"1.3": tlsv3.TlsParameters_TLSv1_3,
	}
	return byName[cmp.Or(s.MinVersion, "1.2")], byName[cmp.Or(s.MaxVersion, "1.3")]
}

func buildTransportSocket(c Chain) *corev3.TransportSocket {
	lowest, highest := c.TLS.versions()
	common := &tlsv3.CommonTlsContext{
		AlpnProtocols: c.TLS.ALPN,
		TlsParams: &tlsv3.TlsParameters{
			TlsMinimumProtocolVersion: lowest,
			TlsMaximumProtocolVersion: highest,
			CipherSuites:              c.TLS.Ciphers,
			EcdhCurves:                c.TLS.Curves,
		},
	}
	if len(c.TLS.ALPN) == 0 && c.Routes != "" {
		common.AlpnProtocols = []string{"h2", "http/1.1"}
	}
	for _, secret := range c.Secrets {
		common.TlsCertificateSdsSecretConfigs = append(common.TlsCertificateSdsSecretConfigs, secret.Build())
	}
	context := &tlsv3.DownstreamTlsContext{CommonTlsContext: common}
	c.Clients.apply(context)
	return tlscontext.Socket(context)
}
