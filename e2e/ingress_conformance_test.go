//go:build e2e

package e2e

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"testing"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/source/ingress"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/xdstest"
)

// TestIngressConformance restates the 30 cases of the five features of
// kubernetes-sigs/ingress-controller-conformance. It is not that suite.
func TestIngressConformance(t *testing.T) {
	t.Parallel()
	for _, dialect := range []model.Dialect{model.Nginx, model.Higress} {
		for feature, test := range map[string]func(*testing.T, ingressScenario){
			"path rules":      conformToPathRules,      // 16 cases
			"host rules":      conformToHostRules,      // 6
			"default backend": conformToDefaultBackend, // 6
			"load balancing":  conformToLoadBalancing,  // 1
			"ingress class":   conformToIngressClass,   // 1
		} {
			t.Run(fmt.Sprint(dialect, " ", feature), func(t *testing.T) {
				t.Parallel()
				state := model.IngressState{Class: ingressClass, Addresses: []string{envoytest.Loopback().String()}}
				test(t, ingressScenario{dialect: dialect, objects: []model.Object{state}})
			})
		}
	}
}

// publishedAddress returns that in an Ingress's status, or "".
func (p ingressProxy) publishedAddress(name string) string {
	status, _ := p.server.cache.Statuses().Get(model.NewKey(kind.Ingress, "default", name))
	if status.Ingress == nil || len(status.Ingress.LoadBalancer.Ingress) == 0 {
		return ""
	}
	return status.Ingress.LoadBalancer.Ingress[0].IP
}

// servePublished adds some Ingresses, each of which must get the proxy's address.
func (s ingressScenario) servePublished(t *testing.T, added ...model.Object) ingressProxy {
	t.Helper()
	s.objects = append(s.objects, added...)
	p := s.serve(t)
	for _, object := range added {
		equal(t, "address of "+object.GetName(), p.publishedAddress(object.GetName()), envoytest.Loopback().String())
	}
	return p
}

func conformToPathRules(t *testing.T, s ingressScenario) {
	s.backends = []string{"exact", "prefix", "shop", "cart"}
	s.servePublished(t, ingresses(
		ingressOf{name: "exact", paths: []string{"Exact /help exact"}},
		ingressOf{name: "prefix", paths: []string{"/help prefix", "/shop/cart cart", "/shop shop"}},
		ingressOf{name: "both", paths: []string{"/help prefix", "Exact /help exact"}},
		ingressOf{name: "slash", paths: []string{"/shop/cart/ cart", "Exact /help/ exact"}},
	)...).check(t, []exchange{
		{name: "Exact takes its path", url: "http://exact.test/help", backend: "exact"},
		{name: "Exact takes no added slash", url: "http://exact.test/help/", status: 404},
		{name: "Exact minds case", url: "http://exact.test/HELP", status: 404},
		{name: "Exact takes no other path", url: "http://exact.test/news", status: 404},

		{name: "Prefix takes its path", url: "http://prefix.test/help", backend: "prefix"},
		{name: "Prefix takes an added slash", url: "http://prefix.test/help/", backend: "prefix"},
		{name: "Prefix minds case", url: "http://prefix.test/HELP", status: 404},
		{name: "the longer Prefix wins its path", url: "http://prefix.test/shop/cart", backend: "cart"},
		{name: "the longer Prefix wins what is below it", url: "http://prefix.test/shop/cart/items", backend: "cart"},
		{name: "the shorter Prefix keeps the rest", url: "http://prefix.test/shop/items", backend: "shop"},
		{name: "Prefix goes by whole segments", url: "http://prefix.test/shopping", status: 404},
		// The feature has the case of the added slash twice. Here the second has a longer rule beside it.
		{name: "the shorter Prefix takes an added slash", url: "http://prefix.test/shop/", backend: "shop"},

		{name: "Exact wins over an earlier Prefix", url: "http://both.test/help", backend: "exact"},

		{name: "a Prefix's own slash may be left out", url: "http://slash.test/shop/cart", backend: "cart"},
		{name: "a Prefix's own slash may be sent", url: "http://slash.test/shop/cart/", backend: "cart"},
		{name: "an Exact's own slash must be sent", url: "http://slash.test/help", status: 404},
	})
}

func conformToHostRules(t *testing.T, s ingressScenario) {
	const host = "www.shop.test"
	secret := xdstest.TLSSecret(t, "default", "shop", host)
	named := ingressOf{name: "named", host: host, paths: []string{"/ named"}, secret: secret.Name}.object()
	named.Spec.Rules[0].HTTP.Paths[0].Backend.Service.Port = networkingv1.ServiceBackendPort{Name: "http"}
	if s.dialect == model.Nginx { // by default it redirects plain HTTP, where the feature expects an answer
		named.Annotations[ingress.NginxPrefix+"ssl-redirect"] = "false"
	}
	s.backends, s.objects = []string{"wild"}, append(s.objects, secret)
	s.manifests = []string{istioService("named", istioEchoPod(t, "named", ""))}
	p := s.servePublished(t, named, ingressOf{name: "wild", host: "*.blog.test", paths: []string{"/ wild"}}.object())

	t.Run("a host is served by HTTPS, with a certificate that verifies", func(t *testing.T) {
		roots := x509.NewCertPool()
		roots.AppendCertsFromPEM(secret.Data[corev1.TLSCertKey])
		conn, err := envoytest.Dial(t, p.address(443), &tls.Config{ServerName: host, RootCAs: roots})
		must(t, err)
		got := conn.Send(t, envoytest.Request{Host: host})
		equal(t, "outcome", outcome{status: got.Status, backend: got.Echo.Backend, host: got.Echo.Host}, outcome{status: 200, backend: "named", host: host})
	})
	p.check(t, []exchange{
		{name: "a host is served by HTTP, at a named port", url: "http://" + host, backend: "named", backendHost: host},
		{name: "its sibling is not", url: "http://api.shop.test", status: 404},
		{name: "a wildcard takes one label", url: "http://ann.blog.test", backend: "wild", backendHost: "ann.blog.test"},
		{name: "a wildcard does not take two", url: "http://www.ann.blog.test", status: 404},
		{name: "a wildcard does not take none", url: "http://blog.test", status: 404},
	})
}

func onlyDefaultBackend(service string) *networkingv1.Ingress {
	built := ingressOf{name: "default-backend", paths: []string{"/ " + service}}.object()
	built.Spec.DefaultBackend, built.Spec.Rules = &built.Spec.Rules[0].HTTP.Paths[0].Backend, nil
	return built
}

func conformToDefaultBackend(t *testing.T, s ingressScenario) {
	s.backends = []string{"a"}
	p := s.servePublished(t, onlyDefaultBackend("a"))
	for _, request := range []envoytest.Request{
		{Method: http.MethodGet, Host: "one", Target: "/"},
		{Method: http.MethodGet, Host: "one", Target: "/page"},
		{Method: http.MethodPost, Host: "two", Target: "/"},
		{Method: http.MethodPut, Target: "/item"},
		{Method: http.MethodDelete, Host: "two", Target: "/item"},
		{Method: http.MethodPatch, Host: "one", Target: "/item"},
	} {
		t.Run(request.Method+" "+request.Host+request.Target, func(t *testing.T) {
			request.Host = cmp.Or(request.Host, p.address(80).String()) // as a client does that has only the address
			request.Headers = []string{"User-Agent: tester/1.0"}
			got := envoytest.Send(t, p.address(80), request)
			equal(t, "status", got.Status, http.StatusOK)
			equal(t, "backend", got.Echo.Backend, "a")
			equal(t, "request line", got.Echo.Method+" "+got.Echo.Target+" "+got.Echo.Protocol, request.Method+" "+request.Target+" HTTP/1.1")
			equal(t, "User-Agent", got.Echo.Header.Get("User-Agent"), "tester/1.0")
			for _, name := range []string{"Content-Length", "Content-Type", "Date", "Server"} {
				equal(t, "the response has "+name, got.Header.Get(name) != "", true)
			}
		})
	}
}

func conformToLoadBalancing(t *testing.T, s ingressScenario) {
	var pods []istioPod
	for i := range 10 {
		pods = append(pods, istioEchoPod(t, fmt.Sprint("pod-", i), ""))
	}
	s.manifests = []string{istioService("many", pods...)}
	counts := s.servePublished(t, onlyDefaultBackend("many")).tally(t, "many", 100)
	equal(t, "failed requests", counts[""], 0)
	equal(t, "Pods that answered", len(counts), len(pods))
}

func conformToIngressClass(t *testing.T, s ingressScenario) {
	foreign := ingressOf{name: "foreign"}.object()
	foreign.Spec.IngressClassName = new("another")
	s.backends, s.objects = []string{"a"}, append(s.objects, foreign)
	p := s.servePublished(t, ingressOf{name: "own"}.object())
	equal(t, "address of another class's Ingress", p.publishedAddress("foreign"), "")
	p.check(t, []exchange{{url: "http://foreign.test", status: 404}, {url: "http://own.test", backend: "a"}})
}
