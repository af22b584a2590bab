package generate

import "maps"

// Samples returns one for each annotation, by its name in the table.
func Samples() map[string]Sample {
	all := map[string]Sample{}
	for _, family := range []map[string]Sample{
		matchingSamples(), rewriteSamples(), redirectSamples(), serverTLSSamples(), clientCertificateSamples(), addressSamples(),
		basicAuthSamples(), externalAuthSamples(), limitSamples(), corsSamples(), canarySamples(), balancingSamples(),
		backendSamples(), timeoutSamples(), bodySamples(), headerSamples(), errorPageSamples(), mirrorSamples(),
		telemetrySamples(), uncarriedSamples(), destinationSamples(), mcpSamples(),
	} {
		maps.Copy(all, family)
	}
	return all
}

func matchingSamples() map[string]Sample {
	return map[string]Sample{
		"use-regex":                   flagSample,
		"full-path-regex":             flagSample,
		"ignore-path-case":            flagSample,
		"match-method":                valid("GET", "post PUT").invalid("FETCH"),
		"exact-match-header-":         textSample.withSubject("x-a"),
		"prefix-match-header-":        textSample.withSubject("x-b"),
		"regex-match-header-":         patternSample.withSubject("x-c"),
		"exact-match-pseudo-header-":  valid("GET").invalid("a\nb").withSubject("method"),
		"prefix-match-pseudo-header-": valid("shop").invalid("a\nb").withSubject("authority"),
		"regex-match-pseudo-header-":  patternSample.withSubject("path"),
		"exact-match-query-":          textSample.withSubject("a"),
		"prefix-match-query-":         textSample.withSubject("b"),
		"regex-match-query-":          patternSample.withSubject("c"),
	}
}

func rewriteSamples() map[string]Sample {
	return map[string]Sample{
		"rewrite-target":      valid("/new", "/", "/$1", "/v2/$2/${1}", "https://other.test/$1").invalid("/$uri", "/a b"),
		"rewrite-path":        valid("/new", "/").invalid("new", "/a b"),
		"upstream-vhost":      valid("inner.test", "inner.test:8080", "$service_name.$namespace.svc").invalid("$unknown", "a\nb"),
		"x-forwarded-prefix":  valid("/x", "/100%", "/$namespace").invalid("$unknown").needs("rewrite-target"),
		"proxy-redirect-from": valid("http://inner.test/", "off", "default").invalid("~^http").needs("proxy-redirect-to"),
		"proxy-redirect-to":   valid("https://other.test/", "/").invalid("$unknown").needs("proxy-redirect-from"),
		"proxy-cookie-domain": valid("inner.test other.test", "off").invalid("inner.test", "~inner other.test"),
		"proxy-cookie-path":   valid("/ /x", "off").invalid("/a /b /c"),
	}
}

func redirectSamples() map[string]Sample {
	return map[string]Sample{
		"ssl-redirect":            valid("false", "true").invalid("never"),
		"force-ssl-redirect":      flagSample,
		"preserve-trailing-slash": flagSample,
		"use-port-in-redirects":   flagSample,
		"permanent-redirect":      urlSample,
		"permanent-redirect-code": valid("308", "300").invalid("200").needs("permanent-redirect"),
		"temporal-redirect":       urlSample,
		"temporal-redirect-code":  valid("307", "303").invalid("308").needs("temporal-redirect"),
		"app-root":                valid("/app", "/", "/100%25?a=b").invalid("app", "/a b"),
		"relative-redirects":      flagSample.needs("app-root"),
		"server-alias": {
			Valid:   []string{"alias.test", "other.test, alias.test", "*.example.com", "shop.example.com", "*.alias.test"},
			Invalid: []string{"a..b", "a/b"},
		},
		"from-to-www-redirect": flagSample,
	}
}

func serverTLSSamples() map[string]Sample {
	return map[string]Sample{
		"ssl-ciphers":               ciphersSample,
		"ssl-prefer-server-ciphers": valid("false", "true").invalid("server"),
		"ssl-cipher":                ciphersSample,
		"tls-min-protocol-version":  valid("TLSv1.3", "TLSv1.0").invalid("SSLv3"),
		"tls-max-protocol-version":  valid("TLSv1.2", "TLSv1.1").invalid("1.2"),
		"ssl-passthrough":           flagSample,
	}
}

func clientCertificateSamples() map[string]Sample {
	return map[string]Sample{
		"auth-tls-secret":                       secretSample,
		"auth-tls-verify-client":                valid("optional", "on", "off", "optional_no_ca").invalid("maybe").needs("auth-tls-secret"),
		"auth-tls-verify-depth":                 valid("3", "0").invalid("100").needs("auth-tls-secret"),
		"auth-tls-match-cn":                     patternSample.needs("auth-tls-secret"),
		"auth-tls-pass-certificate-to-upstream": flagSample.needs("auth-tls-secret"),
		"auth-tls-error-page":                   urlSample.needs("auth-tls-secret"),
	}
}

func addressSamples() map[string]Sample {
	return map[string]Sample{
		"allowlist-source-range": rangesSample,
		"whitelist-source-range": rangesSample,
		"denylist-source-range":  rangesSample,
		"satisfy":                valid("any", "all").invalid("some").needs("allowlist-source-range", "auth-type", "auth-secret"),
	}
}

func basicAuthSamples() map[string]Sample {
	return map[string]Sample{
		"auth-type":        valid("basic").invalid("digest", "bearer").needs("auth-secret"),
		"auth-secret":      valid("users", "a/users").invalid("a/b/c").needs("auth-type"),
		"auth-secret-type": valid("auth-file").invalid("auth-list").needs("auth-type", "auth-secret"),
		"auth-realm":       textSample.needs("auth-type", "auth-secret"),
	}
}

func externalAuthSamples() map[string]Sample {
	return map[string]Sample{
		"auth-url": {
			Valid: []string{
				"http://web.a.svc.cluster.local/check", "http://web.a.svc",
				"https://localhost:8443/$host?u=$request_uri", "http://[::1]:81/", "https://$host/check",
			},
			Invalid: []string{"localhost/check", "http://localhost:0/", "http://$http_x/", "http://localhost/$unknown"},
		},
		"auth-method":                valid("POST", "HEAD").invalid("a b").needs("auth-url"),
		"auth-response-headers":      tokensSample.needs("auth-url"),
		"auth-proxy-set-headers":     valid("headers", "a/headers").invalid("absent").needs("auth-url"),
		"auth-request-redirect":      valid("/back", "$scheme://$host$request_uri").invalid("$unknown").needs("auth-url"),
		"enable-global-auth":         valid("false", "true").invalid("never"),
		"auth-signin":                valid("https://other.test/start", "/start?rd=$escaped_request_uri").invalid("/a b").needs("auth-url"),
		"auth-signin-redirect-param": tokenSample.needs("auth-url", "auth-signin"),
		"auth-always-set-cookie":     flagSample.needs("auth-url"),
		"auth-keepalive":             countSample.needs("auth-url"),
		"auth-keepalive-requests":    countSample.needs("auth-url"),
		"auth-keepalive-timeout":     secondsSample.needs("auth-url"),
		"auth-cache-key":             reported("$remote_user"),
		"auth-cache-duration":        reported("200 5m"),
		"auth-keepalive-share-vars":  reported("true"),
	}
}

func limitSamples() map[string]Sample {
	return map[string]Sample{
		"limit-rps":                    countSample,
		"limit-rpm":                    countSample,
		"limit-burst-multiplier":       countSample.needs("limit-rps"),
		"limit-allowlist":              rangesSample.needs("limit-rps"),
		"limit-whitelist":              rangesSample.needs("limit-rpm"),
		"limit-rate":                   countSample,
		"route-limit-rps":              countSample,
		"route-limit-rpm":              countSample,
		"route-limit-burst-multiplier": countSample.needs("route-limit-rps"),
		"limit-connections":            reported("10"),
		"limit-rate-after":             reported("10"),
	}
}

func corsSamples() map[string]Sample {
	return map[string]Sample{
		"enable-cors": flagSample,
		"cors-allow-origin": {
			Valid:   []string{"https://other.test", "*", "https://*.example.com, http://localhost:8080"},
			Invalid: []string{"https://a/b"},
			Needs:   []string{"enable-cors"},
		},
		"cors-allow-credentials": flagSample.needs("enable-cors"),
		"cors-allow-methods":     valid("GET, PUT").invalid("GET PUT").needs("enable-cors"),
		"cors-allow-headers":     tokensSample.needs("enable-cors"),
		"cors-expose-headers":    tokensSample.needs("enable-cors"),
		"cors-max-age":           secondsSample.needs("enable-cors"),
	}
}

func canarySamples() map[string]Sample {
	return map[string]Sample{
		"canary":                   flagSample,
		"canary-by-header":         tokenSample.needs("canary"),
		"canary-by-header-value":   textSample.needs("canary", "canary-by-header"),
		"canary-by-header-pattern": patternSample.needs("canary", "canary-by-header"),
		"canary-by-cookie":         tokenSample.needs("canary"),
		"canary-weight":            valid("10", "0", "100", "2147483647").invalid("10%").needs("canary"),
		"canary-weight-total":      countSample.needs("canary", "canary-weight"),
		"affinity-canary-behavior": valid("legacy", "sticky").invalid("loose").needs("affinity"),
	}
}

func balancingSamples() map[string]Sample {
	return map[string]Sample{
		"load-balance": valid("ewma", "round_robin", "least_conn", "random").invalid("fair", "mcp-sse"),
		"upstream-hash-by": {
			Valid:   []string{"$request_uri", "$host-$remote_addr", "$http_x_a$arg_b$cookie_c"},
			Invalid: []string{"text", "$uri", "$unknown"},
		},
		"affinity":                                 valid("cookie").invalid("address"),
		"affinity-mode":                            valid("persistent", "balanced").invalid("firm").needs("affinity"),
		"session-cookie-name":                      tokenSample.needs("affinity"),
		"session-cookie-path":                      valid("/x", "/").invalid("/a;b").needs("affinity"),
		"session-cookie-max-age":                   secondsSample.needs("affinity"),
		"session-cookie-expires":                   secondsSample.needs("affinity"),
		"session-cookie-domain":                    valid("example.com").invalid("a;b").needs("affinity"),
		"session-cookie-samesite":                  valid("Lax", "none").invalid("Loose").needs("affinity"),
		"session-cookie-secure":                    flagSample.needs("affinity"),
		"session-cookie-change-on-failure":         flagSample.needs("affinity"),
		"session-cookie-conditional-samesite-none": reported("true"),
		"upstream-hash-by-subset":                  reported("true"),
		"upstream-hash-by-subset-size":             reported("3"),
	}
}

func backendSamples() map[string]Sample {
	return map[string]Sample{
		"backend-protocol":       valid("HTTPS", "HTTP", "grpc", "GRPCS", "HTTP2", "AUTO_HTTP").invalid("FCGI", "AJP"),
		"service-upstream":       flagSample,
		"proxy-ssl-secret":       secretSample.needs("backend-protocol"),
		"proxy-ssl-verify":       switchSample.needs("backend-protocol", "proxy-ssl-secret"),
		"proxy-ssl-verify-depth": reported("3"),
		"proxy-ssl-name":         valid("inner.test").invalid("a b").needs("backend-protocol", "proxy-ssl-secret", "proxy-ssl-verify"),
		"proxy-ssl-server-name":  switchSample.needs("backend-protocol", "proxy-ssl-name"),
		"proxy-ssl-protocols":    valid("TLSv1.3", "TLSv1 TLSv1.1", "SSLv3 TLSv1.2").invalid("SSLv3", "TLS").needs("backend-protocol"),
		"proxy-ssl-ciphers":      ciphersSample.needs("backend-protocol"),
	}
}

func timeoutSamples() map[string]Sample {
	return map[string]Sample{
		"proxy-connect-timeout": secondsSample,
		"proxy-read-timeout":    secondsSample,
		"proxy-send-timeout":    valid("300", "1", "0").invalid("1m"),
		"timeout":               secondsSample,
		"proxy-next-upstream": {
			Valid:   []string{"error http_503 non_idempotent", "off", "http_404,timeout", "non_idempotent"},
			Invalid: []string{"always", "http_999"},
		},
		"proxy-next-upstream-tries":   valid("5", "0", "1").invalid("1001"),
		"proxy-next-upstream-timeout": valid("0").invalid("5s"),
	}
}

func bodySamples() map[string]Sample {
	return map[string]Sample{
		"proxy-body-size":          valid("8m", "0", "1", "100G").invalid("8mb", "m", "-1"),
		"proxy-request-buffering":  switchSample,
		"client-body-buffer-size":  reported("1m"),
		"proxy-buffering":          reported("on"),
		"proxy-buffer-size":        reported("8k"),
		"proxy-buffers-number":     reported("4"),
		"proxy-busy-buffers-size":  reported("8k"),
		"proxy-max-temp-file-size": reported("0"),
	}
}

func headerSamples() map[string]Sample {
	return map[string]Sample{
		"custom-headers":                 valid("headers", "a/headers").invalid("absent"),
		"request-header-control-add":     editsSample,
		"request-header-control-update":  editsSample,
		"request-header-control-remove":  valid("x-a", "x-a,x-b").invalid("host", ","),
		"response-header-control-add":    editsSample,
		"response-header-control-update": editsSample,
		"response-header-control-remove": valid("x-a", "x-a,x-b").invalid(":status", ","),
	}
}

func errorPageSamples() map[string]Sample {
	return map[string]Sample{
		"default-backend":                valid("web", "a/web").invalid("a/b/c"),
		"custom-http-errors":             valid("404", "404,503,404").invalid("200", "all").needs("default-backend"),
		"disable-proxy-intercept-errors": flagSample.needs("default-backend", "custom-http-errors"),
	}
}

func mirrorSamples() map[string]Sample {
	return map[string]Sample{
		"mirror-target": {
			Valid:   []string{"http://web.a.svc.cluster.local$request_uri", "https://localhost:8443/$request_uri", "http://[::1]$request_uri"},
			Invalid: []string{"http://localhost/copy", "localhost"},
		},
		"mirror-host":             valid("copy.test").invalid("a b").needs("mirror-target"),
		"mirror-request-body":     valid("on").invalid("off").needs("mirror-target"),
		"mirror-target-service":   valid("web", "a/web:80").invalid("web:http"),
		"mirror-target-fqdn":      valid("localhost", "127.0.1.1", "web.a.svc.cluster.local").invalid("a b"),
		"mirror-target-fqdn-port": valid("8080").invalid("0", "70000").needs("mirror-target-fqdn"),
		"mirror-percentage":       valid("50", "0", "100").invalid("101").needs("mirror-target-service"),
	}
}

func telemetrySamples() map[string]Sample {
	return map[string]Sample{
		"enable-access-log":                 valid("false", "true").invalid("never"),
		"enable-opentelemetry":              valid("false", "true").invalid("never"),
		"opentelemetry-operation-name":      valid("checkout").invalid("$uri"),
		"opentelemetry-trust-incoming-span": reported("false"),
		"enable-rewrite-log":                reported("true"),
	}
}

func uncarriedSamples() map[string]Sample {
	return map[string]Sample{
		"configuration-snippet":      snippetSample,
		"server-snippet":             snippetSample,
		"auth-snippet":               snippetSample,
		"stream-snippet":             snippetSample,
		"enable-modsecurity":         valid("false").invalid("true"),
		"enable-owasp-core-rules":    valid("false").invalid("true"),
		"modsecurity-snippet":        reported("SecRuleEngine On"),
		"modsecurity-transaction-id": reported("$request_id"),
		"fastcgi-index":              reported("index.php"),
		"fastcgi-params-configmap":   reported("headers"),
		"proxy-http-version":         reported("1.0"),
		"connection-proxy-header":    reported("keep-alive"),
		"http2-push-preload":         reported("true"),
	}
}

func destinationSamples() map[string]Sample {
	return map[string]Sample{
		"destination": {
			Valid:   []string{"web.a.svc.cluster.local:80", "web.static", "60% https://web.dns:80\n40% http://api.static"},
			Invalid: []string{"101% web.dns", "0% web.dns", "a|b"},
		},
		"rpc-destination-name": valid("web").invalid("absent", "a/web"),
	}
}

func mcpSamples() map[string]Sample {
	rule := []string{"mcp-server", "mcp-server-match-rule-type", "mcp-server-match-rule-value", "mcp-server-upstream-type"}
	return map[string]Sample{
		"mcp-server":                     flagSample.needs(rule...),
		"mcp-server-match-rule-domains":  valid("*", "shop.example.com, *.example.com").invalid("a b").needs(rule...),
		"mcp-server-match-rule-type":     valid("prefix", "exact", "suffix", "contains", "regex").invalid("glob").needs(rule...),
		"mcp-server-match-rule-value":    valid("/x", "/").invalid("a\nb").needs(rule...),
		"mcp-server-upstream-type":       valid("streamable", "sse").invalid("stdio").needs(rule...),
		"mcp-server-enable-path-rewrite": reported("true"),
		"mcp-server-path-rewrite-prefix": reported("/"),
		"mcp-sse-stateful-param-name":    reported("session"),
	}
}
