//go:build e2e

package e2e

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/xdstest"
)

var compilePlugin = sync.OnceValues(func() ([]byte, error) {
	dir, err := os.MkdirTemp("", "plugin")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	path := filepath.Join(dir, "plugin.wasm")
	build := exec.Command("go", "build", "-buildmode=c-shared", "-ldflags=-s", "-o", path, "./testdata/plugin")
	build.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	if output, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%w: %s", err, output)
	}
	return os.ReadFile(path)
})

func pluginCode(t testing.TB) []byte {
	t.Helper()
	code, err := compilePlugin()
	must(t, err)
	return code
}

// pluginURL returns the field that names the test's module.
func pluginURL(t *testing.T) string {
	t.Helper()
	return "url: file://" + tempFile(t, "plugin.wasm", pluginCode(t)) + "\n"
}

func higressPlugin(name, spec string) string {
	return object("extensions.higress.io/v1alpha1", "WasmPlugin", name+", namespace: higress-system", spec)
}

func istioPlugin(name, spec string) string {
	return object("extensions.istio.io/v1alpha1", "WasmPlugin", name, spec)
}

func higressSecret(token string) string {
	return "{apiVersion: v1, kind: Secret, metadata: {name: keys, namespace: higress-system}, stringData: {token: " + token + "}}"
}

// ranWith is an exchange in which the plugins had the configurations {"is":NAME}, in that order.
func ranWith(url, backend string, names ...string) exchange {
	var configs []string
	for _, name := range names {
		configs = append(configs, `{"is":"`+name+`"}`)
	}
	return exchange{url: url, backend: backend, backendHeaders: http.Header{"X-Plugin": configs}}
}

func (g servedGateway) applyManifests(t *testing.T, manifests ...string) {
	t.Helper()
	set, _ := loadManifests(t, manifests...)
	var objects []model.Object
	for _, located := range set.All() {
		objects = append(objects, located.Object)
	}
	g.apply(t, objects...)
}

func TestPluginRules(t *testing.T) {
	t.Parallel()
	p := ingressScenario{
		dialect: model.Higress, backends: []string{"a", "b"}, problems: []model.Reason{model.PortNotFound},
		objects: append(ingresses(
			ingressOf{name: "admin", secret: "admin"}, ingressOf{name: "admin-2"}, ingressOf{name: "shop"}, ingressOf{name: "off"},
			ingressOf{name: "mixed", paths: []string{"/ a", "/b b"}}, ingressOf{name: "other", paths: []string{"/ b"}},
			ingressOf{name: "canary", host: "admin-2.test", higress: map[string]string{"canary": "true", "canary-by-header": "X-Canary"}},
			ingressOf{name: "wild", host: "*.wild.test"}, ingressOf{name: "any", host: "*"},
		), xdstest.TLSSecret(t, "default", "admin", "admin.test")),
		manifests: []string{higressPlugin("rules", pluginURL(t)+`matchRules:
- {ingress: [default/off], configDisable: true, config: {is: disabled}}
- {ingress: [default/admin, default/canary], domain: [moot.test], config: {is: ingress}}
- {ingress: [default/mixed], service: [b.default.svc.cluster.local:80], config: {is: both}}
- {domain: ["Shop.test:8080", one.wild.test], config: {is: exact}}
- {domain: ["*.deep.wild.test", "api.*"], config: {is: pattern}}
- {service: [b.default.svc.cluster.local:81], config: {is: port}}
- {service: [b.default.svc.cluster.local], config: {is: service}}`)},
	}.serve(t)
	p.check(t, []exchange{
		ranWith("http://admin.test/", "a", "ingress"), ranWith("https://admin.test/", "a", "ingress"),
		ranWith("http://admin-2.test/", "a"), ranWith("http://moot.test/", "a"), ranWith("http://off.test/", "a"),
		ranWith("http://mixed.test/b", "b", "both"), ranWith("http://mixed.test/", "a"), ranWith("http://other.test/", "b", "service"),
		ranWith("http://shop.test/", "a", "exact"), ranWith("http://SHOP.test./", "a", "exact"), ranWith("http://shop.test.:80/", "a", "exact"),
		ranWith("http://shop.test.org/", "a"), ranWith("http://one.wild.test/", "a", "exact"), ranWith("http://two.wild.test/", "a"),
		ranWith("http://x.deep.wild.test:80/", "a", "pattern"), ranWith("http://api.example/", "a", "pattern"),
		{name: "canary", url: "http://admin-2.test/", headers: []string{"X-Canary: always"}, backend: "a", backendHeaders: http.Header{"X-Plugin": {`{"is":"ingress"}`}}},
		{name: "two colons", url: "http://x/", host: "shop.test:.deep.wild.test:80", status: http.StatusBadRequest},
	})
}

func TestPluginEditsCloseNoConnection(t *testing.T) {
	t.Parallel()
	url := pluginURL(t)
	plugin := func(greeting, rules string) string {
		return higressPlugin("login", url+"vmConfig: {env: [{name: GREETING, value: "+greeting+"}]}\ndefaultConfig: {key: 'k=${secret.keys.token}'}\nmatchRules: "+rules)
	}
	p := ingressScenario{
		dialect: model.Higress, backends: []string{"a"}, objects: ingresses(ingressOf{name: "shop"}, ingressOf{name: "admin"}),
		manifests: []string{plugin("hello", "[]"), higressSecret(`'a "quote" ${secret.keys.token}'`)},
	}.serve(t)
	conn, _ := p.open(t, exchange{url: "http://shop.test/"})
	expect := func(host, header, want string) {
		t.Helper()
		envoytest.Eventually(t, host+" has "+want, func() bool {
			got := conn.Send(t, envoytest.Request{Host: host})
			equal(t, "Connection", got.Header.Get("Connection"), "")
			return strings.Join(strings.Fields(got.Echo.Header.Get(header)), "") == want
		})
	}
	expect("shop.test", "X-Plugin", `{"key":"k=a\"quote\"${secret.keys.token}"}`)
	expect("shop.test", "X-Greeting", "hello")

	p.applyManifests(t, higressSecret("rotated"))
	expect("shop.test", "X-Plugin", `{"key":"k=rotated"}`)

	p.applyManifests(t, higressSecret("rotated"), plugin("howdy", "[{ingress: [default/admin], config: {is: admin}}]"))
	expect("admin.test", "X-Plugin", `{"is":"admin"}`)
	expect("shop.test", "X-Plugin", `{"key":"k=rotated"}`)
	expect("shop.test", "X-Greeting", "howdy")

	p.applyManifests(t, strings.Replace(higressSecret("gone"), "token", "other", 1))
	envoytest.Eventually(t, "the routes are closed", func() bool {
		return conn.Send(t, envoytest.Request{Host: "shop.test"}).Status == http.StatusServiceUnavailable
	})
	equal(t, "listeners that were replaced", p.Stat(t, "listener_manager.listener_modified"), 0)
}

func TestRouteNeverPrecedesItsGuard(t *testing.T) {
	t.Parallel()
	url := pluginURL(t)
	p := ingressScenario{dialect: model.Higress, backends: []string{"a"}, objects: ingresses(ingressOf{name: "shop"})}.serve(t)
	early, _ := p.open(t, exchange{url: "http://shop.test/"})
	equal(t, "status before any plugin", early.Send(t, envoytest.Request{Host: "shop.test"}).Status, http.StatusOK)

	var guarded []string
	for _, name := range []string{"admin", "billing"} { // with a new plugin, and then with a new rule
		guarded = append(guarded, "default/"+name)
		plugins, _ := loadManifests(t,
			higressPlugin("first", url+"matchRules: [{domain: [shop.test], config: {for: "+name+"}}]"),
			higressPlugin("login", url+"matchRules: [{ingress: ["+strings.Join(guarded, ", ")+"], config: {is: login}}]"))
		var err error
		for _, located := range plugins.All() {
			p.set, err = p.set.With(located, ingressOf{name: name}.object())
			must(t, err)
		}
		p.server.cache.Store(p.set)
		for deadline := time.Now().Add(time.Minute); envoytest.Send(t, p.address(80), envoytest.Request{Host: name + ".test"}).Status != http.StatusOK; {
			if time.Now().After(deadline) {
				t.Fatalf("%s is never served", name)
			}
		}
	}
	if got, err := early.Do(envoytest.Request{Host: "admin.test"}); err == nil {
		equal(t, "status on a connection that is older than the guard", got.Status, http.StatusNotFound)
	}
	for _, echo := range p.backends["a"].Requests()[1:] {
		equal(t, "the plugin of a request for "+echo.Host, echo.Header.Get("X-Plugin"), `{"is":"login"}`)
	}
}

func TestPluginsThatCannotRun(t *testing.T) {
	t.Parallel()
	t.Run("delta", func(t *testing.T) { pluginsThatCannotRun(t, false) })
	t.Run("state of the world", func(t *testing.T) { pluginsThatCannotRun(t, true) })
}

func pluginsThatCannotRun(t *testing.T, sotw bool) {
	url, missing := pluginURL(t), "url: file://"+filepath.Join(t.TempDir(), "absent.wasm")+"\n"
	only := func(name, config string) string {
		return "matchRules: [{ingress: [default/" + name + "], config: {is: " + config + "}}]"
	}
	s := ingressScenario{
		dialect: model.Higress, backends: []string{"a"}, rejected: true, sotw: sotw, problems: []model.Reason{model.ModuleNotResolved, model.ModuleNotResolved},
		manifests: []string{
			higressPlugin("absent", missing+only("absent", "x")),
			higressPlugin("absent-open", missing+"failStrategy: FAIL_OPEN"),
			higressPlugin("refuses", url+only("refuses", "unusable")),
			higressPlugin("image", "url: images.test/login:1\nmatchRules: [{domain: [image.test], config: {}}]"),
			higressPlugin("image-open", "url: images.test/stats:1\nfailStrategy: FAIL_OPEN"),
			higressPlugin("sound", url+only("sound", "sound")),
		},
		objects: ingresses(ingressOf{name: "absent"}, ingressOf{name: "refuses"}, ingressOf{name: "image"}, ingressOf{name: "sound"}, ingressOf{name: "any", host: "*"}),
	}
	p := s.serve(t)
	envoytest.Eventually(t, "the sound plugin runs", func() bool { return p.responseTo(t, exchange{url: "http://sound.test/"}).Status == http.StatusOK })
	p.check(t, []exchange{
		ranWith("http://sound.test/", "a", "sound"), ranWith("http://other.test/", "a"),
		{url: "http://absent.test/", status: http.StatusServiceUnavailable},
		{url: "http://refuses.test/", status: http.StatusServiceUnavailable},
		{url: "http://image.test/", status: http.StatusServiceUnavailable},
	})

	// Envoy would refuse a new listener that names a plugin which it has refused.
	spoilt, _ := loadManifests(t, higressPlugin("sound", url+"matchRules: [{ingress: [default/sound], config: {is: edited}}, {domain: [new.test], config: {is: unusable}}]"))
	edit, _ := spoilt.Get(model.NewKey(kind.HigressPlugin, "higress-system", "sound"))
	p.apply(t, edit, ingressOf{name: "later", secret: "later"}.object(), xdstest.TLSSecret(t, "default", "later", "later.test"))
	envoytest.Eventually(t, "a later listener serves", func() bool { return p.Stat(t, "listener_manager.total_listeners_active") == 2 })
	p.check(t, []exchange{
		ranWith("https://later.test/", "a"), ranWith("http://sound.test/again", "a", "sound"), {url: "http://new.test/", status: http.StatusServiceUnavailable},
		{name: "a crash", url: "http://sound.test/", headers: []string{"X-Crash: now"}, status: http.StatusServiceUnavailable},
		ranWith("http://after.test/", "a"),
	})
	blamed := map[string]bool{}
	for _, rejection := range p.server.rejected() {
		for _, key := range rejection.Objects {
			blamed[key.Name] = true
		}
	}
	for name, want := range map[string]bool{"absent": true, "absent-open": true, "refuses": true, "sound": true, "image": false, "image-open": false} {
		equal(t, "a rejection names "+name, blamed[name], want)
	}
}

func TestPluginsAreFetched(t *testing.T) {
	t.Parallel()
	code := pluginCode(t)
	store := envoytest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(code) })) // Envoy checks what came
	fetched := func(name string, digest [sha256.Size]byte) string {
		return higressPlugin(name, fmt.Sprintf("url: http://%s/p.wasm\nsha256: '%x'\nmatchRules: [{domain: [%s.test], config: {is: fetched}}]", store, digest, name))
	}
	p := ingressScenario{
		dialect: model.Higress, backends: []string{"a"}, objects: ingresses(ingressOf{name: "right"}, ingressOf{name: "wrong"}, ingressOf{name: "other"}),
		manifests: []string{fetched("right", sha256.Sum256(code)), fetched("wrong", sha256.Sum256(nil))},
	}.serve(t)
	envoytest.Eventually(t, "the module has come", func() bool { return p.responseTo(t, exchange{url: "http://right.test/"}).Status == http.StatusOK })
	p.check(t, []exchange{
		ranWith("http://right.test/", "a", "fetched"), ranWith("http://other.test/", "a"), {url: "http://wrong.test/", status: http.StatusServiceUnavailable},
	})
}

func TestIstioPluginsRunInOrder(t *testing.T) {
	t.Parallel()
	url := pluginURL(t)
	plugin := func(name, fields string) string {
		return istioPlugin(name, url+"pluginConfig: {is: "+name+"}\n"+fields)
	}
	scenario{
		listeners: "[{name: http, port: 80, protocol: HTTP}, {name: other, port: 8080, protocol: HTTP}]", backends: []string{"a"},
		manifests: []string{
			httpRoute("web", "web.test", allTo("a")),
			plugin("a-last", "match: [{ports: [{number: 8080}]}]"),
			plugin("b-second", "phase: AUTHN\ntargetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]"),
			plugin("c-first", "phase: AUTHN\npriority: 5"),
			plugin("elsewhere", "selector: {matchLabels: {app: other}}"),
		},
	}.serve(t).check(t, []exchange{
		ranWith("http://web.test/", "a", "c-first", "b-second"), ranWith("http://web.test:8080/", "a", "c-first", "b-second", "a-last"),
	})
}
