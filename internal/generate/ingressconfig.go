package generate

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/xdskit/xdskit/internal/source/ingress"
	"github.com/xdskit/xdskit/model"
)

func configMap(id string, data map[string]string) *corev1.ConfigMap {
	namespace, name, _ := strings.Cut(id, "/")
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, Data: data}
}

// nginxConfigMap has few faults, as many of them close every path.
func (g Generator) nginxConfigMap() model.Object {
	data, keySamples := map[string]string{"global-allowed-response-headers": "x-a,x-b"}, KeySamples()
	add := func(key string, sample Sample) {
		switch {
		case g.oneIn(80):
			data[key] = g.valueFrom(Sample{Invalid: append(oddValues(), sample.Invalid...)})
		case len(sample.Valid) > 0 && g.oneIn(6):
			data[key] = pick(g, sample.Valid...)
		}
	}
	for _, key := range ingress.Keys() {
		add(key.Name, keySamples[key.Name])
	}
	for _, a := range allAnnotations() {
		if a.Key != "" && g.oneIn(2) {
			add(a.Key, samples()[a.Name])
		}
	}
	return configMap(model.DefaultNginxConfigMap, data)
}

func (g Generator) higressConfigMap() model.Object {
	collector := pick(g, "zipkin", "skywalking", "opentelemetry") + ": " +
		mostly(g, pick(g, "{service: localhost, port: 9411}", "{service: web.a.svc.cluster.local, port: '80', access_token: word}"), "{service: a b}", "{}")
	var document strings.Builder
	for _, section := range []string{
		"downstream: " + pick(g,
			"{idleTimeout: 0}",
			"{idleTimeout: 30, routeTimeout: 60, maxRequestHeadersKb: 96}",
			"{http2: {initialStreamWindowSize: 1}}",
			"{connectionBufferLimits: 1}",
		),
		"upstream: " + pick(g, "{idleTimeout: 0}", "{idleTimeout: 5, connectionBufferLimits: 1024}", "{idleTimeout: soon}"),
		"gzip: " + pick(g,
			"{enable: false}",
			"{compressionLevel: BEST_SPEED, compressionStrategy: RLE, contentType: [text/css]}",
			"{windowBits: 99}",
			"{chunkSize: 1}",
		),
		"tracing: {enable: true, sampling: " + mostly(g, "50", "101") + ", " + collector + "}",
		"mcpServer: {enable: true, match_list: [{match_rule_type: " + mostly(g, "prefix", "glob") + ", match_rule_path: /x, upstream_type: sse}]}",
		mostly(g, "addXRealIpHeader: true", "not: [YAML"),
	} {
		if g.oneIn(2) {
			document.WriteString(section + "\n")
		}
	}
	return configMap(model.DefaultHigressConfigMap, map[string]string{"higress": document.String()})
}

func (g Generator) headersConfigMap() model.Object {
	return configMap(g.ingressNamespace()+"/headers", map[string]string{
		"x-a":                                  pick(g, "1", "100%", "$host", ""),
		mostly(g, "x-b", "Host", "X-A", "a b"): mostly(g, "$remote_addr", "$unknown", "a\nb"),
	})
}
