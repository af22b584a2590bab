package cache_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/internal/generate"
	"github.com/xdskit/xdskit/internal/source/ingress"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

// A fuzzed cache serves good objects to some proxies.
type fuzzed struct {
	cache *cache.Cache
	good  model.Set
	plain map[model.Proxy]*translate.Result
}

func newFuzzed(good model.Set, proxies ...model.Proxy) fuzzed {
	z := fuzzed{must(cache.New(model.Options{})), good, map[model.Proxy]*translate.Result{}}
	z.cache.Store(good)
	for _, proxy := range proxies {
		z.plain[proxy] = must(z.cache.Get(proxy))
	}
	return z
}

var (
	nginxEdge   = model.Proxy{Kind: model.Ingress, Name: "edge", Dialect: model.Nginx}
	higressEdge = model.Proxy{Kind: model.Ingress, Name: "edge", Dialect: model.Higress}
)

// add requires valid resources, and that taking the objects away again leaves no trace.
func (z fuzzed) add(t *testing.T, check func(before, after *translate.Result), objects ...model.Object) {
	z.cache.Store(must(z.good.With(objects...)))
	for proxy, before := range z.plain {
		after := must(z.cache.Get(proxy))
		mustBeValid(t, translate.Diff(before, after))
		mustHaveDistinctDomains(t, proxy, after)
		check(before, after)
	}
	z.cache.Store(z.good)
	for proxy, before := range z.plain {
		mustEqual(t, "types that changed for good", 0, len(translate.Diff(before, must(z.cache.Get(proxy)))))
	}
}

func (z fuzzed) annotate(t *testing.T, a ingress.Annotation, value string) {
	z.add(t, func(_, after *translate.Result) {
		for _, problem := range after.Problems() {
			if !strings.HasPrefix(problem.Object.Name, "fuzzed") {
				t.Errorf("another object has a problem: %v", problem)
			}
		}
	}, generate.Annotated(a, "fuzzed", value)...)
}

func carriedAnnotations() (all []ingress.Annotation) {
	for _, family := range ingress.Families() {
		all = append(all, family.Annotations...)
	}
	return slices.DeleteFunc(all, func(a ingress.Annotation) bool { return !a.Grade.IsCarried() })
}

// isFuzzing spares an ordinary run the seeds that other tests have as samples.
func isFuzzing() bool { return flag.Lookup("test.fuzz").Value.String() != "" }

func FuzzAnnotation(f *testing.F) {
	all, samples, z := carriedAnnotations(), generate.Samples(), newFuzzed(must(generate.IngressSurroundings()), nginxEdge, higressEdge)
	for i, a := range all {
		if i == 0 || isFuzzing() {
			f.Add(uint8(i), samples[a.Name].Valid[0])
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, value string) { z.annotate(t, all[int(which)%len(all)], value) })
}

func FuzzDestinations(f *testing.F) {
	all, z := carriedAnnotations(), newFuzzed(must(generate.IngressSurroundings()), higressEdge)
	destination := all[slices.IndexFunc(all, func(a ingress.Annotation) bool { return a.Name == "destination" })]
	f.Add("30% https://web.dns:80 v1\n70% api.static\n0% web.a.svc.cluster.local:80")
	f.Add("providers:a.B:1:.zookeeper")
	f.Fuzz(func(t *testing.T, value string) { z.annotate(t, destination, value) })
}

func FuzzConfigMapKey(f *testing.F) {
	samples, z := generate.NginxKeys(), newFuzzed(must(generate.IngressSurroundings()), nginxEdge)
	keys := slices.Sorted(maps.Keys(samples))
	for i, key := range keys {
		if valid := samples[key].Valid; len(valid) > 0 && (i == 0 || isFuzzing()) {
			f.Add(uint8(i), valid[0])
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, value string) {
		z.add(t, func(_, after *translate.Result) {
			if len(after.Resources(translate.ListenerType)) == 0 {
				t.Error("no listener is left")
			}
		}, generate.NginxConfigMap(map[string]string{keys[int(which)%len(keys)]: value}))
	})
}

// filledIn returns the object of a JSON text, with a value for each %s.
func filledIn(t *testing.T, text string, values ...string) model.Object {
	var quoted []any
	for _, value := range values {
		if !utf8.ValidString(value) {
			t.Skip("JSON cannot hold it")
		}
		quoted = append(quoted, must(json.Marshal(value)))
	}
	object := &unstructured.Unstructured{}
	if err := object.UnmarshalJSON(fmt.Appendf(nil, text, quoted...)); err != nil {
		t.Fatal(err)
	}
	return object
}

// These are the templates of MCP tools, and those that name Secrets.
func FuzzPluginTemplates(f *testing.F) {
	const plugin = `{"apiVersion": "extensions.higress.io/v1alpha1", "kind": "WasmPlugin", "metadata": {"namespace": "higress-system", "name": %s}, "spec": {"url": %s,
		"matchRules": [{"ingress": ["a/shop"], "config": {"server": {"config": {"key": %s}},
		"tools": [{"name": "find", "args": [{"name": "id"}], "requestTemplate": {"url": %s, "headers": [{"key": "x-key", "value": %s}]}}]}}]}}`
	secret := &corev1.Secret{StringData: map[string]string{"word": generate.SecretValue}}
	secret.Namespace, secret.Name = "higress-system", "keys"
	z := newFuzzed(must(must(generate.IngressSurroundings()).With(secret)), higressEdge)
	f.Add("${secret.keys.word}", "https://api.test/users/{{.args.id}}?q={{ .args.q }}", "Bearer {{.config.key}}")
	f.Add("${secret.higress-system/keys.word}${secret.a", "/{{.config.key}}", "{{.args.id}}")
	f.Fuzz(func(t *testing.T, key, url, header string) {
		z.add(t, func(before, after *translate.Result) {
			if len(translate.Diff(before, after)) == 0 {
				t.Error("the plugins have no effect")
			}
			for _, problem := range after.Problems() {
				if strings.Contains(problem.Message, "made-up") && !strings.Contains(key+url+header, "made-up") {
					t.Errorf("a Secret is shown: %v", problem)
				}
			}
		}, filledIn(t, plugin, "tools", "oci://images.test/plugins/mcp-server:1", key, url, header), filledIn(t, plugin, "module", "file:///p.wasm", key, url, header))
	})
}

// Istio writes hosts as NAMESPACE/HOST in Sidecars and Gateways, and gateways as NAMESPACE/NAME.
func FuzzIstioHosts(f *testing.F) {
	const start = `{"apiVersion": "networking.istio.io/v1", "metadata": {"namespace": "a", "name": "edge"}, `
	z := newFuzzed(must(generate.IngressSurroundings()), model.Proxy{Kind: model.Sidecar, Namespace: "a"}, model.Proxy{Kind: model.IstioGateway, Namespace: "a", Name: "edge"})
	f.Add("~b/*.test", "./web.a.svc.cluster.local", "web", "a/edge")
	f.Add("*/*", "*", "*.test", "mesh")
	f.Fuzz(func(t *testing.T, egress, server, host, gateway string) {
		objects := []model.Object{
			filledIn(t, start+`"kind": "Sidecar", "spec": {"egress": [{"hosts": [%s, "./*"]}]}}`, egress),
			filledIn(t, start+`"kind": "Gateway", "spec": {"servers": [{"hosts": [%s], "port": {"number": 80, "name": "http", "protocol": "HTTP"}}]}}`, server),
			filledIn(t, start+`"kind": "VirtualService", "spec": {"hosts": [%s, "web"], "gateways": [%s], "http": [{"route": [{"destination": {"host": %[1]s}}]}]}}`, host, gateway),
		}
		z.add(t, func(_, after *translate.Result) {
			if len(after.Resources(translate.ListenerType)) == 0 {
				t.Error("no listener is left")
			}
		}, objects...)
	})
}
