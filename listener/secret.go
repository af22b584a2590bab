package listener

import (
	"fmt"
	"io"

	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	tlsv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/transport_sockets/tls/v3"

	"github.com/xdskit/xdskit/internal/check"
)

// KeyPair is a certificate chain and the private key of its leaf, both in PEM.
type KeyPair struct {
	Chain []byte
	Key   []byte `json:"-"`
}

// Format keeps the key out of whatever prints the pair.
func (KeyPair) Format(f fmt.State, _ rune) {
	_, _ = io.WriteString(f, "KeyPair{redacted}") // fmt reports its own write errors
}

// BuildSecret returns the secret that a chain names to serve pair, or why Envoy
// would refuse it. The error never quotes the key.
func BuildSecret(name string, pair KeyPair) (*tlsv3.Secret, error) {
	if err := check.Name(name); err != nil {
		return nil, fmt.Errorf("name: %w", err)
	}
	chain, key, err := check.KeyPair(pair.Chain, pair.Key)
	if err != nil {
		return nil, err
	}
	return &tlsv3.Secret{
		Name: name,
		Type: &tlsv3.Secret_TlsCertificate{TlsCertificate: &tlsv3.TlsCertificate{
			CertificateChain: &corev3.DataSource{Specifier: &corev3.DataSource_InlineString{InlineString: string(chain)}},
			PrivateKey:       &corev3.DataSource{Specifier: &corev3.DataSource_InlineString{InlineString: string(key)}},
		}},
	}, nil
}
