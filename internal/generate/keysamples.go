package generate

import "strings"

// KeySamples returns one for each key of ingress-nginx's ConfigMap that is no annotation's default.
func KeySamples() map[string]Sample {
	blocked := valid("curl", `~*bot, "Old Browser"`).invalid("~(")
	headers, types := valid("a/headers").invalid("a/absent"), valid("text/css application/json", "*").invalid("a\x00b")
	all := map[string]Sample{
		"hsts-max-age":                    countSample,
		"http-redirect-code":              valid("301", "307").invalid("304"),
		"no-tls-redirect-locations":       valid("/x,/z").invalid("x"),
		"no-auth-locations":               valid("/x").invalid("x"),
		"limit-req-status-code":           valid("429").invalid("200", "499"),
		"proxy-real-ip-cidr":              rangesSample,
		"forwarded-for-header":            tokenSample,
		"block-cidrs":                     rangesSample,
		"block-user-agents":               blocked,
		"block-referers":                  blocked,
		"ssl-protocols":                   valid("TLSv1.2 TLSv1.3", "TLSv1", "TLSv1.3").invalid("SSLv3"),
		"global-allowed-response-headers": tokensSample,
		"annotations-risk-level":          valid("Critical").invalid("Low"),
		"keep-alive":                      secondsSample,
		"keep-alive-requests":             countSample,
		"client-header-timeout":           secondsSample,
		"large-client-header-buffers":     valid("4 16k", "1 1", "1024 1g").invalid("16k"),
		"upstream-keepalive-timeout":      secondsSample,
		"upstream-keepalive-requests":     countSample,
		"proxy-set-headers":               headers,
		"add-headers":                     headers,
		"gzip-level":                      valid("9", "1").invalid("10"),
		"gzip-min-length":                 countSample,
		"gzip-types":                      types,
		"brotli-level":                    valid("11", "1").invalid("12"),
		"brotli-min-length":               countSample,
		"brotli-types":                    types,
		"otlp-collector-host":             valid("localhost", "127.0.1.1", "web.a.svc").invalid("a b"),
		"otlp-collector-port":             valid("80").invalid("0"),
		"otel-service-name":               valid("edge").invalid("a\nb"),
		"otel-sampler":                    valid("TraceIdRatioBased", "AlwaysOff").invalid("Sometimes"),
		"otel-sampler-ratio":              valid("0.5", "0").invalid("2", "NaN"),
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
