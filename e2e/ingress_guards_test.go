//go:build e2e

package e2e

import (
	"cmp"
	"net/http"
	"net/netip"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/xdskit/xdskit/internal/envoytest"
)

func guardAnnotationTests() []annotationTest {
	return slices.Concat(
		serverTLSTests(), clientCertificateTests(), addressListTests(), passwordTests(),
		authServiceTests(), satisfyTests(), rateLimitTests(), backendProtocolTests(), backendTLSTests(),
	)
}

// A visit is a plain request from a chosen loopback address, and the status that it must get.
type visit struct {
	from, host string
	headers    []string
	status     int
}

func (p ingressProxy) dialFrom(t *testing.T, source string) *envoytest.Conn {
	t.Helper()
	return envoytest.DialFrom(t, netip.MustParseAddr(cmp.Or(source, "127.0.0.1")), p.address(80), nil)
}

func (p ingressProxy) visit(t *testing.T, v visit) envoytest.Response {
	t.Helper()
	got := p.dialFrom(t, v.from).Send(t, envoytest.Request{Host: v.host, Headers: v.headers})
	if want := cmp.Or(v.status, http.StatusOK); got.Status != want {
		t.Errorf("%s from %s with %q: status = %d, want %d", v.host, v.from, v.headers, got.Status, want)
	}
	return got
}

func (p ingressProxy) checkVisits(t *testing.T, visits []visit) {
	t.Helper()
	for _, v := range visits {
		p.visit(t, v)
	}
}

// asWebsocket returns the headers of an upgrade. Those pass through a list of filters of their own.
func asWebsocket(headers ...string) []string {
	return append([]string{"Connection: Upgrade", "Upgrade: websocket"}, headers...)
}

func secretWith(name string, data map[string]string) *corev1.Secret {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: name}, Data: map[string][]byte{}}
	for key, text := range data {
		secret.Data[key] = []byte(text)
	}
	return secret
}

func configMapWith(name string, data map[string]string) *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: name}, Data: data}
}

// serviceFor returns a Service whose port 80 leads to a server.
func serviceFor(name string, server netip.AddrPort) string {
	return service(name, "ports: [{port: 80}]") + "\n---\n" + endpointSlice(name, server)
}
