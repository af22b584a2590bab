package generate

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/xdskit/xdskit/internal/source/ingress"
	"github.com/xdskit/xdskit/model"
)

// KeySamples returns one for each key of ingress-nginx's ConfigMap that is no annotation's default.
func KeySamples() map[string]Sample {
	blocked := valid("curl", `~*bot, "Old Browser"`).not("~(")
	headers, types := valid("a/headers").not("a/absent"), valid("text/css application/json", "*").not("a\x00b")
	all := map[string]Sample{
		"hsts-max-age":                    countSample,
		"http-redirect-code":              valid("301", "307").not("304"),
		"no-tls-redirect-locations":       valid("/x,/z").not("x"),
		"no-auth-locations":               valid("/x").not("x"),
		"limit-req-status-code":           valid("429").not("200", "499"),
		"proxy-real-ip-cidr":              rangesSample,
		"forwarded-for-header":            tokenSample,
		"block-cidrs":                     rangesSample,
		"block-user-agents":               blocked,
		"block-referers":                  blocked,
		"ssl-protocols":                   valid("TLSv1.2 TLSv1.3", "TLSv1", "TLSv1.3").not("SSLv3"),
		"global-allowed-response-headers": tokensSample,
		"annotations-risk-level":          valid("Critical").not("Low"),
		"keep-alive":                      secondsSample,
		"keep-alive-requests":             countSample,
		"client-header-timeout":           secondsSample,
		"large-client-header-buffers":     valid("4 16k", "1 1", "1024 1g").not("16k"),
		"upstream-keepalive-timeout":      secondsSample,
		"upstream-keepalive-requests":     countSample,
		"proxy-set-headers":               headers,
		"add-headers":                     headers,
		"gzip-level":                      valid("9", "1").not("10"),
		"gzip-min-length":                 countSample,
		"gzip-types":                      types,
		"brotli-level":                    valid("11", "1").not("12"),
		"brotli-min-length":               countSample,
		"brotli-types":                    types,
		"otlp-collector-host":             valid("localhost", "127.0.1.1", "web.a.svc").not("a b"),
		"otlp-collector-port":             valid("80").not("0"),
		"otel-service-name":               valid("edge").not("a\nb"),
		"otel-sampler":                    valid("TraceIdRatioBased", "AlwaysOff").not("Sometimes"),
		"otel-sampler-ratio":              valid("0.5", "0").not("2", "NaN"),
		"main-snippet":                    snippetSample,
		"http-snippet":                    snippetSample,
	}
	for _, name := range strings.Fields(`hsts hsts-include-subdomains hsts-preload retry-non-idempotent use-forwarded-headers enable-real-ip
		compute-full-forwarded-for use-proxy-protocol ssl-reject-handshake use-http2 allow-cross-namespace-resources strict-validate-path-type
		allow-snippet-annotations enable-underscores-in-headers disable-access-log use-gzip enable-brotli`) {
		all[name] = flagSample
	}
	return all
}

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
		"downstream: " + pick(g, "{idleTimeout: 0}", "{idleTimeout: 30, routeTimeout: 60, maxRequestHeadersKb: 96}", "{http2: {initialStreamWindowSize: 1}}", "{connectionBufferLimits: 1}"),
		"upstream: " + pick(g, "{idleTimeout: 0}", "{idleTimeout: 5, connectionBufferLimits: 1024}", "{idleTimeout: soon}"),
		"gzip: " + pick(g, "{enable: false}", "{compressionLevel: BEST_SPEED, compressionStrategy: RLE, contentType: [text/css]}", "{windowBits: 99}", "{chunkSize: 1}"),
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
