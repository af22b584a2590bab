//go:build e2e

package e2e

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"testing"
	"time"

	"github.com/xdskit/xdskit/listener"
)

const leafName = "leaf.test"

// issue returns a self-signed pair for leafName, after an edit that may be nil.
func issue(t *testing.T, key crypto.Signer, edit func(*x509.Certificate)) listener.KeyPair {
	t.Helper()
	template := &x509.Certificate{
		Subject:   pkix.Name{CommonName: leafName},
		DNSNames:  []string{leafName},
		NotBefore: time.Now().Add(-2 * time.Hour),
		NotAfter:  time.Now().Add(time.Hour),
	}
	if edit != nil {
		edit(template)
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	must(t, err)
	encodedKey, err := x509.MarshalPKCS8PrivateKey(key)
	must(t, err)
	return listener.KeyPair{Chain: pemBlock("CERTIFICATE", certificate), Key: pemBlock("PRIVATE KEY", encodedKey)}
}

func pemBlock(label string, der []byte) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: label, Bytes: der})
}

func rsaKey(t *testing.T, bits int) *rsa.PrivateKey {
	t.Helper()
	key, err := rsa.GenerateKey(rand.Reader, bits)
	must(t, err)
	return key
}

func ecdsaKey(t *testing.T, curve elliptic.Curve) *ecdsa.PrivateKey {
	t.Helper()
	key, err := ecdsa.GenerateKey(curve, rand.Reader)
	must(t, err)
	return key
}
