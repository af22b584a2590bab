package selfsigned

import (
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"net/url"
	"strings"

	"github.com/xdskit/xdskit/listener"
)

// Authority signs throwaway certificates.
type Authority struct {
	// Certificate is its own, in PEM, for those who trust it.
	Certificate []byte
	signer      tls.Certificate
}

// NewAuthority returns one with a fresh key.
func NewAuthority() (*Authority, error) {
	pair, err := create(&x509.Certificate{
		Subject:               pkix.Name{CommonName: "xdskit throwaway authority"},
		KeyUsage:              x509.KeyUsageCertSign,
		IsCA:                  true,
		BasicConstraintsValid: true,
	}, nil)
	if err != nil {
		return nil, err
	}
	signer, err := tls.X509KeyPair(pair.Chain, pair.Key)
	if err != nil {
		return nil, err
	}
	return &Authority{Certificate: pair.Chain, signer: signer}, nil
}

// Issue returns a fresh key, and a certificate that suits a server or a client. Each name
// is a host, or a URI such as spiffe://cluster.local/ns/shop/sa/web.
func (a *Authority) Issue(names ...string) (listener.KeyPair, error) {
	template := leaf()
	for _, name := range names {
		if !strings.Contains(name, "://") {
			template.DNSNames = append(template.DNSNames, name)
			continue
		}
		uri, err := url.Parse(name)
		if err != nil {
			return listener.KeyPair{}, err
		}
		template.URIs = append(template.URIs, uri)
	}
	return create(template, &a.signer)
}
