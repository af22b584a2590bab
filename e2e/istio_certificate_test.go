//go:build e2e

package e2e

import (
	"crypto/tls"
	"crypto/x509"
	"io"
	"log"
	"net/http/httptest"
	"net/http/httputil"
	"net/netip"
	"net/url"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/internal/selfsigned"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
)

// An istioAuthority signs certificates, and gives them in each form that the tests need.
type istioAuthority struct {
	*selfsigned.Authority
	t *testing.T
}

func istioNewAuthority(t *testing.T) istioAuthority {
	t.Helper()
	authority, err := selfsigned.NewAuthority()
	must(t, err)
	return istioAuthority{authority, t}
}

func (a istioAuthority) pair(name string) listener.KeyPair {
	pair, err := a.Issue(name)
	must(a.t, err)
	return pair
}

func (a istioAuthority) certificate(name string) *tls.Certificate {
	pair := a.pair(name)
	certificate, err := tls.X509KeyPair(pair.Chain, pair.Key)
	must(a.t, err)
	return &certificate
}

func (a istioAuthority) files(name string) model.IdentityFiles {
	pair := a.pair(name)
	return model.IdentityFiles{Chain: tempFile(a.t, "tls.crt", pair.Chain), Key: tempFile(a.t, "tls.key", pair.Key), CA: tempFile(a.t, "ca.crt", a.Certificate)}
}

// secret returns one with a key pair for a host, and ca.crt. Either may be left out.
func (a istioAuthority) secret(name, host string, withAuthority bool) *corev1.Secret {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: name}, Data: map[string][]byte{}}
	if host != "" {
		pair := a.pair(host)
		secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey] = pair.Chain, pair.Key
	}
	if withAuthority {
		secret.Data["ca.crt"] = a.Certificate
	}
	return secret
}

// tlsPod is an echo Pod behind TLS, with a certificate for subject. It adds the server name
// to a request as X-Server-Name, and the names of the client as X-Client.
func (a istioAuthority) tlsPod(name, subject string, clients tls.ClientAuthType) istioPod {
	echo := &url.URL{Scheme: "http", Host: envoytest.StartBackend(a.t, name).Address.String()}
	server := httptest.NewUnstartedServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(echo)
		r.Out.Host = r.In.Host
		r.Out.Header.Set("X-Server-Name", r.In.TLS.ServerName)
		for _, client := range r.In.TLS.PeerCertificates {
			r.Out.Header["X-Client"] = client.DNSNames
			for _, uri := range client.URIs {
				r.Out.Header.Add("X-Client", uri.String())
			}
		}
	}})
	server.TLS = &tls.Config{Certificates: []tls.Certificate{*a.certificate(subject)}, ClientAuth: clients, ClientCAs: x509.NewCertPool()}
	server.TLS.ClientCAs.AppendCertsFromPEM(a.Certificate)
	server.Config.ErrorLog = log.New(io.Discard, "", 0) // handshakes fail on purpose
	server.StartTLS()
	a.t.Cleanup(server.Close)
	return istioPod{name: name, address: netip.MustParseAddrPort(server.Listener.Addr().String())}
}

// istioAnswerer returns the backend that answers on a new connection, or "" if the connection
// is refused. That takes a request: in TLS 1.3, a client's handshake ends before it is checked.
func istioAnswerer(t *testing.T, address netip.AddrPort, config *tls.Config, host string) string {
	t.Helper()
	conn, err := envoytest.Dial(t, address, config)
	if err != nil {
		return ""
	}
	defer func() { _ = conn.Close() }()
	response, err := conn.Do(envoytest.Request{Host: host})
	if err == nil && response.Echo.Backend == "" {
		t.Errorf("%s gave the status %d, want a backend's answer or no connection", host, response.Status)
	}
	return response.Echo.Backend
}
