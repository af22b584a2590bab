package check_test

import (
	"bytes"
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"encoding/pem"
	"slices"
	"strings"
	"testing"

	"github.com/xdskit/xdskit/internal/check"
)

// must is for steps that fail only if the test itself is wrong.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func encode(label string, der []byte) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: label, Bytes: der})
}

type pair struct{ chain, key []byte }

// issue returns a pair in its clean form. It has expired, which Envoy does not mind.
func issue(key crypto.Signer, leaf x509.Certificate) pair {
	return pair{
		encode("CERTIFICATE", must(x509.CreateCertificate(rand.Reader, &leaf, &leaf, key.Public(), key))),
		encode("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(key))),
	}
}

func ecdsaKey(curve elliptic.Curve) *ecdsa.PrivateKey {
	return must(ecdsa.GenerateKey(curve, rand.Reader))
}

var named = x509.Certificate{DNSNames: []string{"a.test"}}

func TestKeyPairIsWrittenAfresh(t *testing.T) {
	rsaKey := must(rsa.GenerateKey(rand.Reader, 2048))
	clean, pkcs1 := issue(rsaKey, named), x509.MarshalPKCS1PrivateKey(rsaKey)
	p384 := issue(ecdsaKey(elliptic.P384()), x509.Certificate{Subject: pkix.Name{CommonName: "a"}})
	edwards := issue(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)), named)
	chained := pair{slices.Concat(clean.chain, p384.chain), clean.key}
	withHeaders := pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Headers: map[string]string{"Comment": "a"}, Bytes: pkcs1})
	for name, test := range map[string]struct{ given, want pair }{
		"P-384 with a common name alone": {p384, p384},
		"Ed25519":                        {edwards, edwards},
		"an intermediate":                {chained, chained},
		"PKCS#1 labelled PRIVATE KEY":    {pair{clean.chain, encode("PRIVATE KEY", pkcs1)}, clean},
		"PEM headers on the key":         {pair{clean.chain, withHeaders}, clean},
		"a key among the certificates":   {pair{slices.Concat(clean.key, clean.chain), clean.key}, clean},
	} {
		chain, key, err := check.KeyPair(test.given.chain, test.given.key)
		if err != nil || !bytes.Equal(chain, test.want.chain) || !bytes.Equal(key, test.want.key) {
			t.Errorf("%s: the pair is not in its clean form; error: %v", name, err)
		}
	}
}

func TestKeyPairRefusesWhatEnvoyWould(t *testing.T) {
	key := ecdsaKey(elliptic.P256())
	sound := issue(key, named)
	mustStaple := pkix.Extension{Id: asn1.ObjectIdentifier{1, 3, 6, 1, 5, 5, 7, 1, 24}, Value: must(asn1.Marshal([]int{5}))}
	threePrimes := must(rsa.GenerateMultiPrimeKey(rand.Reader, 3, 2048)) //nolint:staticcheck // such keys are still about
	for complaint, given := range map[string]pair{
		"no PEM certificate":    {nil, sound.key},
		"key cannot be used":    {sound.chain, nil},
		"does not match":        {sound.chain, issue(ecdsaKey(elliptic.P256()), named).key},
		"cut short":             {slices.Concat(sound.chain, sound.chain[:100]), sound.key},
		"corrupt":               {slices.Concat(sound.chain, encode("CERTIFICATE", []byte("junk"))), sound.key},
		"1024 bits":             issue(must(rsa.GenerateKey(rand.Reader, 1024)), named),
		"more than two primes":  issue(threePrimes, named),
		"P-224":                 issue(ecdsaKey(elliptic.P224()), named),
		"neither a common name": issue(key, x509.Certificate{}),
		"digitalSignature":      issue(key, x509.Certificate{DNSNames: named.DNSNames, KeyUsage: x509.KeyUsageKeyAgreement}),
		"must-staple":           issue(key, x509.Certificate{DNSNames: named.DNSNames, ExtraExtensions: []pkix.Extension{mustStaple}}),
	} {
		if _, _, err := check.KeyPair(given.chain, given.key); err == nil || !strings.Contains(err.Error(), complaint) {
			t.Errorf("got %v, want an error with %q", err, complaint)
		}
	}
}
