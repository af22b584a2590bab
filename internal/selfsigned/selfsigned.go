// Package selfsigned makes throwaway certificates.
package selfsigned

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"time"

	"github.com/xdskit/xdskit/listener"
)

const lifetime = 30 * 24 * time.Hour

// New returns a fresh key, and a certificate for the given hosts that it signed itself.
func New(hosts ...string) (listener.KeyPair, error) {
	template := leaf()
	template.DNSNames = hosts
	return create(template, nil)
}

func leaf() *x509.Certificate {
	return &x509.Certificate{Subject: pkix.Name{CommonName: "xdskit throwaway certificate"}, KeyUsage: x509.KeyUsageDigitalSignature}
}

// create makes a key and its certificate. Without an issuer, the key signs it.
func create(template *x509.Certificate, issuer *tls.Certificate) (listener.KeyPair, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return listener.KeyPair{}, err
	}
	if issuer == nil {
		issuer = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	template.NotBefore, template.NotAfter = time.Now().Add(-time.Hour), time.Now().Add(lifetime)
	certificate, err := x509.CreateCertificate(rand.Reader, template, issuer.Leaf, key.Public(), issuer.PrivateKey)
	if err != nil {
		return listener.KeyPair{}, err
	}
	encodedKey, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return listener.KeyPair{}, err
	}
	return listener.KeyPair{
		Chain: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}),
		Key:   pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encodedKey}),
	}, nil
}
