//go:build e2e

package e2e

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/xdstest"
)

const (
	// knativeLocalPort is that of the listener for the cluster's own workloads.
	knativeLocalPort = 8090
	knativeHash      = "K-Network-Hash"
)

func knativeIngress(name, spec string) string {
	return object("networking.internal.knative.dev/v1alpha1", "Ingress", name+", annotations: {networking.knative.dev/ingress.class: "+ingressClass+"}", spec)
}

// knativeHost returns an Ingress for NAME.test.
func knativeHost(name string, paths ...string) string {
	return knativeIngress(name, "rules: ["+knativeRule(name+".test", "ExternalIP", paths...)+"]")
}

// knativeRule takes the fields of each path.
func knativeRule(host, visibility string, paths ...string) string {
	return fmt.Sprintf("{hosts: [%s], visibility: %s, http: {paths: [{%s}]}}", host, visibility, strings.Join(paths, "}, {"))
}

func knativeSplit(service string, percent int) string {
	return fmt.Sprintf("{serviceNamespace: default, serviceName: %[1]s, servicePort: 80, percent: %d, appendHeaders: {Revision: %[1]s}}", service, percent)
}

// knativeAllTo leaves out the percent, as a spec does that no webhook has seen.
func knativeAllTo(service string) string {
	return "splits: [{serviceNamespace: default, serviceName: " + service + ", servicePort: 80}]"
}

func TestKnativeSplits(t *testing.T) {
	t.Parallel()
	p := ingressScenario{backends: []string{"a", "b", "idle"}, problems: []model.Reason{model.ServiceNotFound}, manifests: []string{
		knativeHost("split", "splits: ["+knativeSplit("a", 30)+", "+knativeSplit("b", 70)+", "+knativeSplit("idle", 0)+"]"),
		knativeHost("half", "splits: ["+knativeSplit("idle", 50)+", "+knativeSplit("absent", 50)+"]"),
	}}.serve(t)

	checkShares(t, p.sample(t, "http://split.test"), map[outcome]float64{istioServed("split.test", "a"): 0.3, istioServed("split.test", "b"): 0.7})
	for _, name := range []string{"a", "b"} {
		for _, request := range p.backends[name].Requests() {
			hasHeaders(t, "request", request.Header, http.Header{"Revision": {name}})
		}
	}
	checkShares(t, p.sample(t, "http://half.test"), map[outcome]float64{istioServed("half.test", "idle"): 0.5, {status: http.StatusServiceUnavailable}: 0.5})
}

func TestKnativePathsAndHeaders(t *testing.T) {
	t.Parallel()
	ingressScenario{backends: []string{"a", "b", "c"}, manifests: []string{
		knativeHost("paths", knativeAllTo("a"), "path: /v2, "+knativeAllTo("b")),
		knativeHost("tags", "headers: {Tag: {exact: blue}, Zone: {exact: east}}, "+knativeAllTo("c"), "headers: {Tag: {exact: blue}}, "+knativeAllTo("b"), knativeAllTo("a")),
		knativeHost("set", "appendHeaders: {Share: 100%, Route: set}, splits: ["+knativeSplit("a", 100)+"]"),
	}}.serve(t).check(t, []exchange{
		{name: "no path takes all", url: "http://paths.test/v1", backend: "a"},
		{name: "a longer path goes first, and is not cut off", url: "http://paths.test/v2/x?q", backend: "b", backendTarget: "/v2/x?q"},
		{name: "a path is text, not segments", url: "http://paths.test/v20", backend: "b"},
		{name: "the Host may have a port", url: "http://paths.test", host: "paths.test:1234", backend: "a"},
		{name: "an unknown host", url: "http://other.test", status: 404},

		{name: "all headers match", url: "http://tags.test", headers: []string{"Tag: blue", "Zone: east"}, backend: "c"},
		{name: "one header matches", url: "http://tags.test", headers: []string{"Tag: blue"}, backend: "b"},
		{name: "a header matches only exactly", url: "http://tags.test", headers: []string{"Tag: bluer"}, backend: "a"},
		{
			name: "appended headers replace the client's", url: "http://set.test", headers: []string{"Route: mine", "Revision: mine"},
			backend: "a", backendHeaders: http.Header{"Share": {"100%"}, "Route": {"set"}, "Revision": {"a"}},
		},
	})
}

func TestKnativeVisibility(t *testing.T) {
	t.Parallel()
	const local = "hello.default.svc.cluster.local"
	ingressScenario{
		backends: []string{"public", "private"},
		objects:  append(ingresses(ingressOf{name: "plain", paths: []string{"/ public"}}), xdstest.TLSSecret(t, "default", "hello", "hello.test")),
		manifests: []string{knativeIngress("hello", "tls: [{hosts: [hello.test, "+local+"], secretName: hello}]\nrules: ["+
			knativeRule("hello.test", "ExternalIP", knativeAllTo("public"))+", "+knativeRule(local, "ClusterLocal", knativeAllTo("private"))+"]")},
	}.serve(t).check(t, []exchange{
		{url: "http://hello.test", backend: "public"},
		{url: "http://hello.test:8090", backend: "public"},
		{url: "http://" + local + ":8090", backend: "private"},
		{url: "http://hello.default.svc:8090", backend: "private"},
		{url: "http://hello.default:8090", backend: "private"},
		{url: "http://" + local, status: 404},
		{url: "http://hello.default", status: 404},
		{name: "a public server name opens no local host", url: "https://hello.test", host: local, status: 404},
		{name: "the local listener is only Knative's", url: "http://plain.test:8090", status: 404},
	})
}

// A domain mapping sends its requests back to the local listener, under the name of a local host.
func TestKnativeHostRewrite(t *testing.T) {
	t.Parallel()
	const local = "hello.default.svc.cluster.local"
	hello := knativeIngress("hello", "rules: ["+knativeRule(local, "ClusterLocal", knativeAllTo("a"))+"]")
	p := ingressScenario{
		backends: []string{"a"}, manifests: []string{hello},
		options: model.Options{Backends: model.BackendOptions{AllowExternalName: true}},
	}.serve(t)

	port := p.ports[knativeLocalPort]
	mapping, _ := loadManifests(t,
		service("back", fmt.Sprintf("type: ExternalName\nexternalName: localhost\nports: [{name: http2, port: %d}]", port)),
		knativeHost("vanity", fmt.Sprintf("rewriteHost: %s, appendHeaders: {K-Original-Host: vanity.test}, splits: [{serviceName: back, servicePort: %d}]", local, port)))
	var objects []model.Object
	for _, located := range mapping.All() {
		objects = append(objects, located)
	}
	p.apply(t, objects...)
	p.check(t, []exchange{{
		url: "http://vanity.test/x?q", backend: "a", backendHost: local, backendTarget: "/x?q", backendHeaders: http.Header{"K-Original-Host": {"vanity.test"}},
	}})
}

func TestKnativeTLS(t *testing.T) {
	t.Parallel()
	secure := func(name, option, secret string) string {
		return knativeIngress(name, fmt.Sprintf("httpOption: %s\ntls: [{hosts: [%s.test], secretName: %s, secretNamespace: default}]\nrules: [%s]", option, name, secret,
			knativeRule(name+".test", "ExternalIP", knativeAllTo("a"), "path: /.well-known/acme-challenge/token, "+knativeAllTo("solver"))))
	}
	p := ingressScenario{
		backends: []string{"a", "solver"}, problems: []model.Reason{model.SecretNotFound},
		objects:   []model.Object{xdstest.TLSSecret(t, "default", "both", "both.test"), xdstest.TLSSecret(t, "default", "only", "only.test")},
		manifests: []string{secure("both", "Enabled", "both"), secure("only", "Redirected", "only"), secure("lost", "Redirected", "absent"), knativeHost("plain", knativeAllTo("a"))},
	}.serve(t)

	p.check(t, []exchange{
		{url: "https://both.test", backend: "a", certificate: "both.test", backendHeaders: http.Header{"X-Forwarded-Proto": {"https"}}},
		{url: "http://both.test", backend: "a"},
		{url: "https://only.test", backend: "a", certificate: "only.test"},
		{url: "http://only.test/x/?q", status: 301, location: "https://only.test/x/?q"},
		{name: "workloads are not redirected", url: "http://only.test:8090", backend: "a"},
		{name: "a challenge is not redirected", url: "http://only.test/.well-known/acme-challenge/token", backend: "solver"},
		{name: "a missing Secret opens no plain HTTP", url: "http://lost.test", status: 301, location: "https://lost.test/"},
	})
	for _, host := range []string{"lost.test", "plain.test"} {
		_, err := envoytest.Dial(t, p.address(443), envoytest.SNI(host))
		equal(t, "the handshake fails for "+host, err != nil, true)
	}
}

func TestKnativeProbes(t *testing.T) {
	t.Parallel()
	hello := func(service string) string {
		return knativeHost("hello", knativeAllTo(service), "path: /v2, appendHeaders: {Route: v2}, "+knativeAllTo("b"))
	}
	p := ingressScenario{backends: []string{"a", "b"}, manifests: []string{hello("a")}, objects: []model.Object{model.IngressState{Class: ingressClass}}}.serve(t)
	key, probe := model.NewKey(kind.KnativeIngress, "default", "hello"), []string{"K-Network-Probe: probe", knativeHash + ": override"}
	hashInStatus := func() string {
		status, _ := p.server.cache.Statuses().Get(key)
		return status.Knative.ProbeHash
	}
	first := hashInStatus()
	p.check(t, []exchange{
		{name: "from outside", url: "http://hello.test/healthz", headers: probe, backend: "a", backendHeaders: http.Header{knativeHash: {first}, "K-Network-Probe": {"probe"}}},
		{name: "from inside", url: "http://hello.test:8090/healthz", headers: probe, backend: "a", backendHeaders: http.Header{knativeHash: {first}}},
		{name: "each path has one", url: "http://hello.test/v2", headers: probe, backend: "b", backendHeaders: http.Header{knativeHash: {first}, "Route": {"v2"}}},
		{name: "another value passes", url: "http://hello.test", headers: []string{knativeHash + ": 12ab"}, backend: "a", backendHeaders: http.Header{knativeHash: {"12ab"}}},
		{name: "other requests get none", url: "http://hello.test", backend: "a", backendHeaders: http.Header{knativeHash: nil}},
	})

	changed, _ := loadManifests(t, hello("b"))
	next, _ := changed.Get(key)
	p.apply(t, next)
	equal(t, "the hash changes with the spec", hashInStatus() != first, true)
	p.check(t, []exchange{{name: "after a change", url: "http://hello.test/healthz", headers: probe, backend: "b", backendHeaders: http.Header{knativeHash: {hashInStatus()}}}})
}

// The nginx dialect's limit on bodies is for its own Ingresses.
func TestKnativeTakesLargeBodies(t *testing.T) {
	t.Parallel()
	const size = 4 << 20
	counter := envoytest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		read, _ := io.Copy(io.Discard, r.Body) // an error shows in the count
		_, _ = fmt.Fprint(w, read)
	}))
	p := ingressScenario{manifests: []string{
		service("counter", "ports: [{port: 80}]"), endpointSlice("counter", counter), knativeHost("upload", knativeAllTo("counter")),
	}}.serve(t)

	for _, port := range []uint16{80, knativeLocalPort} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "http://"+p.address(port).String(), bytes.NewReader(make([]byte, size)))
		must(t, err)
		request.Host = "upload.test"
		response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
		must(t, err)
		count, err := io.ReadAll(response.Body)
		must(t, err)
		must(t, response.Body.Close())
		equal(t, fmt.Sprint("bytes that arrive by port ", port), string(count), strconv.Itoa(size))
	}
}

func TestKnativeProtocols(t *testing.T) {
	t.Parallel()
	var manifests []string
	for _, port := range []string{"http", "http2", "h2c"} {
		slice := strings.Replace(endpointSlice(port, envoytest.StartBackend(t, port).Address), "{port:", "{name: "+port+", port:", 1)
		manifests = append(manifests, service(port, "ports: [{name: "+port+", port: 80}]"), slice, knativeHost(port, knativeAllTo(port)))
	}
	disabled := strings.Replace(knativeHost("disabled", knativeAllTo("http2")), "annotations: {", "annotations: {kourier.knative.dev/disable-http2: 'true', ", 1)
	byName := knativeHost("by-name", "splits: [{serviceName: http2, servicePort: http2}]")
	p := ingressScenario{manifests: append(manifests, disabled, byName)}.serve(t)

	for name, want := range map[string]string{"http": "HTTP/1.1", "http2": "HTTP/2.0", "h2c": "HTTP/2.0", "by-name": "HTTP/2.0", "disabled": "HTTP/1.1"} {
		equal(t, "protocol for "+name, envoytest.Send(t, p.address(80), envoytest.Request{Host: name + ".test"}).Echo.Protocol, want)
	}
	conn, request := p.open(t, exchange{url: "http://http.test", headers: []string{"Connection: Upgrade", "Upgrade: websocket"}})
	equal(t, "status of a websocket", conn.Send(t, request).Status, http.StatusSwitchingProtocols)
}
