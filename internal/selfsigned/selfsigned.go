// Package selfsigned makes throwaway certificates.
package selfsigned

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"time"

	"github.com/xdskit/xdskit/listener"
)

const lifetime = 30 * 24 * time.Hour

// New returns a fresh key, and a certificate for the given hosts that it signed itself.
func New(hosts ...string) (listener.KeyPair, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return listener.KeyPair{}, err
	}
	template := &x509.Certificate{
		Subject:   pkix.Name{CommonName: "xdskit throwaway certificate"},
		DNSNames:  hosts,
		NotBefore: time.Now().Add(-time.Hour),
		NotAfter:  time.Now().Add(lifetime),
		KeyUsage:  x509.KeyUsageDigitalSignature,
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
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
