//go:build e2e

package e2e

import (
	"bytes"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"encoding/pem"
	"fmt"
	"net"
	"net/url"
	"slices"
	"testing"
	"time"

	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
)

// A keyForm is a key pair, and whether xdskit takes it.
type keyForm struct {
	name     string
	pair     listener.KeyPair
	accepted bool
}

func TestAcceptedKeyPairsServe(t *testing.T) {
	t.Parallel()
	s := scenario{neutral: true}
	var exchanges []exchange
	for i, form := range slices.Concat(keyTypes(t), leafForms(t), pemForms(t)) {
		_, err := listener.BuildSecret("secret", form.pair)
		if (err == nil) != form.accepted {
			t.Errorf("%s: the error is %v, want accepted = %t", form.name, err, form.accepted)
		}
		if err == nil {
			host := fmt.Sprint("form-", i)
			s.objects = append(s.objects, model.Listener{Name: host, Port: 443, Hostname: host, Certificates: []listener.KeyPair{form.pair}})
			exchanges = append(exchanges, exchange{name: form.name, url: "https://" + host + "/", status: 404})
		}
	}
	s.serve(t).check(t, exchanges)
}

func keyTypes(t *testing.T) []keyForm {
	t.Helper()
	_, edwards, err := ed25519.GenerateKey(rand.Reader)
	must(t, err)
	threePrimes, err := rsa.GenerateMultiPrimeKey(rand.Reader, 3, 2048) //nolint:staticcheck // such keys exist, and must be refused
	must(t, err)
	return []keyForm{
		{"RSA 1024", issue(t, rsaKey(t, 1024), nil), false},
		{"RSA 2048", issue(t, rsaKey(t, 2048), nil), true},
		{"RSA 2056", issue(t, rsaKey(t, 2056), nil), true},
		{"RSA with three primes", issue(t, threePrimes, nil), false},
		{"P-224", issue(t, ecdsaKey(t, elliptic.P224()), nil), false},
		{"P-256", issue(t, ecdsaKey(t, elliptic.P256()), nil), true},
		{"P-384", issue(t, ecdsaKey(t, elliptic.P384()), nil), true},
		{"P-521", issue(t, ecdsaKey(t, elliptic.P521()), nil), true},
		{"Ed25519", issue(t, edwards, nil), true},
	}
}

func leafForms(t *testing.T) []keyForm {
	t.Helper()
	key := ecdsaKey(t, elliptic.P256())
	unnamed := func(edit func(*x509.Certificate)) listener.KeyPair {
		return issue(t, key, func(c *x509.Certificate) {
			c.Subject, c.DNSNames = pkix.Name{Organization: []string{"org"}}, nil
			edit(c)
		})
	}
	extended := func(id asn1.ObjectIdentifier, value ...byte) listener.KeyPair {
		return issue(t, key, func(c *x509.Certificate) { c.ExtraExtensions = []pkix.Extension{{Id: id, Value: value}} })
	}
	encipherOnly := func(c *x509.Certificate) { c.KeyUsage = x509.KeyUsageKeyEncipherment }
	tlsFeature := asn1.ObjectIdentifier{1, 3, 6, 1, 5, 5, 7, 1, 24}
	return []keyForm{
		{"no name", unnamed(func(*x509.Certificate) {}), false},
		{"a common name alone", unnamed(func(c *x509.Certificate) { c.Subject.CommonName = leafName }), true},
		{"an IP address alone", unnamed(func(c *x509.Certificate) { c.IPAddresses = []net.IP{net.IPv6loopback} }), true},
		{"a URI alone", unnamed(func(c *x509.Certificate) { c.URIs = []*url.URL{{Scheme: "spiffe", Host: leafName}} }), true},
		{"an email address alone", unnamed(func(c *x509.Certificate) { c.EmailAddresses = []string{"a@" + leafName} }), false},
		{"ECDSA with an empty key usage", extended(asn1.ObjectIdentifier{2, 5, 29, 15}, 3, 1, 0), false},
		{"expired", issue(t, key, func(c *x509.Certificate) { c.NotAfter = time.Now().Add(-time.Hour) }), true},
		{"must-staple", extended(tlsFeature, 0x30, 3, 2, 1, 5), false},
		{"another TLS feature", extended(tlsFeature, 0x30, 3, 2, 1, 17), true},
		{"ECDSA that may not sign", issue(t, key, encipherOnly), false},
		{"RSA that may not sign", issue(t, rsaKey(t, 2048), encipherOnly), true},
	}
}

func pemForms(t *testing.T) []keyForm {
	t.Helper()
	key, ecKey := rsaKey(t, 2048), ecdsaKey(t, elliptic.P256())
	pair, other := issue(t, key, nil), issue(t, ecKey, nil)
	pkcs1 := x509.MarshalPKCS1PrivateKey(key)
	sec1, err := x509.MarshalECPrivateKey(ecKey)
	must(t, err)
	withKey := func(key []byte) listener.KeyPair { return listener.KeyPair{Chain: pair.Chain, Key: key} }
	withChain := func(parts ...[]byte) listener.KeyPair {
		return listener.KeyPair{Chain: slices.Concat(parts...), Key: pair.Key}
	}
	return []keyForm{
		{"PKCS#1", withKey(pemBlock("RSA PRIVATE KEY", pkcs1)), true},
		{"PKCS#1 labelled PRIVATE KEY", withKey(pemBlock("PRIVATE KEY", pkcs1)), true},
		{"headers on the key", withKey(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Headers: map[string]string{"Comment": "x"}, Bytes: pkcs1})), true},
		{"SEC 1", listener.KeyPair{Chain: other.Chain, Key: pemBlock("EC PRIVATE KEY", sec1)}, true},
		{"another's key", withKey(other.Key), false},
		{"two certificates", withChain(pair.Chain, other.Chain), true},
		{"the leaf last", withChain(other.Chain, pair.Chain), false},
		{"a key in the chain", withChain(pair.Key, pair.Chain, other.Key), true},
		{"comments in the chain", withChain([]byte("# leaf\n"), pair.Chain, []byte("subject=\xff\n"), other.Chain, []byte("end")), true},
		{"CRLF", withChain(bytes.ReplaceAll(pair.Chain, []byte("\n"), []byte("\r\n"))), true},
		{"a corrupt block after the leaf", withChain(pair.Chain, pemBlock("CERTIFICATE", []byte("junk"))), false},
		{"a cut block after the leaf", withChain(pair.Chain, other.Chain[:200]), false},
	}
}
