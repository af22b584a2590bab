package generate

// A Sample has values for an annotation, or for a key of ingress-nginx's ConfigMap.
type Sample struct {
	// Valid ones cause no problem in the annotation's own dialect, given those of Needs, a Service
	// a/web with port 80, a Secret a/one with a key pair and an authority, a Secret a/users,
	// a ConfigMap a/headers, and what Higress's kinds may call web and api. Invalid ones are always reported.
	Valid, Invalid []string
	// Needs are the annotations without which it is reported, or does nothing.
	Needs []string
	// Subject ends a name that takes one.
	Subject string
}

func valid(values ...string) Sample { return Sample{Valid: values} }

// reported is for what is never carried out.
func reported(values ...string) Sample { return Sample{Invalid: values} }

func (s Sample) not(values ...string) Sample {
	s.Invalid = values
	return s
}

func (s Sample) needs(names ...string) Sample {
	s.Needs = names
	return s
}

func (s Sample) of(subject string) Sample {
	s.Subject = subject
	return s
}

var (
	mcpRule = []string{"mcp-server", "mcp-server-match-rule-type", "mcp-server-match-rule-value", "mcp-server-upstream-type"}

	flagSample    = valid("true", "false").not("yes please")
	switchSample  = valid("on", "off").not("true")
	countSample   = valid("10", "1", "0", "2147483647").not("-1", "ten", "99999999999")
	secondsSample = valid("30", "1", "0", "2147483647").not("30s", "-1")
	rangesSample  = valid("127.0.0.0/8", "127.0.0.1, ::1", "0.0.0.0/0,::/0", "127.0.1.9/24").not("127.0.0.0/33", "localhost", ",")
	tokenSample   = valid("x-side", "Side").not("a b", "a\nb")
	tokensSample  = valid("x-a", "X-A, x-b").not("a b", ",")
	textSample    = valid("blue", "100%", `"a" \b`).not("a\nb")
	patternSample = valid("blue|green", "^v[0-9]+$").not("(", "(?=a)")
	urlSample     = valid("https://other.test/new", "http://other.test:8080", "https://$host$request_uri", "/100%25").not("ftp://other.test", "https://a b")
	secretSample  = valid("one", "a/one").not("a/b/c", "Not a name")
	ciphersSample = valid("ECDHE-RSA-AES128-GCM-SHA256:ECDHE-ECDSA-AES128-GCM-SHA256", "HIGH:!aNULL").not("RC4-MD5", "!HIGH")
	editsSample   = valid("x-a 1", "x-a 100%\nx-b 'two words'").not("x-a", "host other.test", ":path /")
	snippetSample = reported("deny all;")
)

// Samples returns one for each annotation, by its name in the table.
func Samples() map[string]Sample {
	return map[string]Sample{
		"use-regex":                   flagSample,
		"full-path-regex":             flagSample,
		"ignore-path-case":            flagSample,
		"match-method":                valid("GET", "post PUT").not("FETCH"),
		"exact-match-header-":         textSample.of("x-a"),
		"prefix-match-header-":        textSample.of("x-b"),
		"regex-match-header-":         patternSample.of("x-c"),
		"exact-match-pseudo-header-":  valid("GET").not("a\nb").of("method"),
		"prefix-match-pseudo-header-": valid("shop").not("a\nb").of("authority"),
		"regex-match-pseudo-header-":  patternSample.of("path"),
		"exact-match-query-":          textSample.of("a"),
		"prefix-match-query-":         textSample.of("b"),
		"regex-match-query-":          patternSample.of("c"),

		"rewrite-target":      valid("/new", "/", "/$1", "/v2/$2/${1}", "https://other.test/$1").not("/$uri", "/a b"),
		"rewrite-path":        valid("/new", "/").not("new", "/a b"),
		"upstream-vhost":      valid("inner.test", "inner.test:8080", "$service_name.$namespace.svc").not("$unknown", "a\nb"),
		"x-forwarded-prefix":  valid("/x", "/100%", "/$namespace").not("$unknown").needs("rewrite-target"),
		"proxy-redirect-from": valid("http://inner.test/", "off", "default").not("~^http").needs("proxy-redirect-to"),
		"proxy-redirect-to":   valid("https://other.test/", "/").not("$unknown").needs("proxy-redirect-from"),
		"proxy-cookie-domain": valid("inner.test other.test", "off").not("inner.test", "~inner other.test"),
		"proxy-cookie-path":   valid("/ /x", "off").not("/a /b /c"),

		"ssl-redirect":            valid("false", "true").not("never"),
		"force-ssl-redirect":      flagSample,
		"preserve-trailing-slash": flagSample,
		"use-port-in-redirects":   flagSample,
		"permanent-redirect":      urlSample,
		"permanent-redirect-code": valid("308", "300").not("200").needs("permanent-redirect"),
		"temporal-redirect":       urlSample,
		"temporal-redirect-code":  valid("307", "303").not("308").needs("temporal-redirect"),
		"app-root":                valid("/app", "/", "/100%25?a=b").not("app", "/a b"),
		"relative-redirects":      flagSample.needs("app-root"),
		"server-alias":            valid("alias.test", "other.test, alias.test", "*.example.com", "shop.example.com", "*.alias.test").not("a..b", "a/b"),
		"from-to-www-redirect":    flagSample,

		"ssl-ciphers":               ciphersSample,
		"ssl-prefer-server-ciphers": valid("false", "true").not("server"),
		"ssl-cipher":                ciphersSample,
		"tls-min-protocol-version":  valid("TLSv1.3", "TLSv1.0").not("SSLv3"),
		"tls-max-protocol-version":  valid("TLSv1.2", "TLSv1.1").not("1.2"),
		"ssl-passthrough":           flagSample,

		"auth-tls-secret":                       secretSample,
		"auth-tls-verify-client":                valid("optional", "on", "off", "optional_no_ca").not("maybe").needs("auth-tls-secret"),
		"auth-tls-verify-depth":                 valid("3", "0").not("100").needs("auth-tls-secret"),
		"auth-tls-match-cn":                     patternSample.needs("auth-tls-secret"),
		"auth-tls-pass-certificate-to-upstream": flagSample.needs("auth-tls-secret"),
		"auth-tls-error-page":                   urlSample.needs("auth-tls-secret"),

		"allowlist-source-range": rangesSample,
		"whitelist-source-range": rangesSample,
		"denylist-source-range":  rangesSample,
		"satisfy":                valid("any", "all").not("some").needs("allowlist-source-range", "auth-type", "auth-secret"),
		"auth-type":              valid("basic").not("digest", "bearer").needs("auth-secret"),
		"auth-secret":            valid("users", "a/users").not("a/b/c").needs("auth-type"),
		"auth-secret-type":       valid("auth-file").not("auth-list").needs("auth-type", "auth-secret"),
		"auth-realm":             textSample.needs("auth-type", "auth-secret"),

		"auth-url": valid("http://web.a.svc.cluster.local/check", "http://web.a.svc", "https://localhost:8443/$host?u=$request_uri", "http://[::1]:81/", "https://$host/check").
			not("localhost/check", "http://localhost:0/", "http://$http_x/", "http://localhost/$unknown"),
		"auth-method":                valid("POST", "HEAD").not("a b").needs("auth-url"),
		"auth-response-headers":      tokensSample.needs("auth-url"),
		"auth-proxy-set-headers":     valid("headers", "a/headers").not("absent").needs("auth-url"),
		"auth-request-redirect":      valid("/back", "$scheme://$host$request_uri").not("$unknown").needs("auth-url"),
		"enable-global-auth":         valid("false", "true").not("never"),
		"auth-signin":                valid("https://other.test/start", "/start?rd=$escaped_request_uri").not("/a b").needs("auth-url"),
		"auth-signin-redirect-param": tokenSample.needs("auth-url", "auth-signin"),
		"auth-always-set-cookie":     flagSample.needs("auth-url"),
		"auth-keepalive":             countSample.needs("auth-url"),
		"auth-keepalive-requests":    countSample.needs("auth-url"),
		"auth-keepalive-timeout":     secondsSample.needs("auth-url"),
		"auth-cache-key":             reported("$remote_user"),
		"auth-cache-duration":        reported("200 5m"),
		"auth-keepalive-share-vars":  reported("true"),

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

		"enable-cors":            flagSample,
		"cors-allow-origin":      valid("https://other.test", "*", "https://*.example.com, http://localhost:8080").not("https://a/b").needs("enable-cors"),
		"cors-allow-credentials": flagSample.needs("enable-cors"),
		"cors-allow-methods":     valid("GET, PUT").not("GET PUT").needs("enable-cors"),
		"cors-allow-headers":     tokensSample.needs("enable-cors"),
		"cors-expose-headers":    tokensSample.needs("enable-cors"),
		"cors-max-age":           secondsSample.needs("enable-cors"),

		"canary":                   flagSample,
		"canary-by-header":         tokenSample.needs("canary"),
		"canary-by-header-value":   textSample.needs("canary", "canary-by-header"),
		"canary-by-header-pattern": patternSample.needs("canary", "canary-by-header"),
		"canary-by-cookie":         tokenSample.needs("canary"),
		"canary-weight":            valid("10", "0", "100", "2147483647").not("10%").needs("canary"),
		"canary-weight-total":      countSample.needs("canary", "canary-weight"),
		"affinity-canary-behavior": valid("legacy", "sticky").not("loose").needs("affinity"),

		"load-balance":                             valid("ewma", "round_robin", "least_conn", "random").not("fair", "mcp-sse"),
		"upstream-hash-by":                         valid("$request_uri", "$host-$remote_addr", "$http_x_a$arg_b$cookie_c").not("text", "$uri", "$unknown"),
		"affinity":                                 valid("cookie").not("address"),
		"affinity-mode":                            valid("persistent", "balanced").not("firm").needs("affinity"),
		"session-cookie-name":                      tokenSample.needs("affinity"),
		"session-cookie-path":                      valid("/x", "/").not("/a;b").needs("affinity"),
		"session-cookie-max-age":                   secondsSample.needs("affinity"),
		"session-cookie-expires":                   secondsSample.needs("affinity"),
		"session-cookie-domain":                    valid("example.com").not("a;b").needs("affinity"),
		"session-cookie-samesite":                  valid("Lax", "none").not("Loose").needs("affinity"),
		"session-cookie-secure":                    flagSample.needs("affinity"),
		"session-cookie-change-on-failure":         flagSample.needs("affinity"),
		"session-cookie-conditional-samesite-none": reported("true"),
		"upstream-hash-by-subset":                  reported("true"),
		"upstream-hash-by-subset-size":             reported("3"),

		"backend-protocol":       valid("HTTPS", "HTTP", "grpc", "GRPCS", "HTTP2", "AUTO_HTTP").not("FCGI", "AJP"),
		"service-upstream":       flagSample,
		"proxy-ssl-secret":       secretSample.needs("backend-protocol"),
		"proxy-ssl-verify":       switchSample.needs("backend-protocol", "proxy-ssl-secret"),
		"proxy-ssl-verify-depth": reported("3"),
		"proxy-ssl-name":         valid("inner.test").not("a b").needs("backend-protocol", "proxy-ssl-secret", "proxy-ssl-verify"),
		"proxy-ssl-server-name":  switchSample.needs("backend-protocol", "proxy-ssl-name"),
		"proxy-ssl-protocols":    valid("TLSv1.3", "TLSv1 TLSv1.1", "SSLv3 TLSv1.2").not("SSLv3", "TLS").needs("backend-protocol"),
		"proxy-ssl-ciphers":      ciphersSample.needs("backend-protocol"),

		"proxy-connect-timeout":       secondsSample,
		"proxy-read-timeout":          secondsSample,
		"proxy-send-timeout":          valid("300", "1", "0").not("1m"),
		"timeout":                     secondsSample,
		"proxy-next-upstream":         valid("error http_503 non_idempotent", "off", "http_404,timeout", "non_idempotent").not("always", "http_999"),
		"proxy-next-upstream-tries":   valid("5", "0", "1").not("1001"),
		"proxy-next-upstream-timeout": valid("0").not("5s"),

		"proxy-body-size":          valid("8m", "0", "1", "100G").not("8mb", "m", "-1"),
		"proxy-request-buffering":  switchSample,
		"client-body-buffer-size":  reported("1m"),
		"proxy-buffering":          reported("on"),
		"proxy-buffer-size":        reported("8k"),
		"proxy-buffers-number":     reported("4"),
		"proxy-busy-buffers-size":  reported("8k"),
		"proxy-max-temp-file-size": reported("0"),

		"custom-headers":                 valid("headers", "a/headers").not("absent"),
		"request-header-control-add":     editsSample,
		"request-header-control-update":  editsSample,
		"request-header-control-remove":  valid("x-a", "x-a,x-b").not("host", ","),
		"response-header-control-add":    editsSample,
		"response-header-control-update": editsSample,
		"response-header-control-remove": valid("x-a", "x-a,x-b").not(":status", ","),

		"default-backend":                valid("web", "a/web").not("a/b/c"),
		"custom-http-errors":             valid("404", "404,503,404").not("200", "all").needs("default-backend"),
		"disable-proxy-intercept-errors": flagSample.needs("default-backend", "custom-http-errors"),

		"mirror-target":           valid("http://web.a.svc.cluster.local$request_uri", "https://localhost:8443/$request_uri", "http://[::1]$request_uri").not("http://localhost/copy", "localhost"),
		"mirror-host":             valid("copy.test").not("a b").needs("mirror-target"),
		"mirror-request-body":     valid("on").not("off").needs("mirror-target"),
		"mirror-target-service":   valid("web", "a/web:80").not("web:http"),
		"mirror-target-fqdn":      valid("localhost", "127.0.1.1", "web.a.svc.cluster.local").not("a b"),
		"mirror-target-fqdn-port": valid("8080").not("0", "70000").needs("mirror-target-fqdn"),
		"mirror-percentage":       valid("50", "0", "100").not("101").needs("mirror-target-service"),

		"enable-access-log":                 valid("false", "true").not("never"),
		"enable-opentelemetry":              valid("false", "true").not("never"),
		"opentelemetry-operation-name":      valid("checkout").not("$uri"),
		"opentelemetry-trust-incoming-span": reported("false"),
		"enable-rewrite-log":                reported("true"),

		"configuration-snippet":          snippetSample,
		"server-snippet":                 snippetSample,
		"auth-snippet":                   snippetSample,
		"stream-snippet":                 snippetSample,
		"enable-modsecurity":             valid("false").not("true"),
		"enable-owasp-core-rules":        valid("false").not("true"),
		"modsecurity-snippet":            reported("SecRuleEngine On"),
		"modsecurity-transaction-id":     reported("$request_id"),
		"fastcgi-index":                  reported("index.php"),
		"fastcgi-params-configmap":       reported("headers"),
		"proxy-http-version":             reported("1.0"),
		"connection-proxy-header":        reported("keep-alive"),
		"http2-push-preload":             reported("true"),
		"destination":                    valid("web.a.svc.cluster.local:80", "web.static", "60% https://web.dns:80\n40% http://api.static").not("101% web.dns", "0% web.dns", "a|b"),
		"rpc-destination-name":           valid("web").not("absent", "a/web"),
		"mcp-server":                     flagSample.needs(mcpRule...),
		"mcp-server-match-rule-domains":  valid("*", "shop.example.com, *.example.com").not("a b").needs(mcpRule...),
		"mcp-server-match-rule-type":     valid("prefix", "exact", "suffix", "contains", "regex").not("glob").needs(mcpRule...),
		"mcp-server-match-rule-value":    valid("/x", "/").not("a\nb").needs(mcpRule...),
		"mcp-server-upstream-type":       valid("streamable", "sse").not("stdio").needs(mcpRule...),
		"mcp-server-enable-path-rewrite": reported("true"),
		"mcp-server-path-rewrite-prefix": reported("/"),
		"mcp-sse-stateful-param-name":    reported("session"),
	}
}
