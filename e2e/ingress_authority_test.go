//go:build e2e

package e2e

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"io"
	"log"
	"math/big"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// A chainAuthority signs certificates with a chosen subject. It can have intermediates, and revoke.
type chainAuthority struct {
	t           *testing.T
	certificate *x509.Certificate
	key         *ecdsa.PrivateKey
	// chain is what a leaf sends along: the intermediates, lowest first.
	chain [][]byte
}

func newChainAuthority(t *testing.T, name string) chainAuthority {
	t.Helper()
	root := chainAuthority{t: t}.intermediate(name)
	root.chain = nil
	return root
}

// sign has a new key sign its own certificate if the authority has none yet.
func (a chainAuthority) sign(template *x509.Certificate) chainAuthority {
	key := ecdsaKey(a.t, elliptic.P256())
	if a.key == nil {
		a.certificate, a.key = template, key
	}
	template.NotBefore, template.NotAfter = time.Now().Add(-time.Hour), time.Now().Add(time.Hour)
	encoded, err := x509.CreateCertificate(rand.Reader, template, a.certificate, key.Public(), a.key)
	must(a.t, err)
	certificate, err := x509.ParseCertificate(encoded)
	must(a.t, err)
	return chainAuthority{a.t, certificate, key, append([][]byte{encoded}, a.chain...)}
}

func (a chainAuthority) intermediate(name string) chainAuthority {
	return a.sign(&x509.Certificate{Subject: pkix.Name{CommonName: name}, IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageCRLSign})
}

// leaf suits a client or a server. Its subject is "CN=NAME,O=shop".
func (a chainAuthority) leaf(name string) *tls.Certificate {
	signed := a.sign(&x509.Certificate{Subject: pkix.Name{CommonName: name, Organization: []string{"shop"}}, DNSNames: []string{name}})
	return &tls.Certificate{Certificate: signed.chain, PrivateKey: signed.key, Leaf: signed.certificate}
}

func (a chainAuthority) serverConfig(name string) *tls.Config {
	return &tls.Config{Certificates: []tls.Certificate{*a.leaf(name)}}
}

// secret has its ca.crt, and a key pair for a host unless that is empty.
func (a chainAuthority) secret(name, host string) *corev1.Secret {
	secret := secretWith(name, map[string]string{"ca.crt": string(pemBlock("CERTIFICATE", a.certificate.Raw))})
	if host != "" {
		leaf := a.leaf(host)
		key, err := x509.MarshalPKCS8PrivateKey(leaf.PrivateKey)
		must(a.t, err)
		secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey] = pemBlock("CERTIFICATE", leaf.Leaf.Raw), pemBlock("PRIVATE KEY", key)
	}
	return secret
}

// revoking returns a Secret with its ca.crt, and a ca.crl that lists one certificate.
func (a chainAuthority) revoking(name string, revoked *tls.Certificate) *corev1.Secret {
	list, err := x509.CreateRevocationList(rand.Reader, &x509.RevocationList{
		Number: big.NewInt(1), ThisUpdate: a.certificate.NotBefore, NextUpdate: a.certificate.NotAfter,
		RevokedCertificateEntries: []x509.RevocationListEntry{{SerialNumber: revoked.Leaf.SerialNumber, RevocationTime: a.certificate.NotBefore}},
	}, a.certificate, a.key)
	must(a.t, err)
	secret := a.secret(name, "")
	secret.Data["ca.crl"] = pemBlock("X509 CRL", list)
	return secret
}

// startTLSServer runs a handler, for HTTP/1.1 and HTTP/2, until the test ends.
func startTLSServer(t *testing.T, handler http.Handler, config *tls.Config) netip.AddrPort {
	t.Helper()
	server := httptest.NewUnstartedServer(handler)
	server.TLS, server.EnableHTTP2 = config, true
	server.TLS.NextProtos = []string{"h2", "http/1.1"}
	server.Config.ErrorLog = log.New(io.Discard, "", 0) // handshakes fail on purpose
	server.StartTLS()
	t.Cleanup(server.Close)
	return netip.MustParseAddrPort(server.Listener.Addr().String())
}
