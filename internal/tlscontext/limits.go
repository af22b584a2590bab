package tlscontext

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	tlsv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/transport_sockets/tls/v3"

	"github.com/xdskit/xdskit/internal/check"
)

// Limits bound what a context negotiates. The zero value allows TLS 1.2 and 1.3, with Envoy's ciphers.
type Limits struct {
	MinVersion, MaxVersion string
	Ciphers, Curves        []string
}

// Ciphers lists BoringSSL's. Any other name makes Envoy refuse the context.
func Ciphers() []string {
	return append(DefaultCiphers(),
		"ECDHE-ECDSA-AES128-SHA", "ECDHE-RSA-AES128-SHA", "ECDHE-ECDSA-AES256-SHA", "ECDHE-RSA-AES256-SHA",
		"AES128-GCM-SHA256", "AES256-GCM-SHA384", "AES128-SHA", "AES256-SHA")
}

// DefaultCiphers lists those that Envoy offers unasked.
func DefaultCiphers() []string {
	return []string{
		"ECDHE-ECDSA-AES128-GCM-SHA256", "ECDHE-RSA-AES128-GCM-SHA256",
		"ECDHE-ECDSA-AES256-GCM-SHA384", "ECDHE-RSA-AES256-GCM-SHA384",
		"ECDHE-ECDSA-CHACHA20-POLY1305", "ECDHE-RSA-CHACHA20-POLY1305",
	}
}

// Validate reports all that would make Envoy refuse the limits or every peer.
func (l Limits) Validate() error {
	var faults check.Faults
	lowest, highest := l.versions()
	faults.Require(lowest != tlsv3.TlsParameters_TLS_AUTO, "minVersion", "must be 1.0, 1.1, 1.2 or 1.3")
	faults.Require(highest != tlsv3.TlsParameters_TLS_AUTO, "maxVersion", "must be 1.0, 1.1, 1.2 or 1.3")
	faults.Require(len(faults) > 0 || lowest <= highest, "maxVersion", "must not be below minVersion, which is 1.2 unless set")
	for i, cipher := range l.Ciphers {
		if known := Ciphers(); !slices.Contains(known, cipher) {
			faults.AddItem("ciphers", i, fmt.Errorf("%q is not a cipher that Envoy has; use %s", cipher, strings.Join(known, ", ")))
		}
	}
	for i, curve := range l.Curves {
		known := []string{"X25519", "X25519MLKEM768", "P-256", "P-384", "P-521"}
		isRepeated := slices.Contains(l.Curves[:i], curve)
		faults.Require(slices.Contains(known, curve) && !isRepeated, check.Item("curves", i), "must be one of "+strings.Join(known, ", ")+", each once")
	}
	return faults.Err()
}

// versions returns TLS_AUTO for one that is unknown.
func (l Limits) versions() (lowest, highest tlsv3.TlsParameters_TlsProtocol) {
	byName := map[string]tlsv3.TlsParameters_TlsProtocol{
		"1.0": tlsv3.TlsParameters_TLSv1_0,
		"1.1": tlsv3.TlsParameters_TLSv1_1,
		"1.2": tlsv3.TlsParameters_TLSv1_2,
		"1.3": tlsv3.TlsParameters_TLSv1_3,
	}
	return byName[cmp.Or(l.MinVersion, "1.2")], byName[cmp.Or(l.MaxVersion, "1.3")]
}

// Build returns valid limits as an Envoy message. It spells out both versions, since as a client Envoy stops at 1.2.
func (l Limits) Build() *tlsv3.TlsParameters {
	lowest, highest := l.versions()
	return &tlsv3.TlsParameters{TlsMinimumProtocolVersion: lowest, TlsMaximumProtocolVersion: highest, CipherSuites: l.Ciphers, EcdhCurves: l.Curves}
}
