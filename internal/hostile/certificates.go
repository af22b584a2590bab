package hostile

import (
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
	"net"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/xdskit/xdskit/listener"
)

// pem spoils the text of a certificate or key, or one byte of what it encodes.
func (t *twister) pem(old string) string {
	block, _ := pem.Decode([]byte(old))
	if block == nil || len(block.Bytes) == 0 || t.IntN(3) == 0 {
		return pick(t.Rand, []string{
			old + old, old + old[:len(old)/2], old[:len(old)/2], "junk\n" + old + "junk", strings.ReplaceAll(old, "\n", "\r\n"),
			strings.ReplaceAll(old, "\n", ""), strings.Replace(old, "\n", "\nProc-Type: 4,ENCRYPTED\n\n", 1), old + "\x00", strings.Repeat(old, 50), "",
		})
	}
	block.Bytes[t.IntN(1<<16)%len(block.Bytes)] ^= 1 << t.IntN(8)
	return string(pem.EncodeToMemory(block))
}

// KeyPairs returns certificates with their own keys, each odd in one way.
func KeyPairs() []listener.KeyPair { return slices.Clone(keyPairs()) }

var keyPairs = sync.OnceValue(func() (pairs []listener.KeyPair) {
	names := []string{"example.com"}
	usual := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	for _, key := range []crypto.Signer{
		must(ecdsa.GenerateKey(elliptic.P224(), rand.Reader)), must(ecdsa.GenerateKey(elliptic.P521(), rand.Reader)),
		must(rsa.GenerateKey(rand.Reader, 1024)), ed25519.NewKeyFromSeed([]byte(rand.Text() + rand.Text())[:ed25519.SeedSize]),
	} {
		pairs = append(pairs, issue(key, x509.Certificate{DNSNames: names}))
	}
	extension := func(critical bool, value string, id ...int) x509.Certificate {
		return x509.Certificate{DNSNames: names, ExtraExtensions: []pkix.Extension{{Id: asn1.ObjectIdentifier(id), Critical: critical, Value: []byte(value)}}}
	}
	for _, leaf := range []x509.Certificate{
		{},
		{Subject: pkix.Name{CommonName: "a\x00b"}},
		{Subject: pkix.Name{Organization: names}},
		{EmailAddresses: []string{"a@example.com"}},
		{IPAddresses: []net.IP{net.IPv6loopback}},
		{URIs: []*url.URL{{Scheme: "spiffe", Host: "a"}}},
		{DNSNames: []string{"", "*", "*.", "*.*.test", "A.TEST", "a.test", "a b", "a\x00b"}},
		{DNSNames: slices.Repeat(names, 1000)},
		{DNSNames: names, NotBefore: time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)},
		{DNSNames: names, KeyUsage: x509.KeyUsageCertSign, IsCA: true, BasicConstraintsValid: true},
		{DNSNames: names, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageCodeSigning}},
		extension(true, "\x05\x00", 1, 2, 3),                                 // unknown and critical
		extension(false, "\x30\x03\x02\x01\x05", 1, 3, 6, 1, 5, 5, 7, 1, 24), // must-staple
		extension(false, "\x30\x03\x02\x01\x11", 1, 3, 6, 1, 5, 5, 7, 1, 24), // another TLS feature
		extension(false, "\x03\x01\x00", 2, 5, 29, 15),                       // no key usage at all
		extension(false, "\x30\x00", 2, 5, 29, 17),                           // an empty list of names
	} {
		pairs = append(pairs, issue(usual, leaf))
	}
	return pairs
})

func issue(key crypto.Signer, leaf x509.Certificate) listener.KeyPair {
	return listener.KeyPair{
		Chain: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: must(x509.CreateCertificate(rand.Reader, &leaf, &leaf, key.Public(), key))}),
		Key:   pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))}),
	}
}

// must is for steps that fail only if this package is wrong.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
