package ingress

import (
	"cmp"
	"maps"
	"math"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// Key is one of ingress-nginx's ConfigMap that is no annotation's default.
type Key struct {
	Name string
	// Guards says that every path is closed if its value is invalid or cannot be carried out.
	Guards bool
	Effect string
	// read is nil for one that is never carried out.
	read func(*configuring, *value)
}

// nginxKeys are the values that count only together.
type nginxKeys struct {
	hsts, hstsSubdomains, hstsPreload bool
	hstsSeconds                       uint32

	useForwarded, realIP, fullForwardedFor bool
	trusted                                []netip.Prefix
	clientHeader                           string

	gzip, brotli       filter.Compressor
	useGzip, useBrotli bool

	collector address
	tracing   listener.Tracing
	sampler   string
	ratio     float64
}

// Keys returns the table of those.
func Keys() []Key {
	const snippet = "nginx's own configuration cannot be translated, and may hold access rules; remove it"
	flag := func(field func(*configuring) *bool) func(*configuring, *value) {
		return func(g *configuring, v *value) { *field(g) = v.flag() }
	}
	return []Key{
		{Name: "hsts", read: flag(func(g *configuring) *bool { return &g.nginx.hsts }), Effect: "Strict-Transport-Security on HTTPS; on by default"},
		{Name: "hsts-max-age", read: func(g *configuring, v *value) { g.nginx.hstsSeconds = v.count() }, Effect: "Its seconds; by default a year"},
		{Name: "hsts-include-subdomains", read: flag(func(g *configuring) *bool { return &g.nginx.hstsSubdomains }), Effect: "On by default"},
		{Name: "hsts-preload", read: flag(func(g *configuring) *bool { return &g.nginx.hstsPreload }), Effect: "Off by default"},
		{Name: "http-redirect-code", read: readRedirectCode, Effect: "The status of redirects to HTTPS and from a `www` twin; by default 308"},
		{
			Name:   "no-tls-redirect-locations",
			read:   func(g *configuring, v *value) { g.config.notRedirected = v.listOf(check.URLPath) },
			Effect: "Rules whose path starts so are not redirected to HTTPS; by default ACME's",
		},
		{
			Name:   "no-auth-locations",
			read:   func(g *configuring, v *value) { g.config.notAuthenticated = v.listOf(check.URLPath) },
			Effect: "The same for authentication",
		},
		{Name: "retry-non-idempotent", read: flag(func(g *configuring) *bool { return &g.config.retriesAll }), Effect: "Requests of every method are retried"},
		{Name: "limit-req-status-code", read: readLimitStatus, Effect: "The answer to a client over its rate; by default 503"},

		{
			Name:   "use-forwarded-headers",
			Guards: true,
			read:   flag(func(g *configuring) *bool { return &g.nginx.useForwarded }),
			Effect: "X-Forwarded-For names the client, and X-Forwarded-Proto, -Host and -Port are passed on",
		},
		{Name: "enable-real-ip", Guards: true, read: flag(func(g *configuring) *bool { return &g.nginx.realIP }), Effect: "Only the first of those"},
		{
			Name:   "proxy-real-ip-cidr",
			Guards: true,
			read:   func(g *configuring, v *value) { g.nginx.trusted = v.ranges() },
			Effect: "The proxies that may name the client in that header; by default all of IPv4. A PROXY header is believed of anybody",
		},
		{
			Name:   "forwarded-for-header",
			Guards: true,
			read:   func(g *configuring, v *value) { g.nginx.clientHeader = v.checked(check.EditableHeader) },
			Effect: "Another header that names the client",
		},
		{
			Name:   "compute-full-forwarded-for",
			read:   flag(func(g *configuring) *bool { return &g.nginx.fullForwardedFor }),
			Effect: "With `use-forwarded-headers`, the peer is appended to X-Forwarded-For, which is else replaced by the client",
		},
		{
			Name:   "use-proxy-protocol",
			Guards: true,
			read:   flag(func(g *configuring) *bool { return &g.proxyProtocol }),
			Effect: "Each connection opens with a PROXY header",
		},
		{
			Name:   "block-cidrs",
			Guards: true,
			read:   func(g *configuring, v *value) { g.config.blockedRanges = v.ranges() },
			Effect: "403 for these clients, on every path",
		},
		{Name: "block-user-agents", Guards: true, read: blockHeader("user-agent"), Effect: "403 for these values, or `~` and a regular expression"},
		{Name: "block-referers", Guards: true, read: blockHeader("referer"), Effect: "The same for Referer"},

		{
			Name:   "ssl-protocols",
			Guards: true,
			read: func(g *configuring, v *value) {
				g.settings.serverTLS.MinVersion, g.settings.serverTLS.MaxVersion = v.versions()
			},
			Effect: "The versions, from the lowest listed to the highest",
		},
		{
			Name:   "ssl-reject-handshake",
			read:   flag(func(g *configuring) *bool { return &g.config.rejectsHandshake }),
			Effect: "An unknown server name does not get the default certificate",
		},
		{Name: "use-http2", read: readHTTP2, Effect: "On by default"},

		{
			Name:   "allow-cross-namespace-resources",
			read:   func(g *configuring, v *value) { g.config.crossNamespace = v.flag() || g.config.crossNamespace },
			Effect: "As the option `ingress.allowCrossNamespace`",
		},
		{
			Name:   "global-allowed-response-headers",
			read:   func(g *configuring, v *value) { g.config.allowedHeaders = v.listOf(check.Token) },
			Effect: "Those that `custom-headers` may set",
		},
		{
			Name:   "strict-validate-path-type",
			read:   flag(func(g *configuring) *bool { return &g.config.strictPaths }),
			Effect: "Closes an Exact or Prefix path with more than letters, digits and `/._-`. It is off unless written, as nginx checked it only on admission",
		},
		{Name: "allow-snippet-annotations", read: func(_ *configuring, v *value) { v.flag() }, Effect: "No effect: a snippet always closes its paths"},
		{Name: "annotations-risk-level", read: readRiskLevel, Effect: "`Critical` and `High` have no effect. A lower one is reported, and bars no annotation"},

		{
			Name:   "keep-alive",
			read:   func(g *configuring, v *value) { g.HTTP.IdleTimeout = new(max(v.seconds(), time.Second)) },
			Effect: "Seconds for a client's idle connection; by default 75",
		},
		{
			Name:   "keep-alive-requests",
			read:   func(g *configuring, v *value) { g.HTTP.MaxRequests = v.count() },
			Effect: "Its most requests. There is no limit unless it is written",
		},
		{
			Name:   "client-header-timeout",
			read:   func(g *configuring, v *value) { g.HTTP.HeadersTimeout = v.seconds() },
			Effect: "Seconds for a request's headers; by default 60",
		},
		{Name: "large-client-header-buffers", read: readHeaderBuffers, Effect: "Their number times their size bounds all headers together; by default 32 KiB"},
		{
			Name:   "enable-underscores-in-headers",
			read:   func(g *configuring, v *value) { g.HTTP.DropUnderscores = !v.flag() },
			Effect: "Without it, such headers are dropped",
		},
		{
			Name:   "upstream-keepalive-timeout",
			read:   func(g *configuring, v *value) { g.settings.backend.tuning.IdleTimeout = new(v.seconds()) },
			Effect: "Seconds for an idle connection to a backend; by default 60",
		},
		{
			Name:   "upstream-keepalive-requests",
			read:   func(g *configuring, v *value) { g.settings.backend.tuning.RequestsPerConnection = v.count() },
			Effect: "Its most requests",
		},
		{
			Name:   "proxy-set-headers",
			read:   func(g *configuring, v *value) { g.request = v.headersIn() },
			Effect: "A ConfigMap of headers for every backend. An empty one is removed",
		},
		{Name: "add-headers", read: func(g *configuring, v *value) { g.response = v.headersIn() }, Effect: "The same for every response"},
		{
			Name:   "disable-access-log",
			read:   func(g *configuring, v *value) { g.settings.telemetry.unlogged = v.flag() },
			Effect: "The default of `enable-access-log`, inverted",
		},

		{Name: "use-gzip", read: flag(func(g *configuring) *bool { return &g.nginx.useGzip }), Effect: "Compresses responses"},
		{Name: "gzip-level", read: func(g *configuring, v *value) { g.nginx.gzip.Level = v.number(1, 9) }, Effect: "By default 1"},
		{Name: "gzip-min-length", read: func(g *configuring, v *value) { g.nginx.gzip.MinBytes = max(v.count(), 1) }, Effect: "By default 256"},
		{Name: "gzip-types", read: func(g *configuring, v *value) { g.nginx.gzip.Types = v.mediaTypes() }, Effect: "The media types, beside `text/html`"},
		{Name: "enable-brotli", read: flag(func(g *configuring) *bool { return &g.nginx.useBrotli }), Effect: "Compresses with Brotli, where a client takes it"},
		{Name: "brotli-level", read: func(g *configuring, v *value) { g.nginx.brotli.Level = v.number(1, 11) }, Effect: "By default 4"},
		{
			Name:   "brotli-min-length",
			read:   func(g *configuring, v *value) { g.nginx.brotli.MinBytes = max(v.count(), 1) },
			Effect: "By default 20. A response that Brotli passes over is not gzipped for a client that takes both",
		},
		{Name: "brotli-types", read: func(g *configuring, v *value) { g.nginx.brotli.Types = v.mediaTypes() }, Effect: "The media types, beside `text/html`"},

		{
			Name:   "otlp-collector-host",
			read:   func(g *configuring, v *value) { g.nginx.collector.hostname = strings.ToLower(v.checked(check.Address)) },
			Effect: "Where traces go",
		},
		{
			Name:   "otlp-collector-port",
			read:   func(g *configuring, v *value) { g.nginx.collector.port = uint16(v.number(1, math.MaxUint16)) },
			Effect: "By default 4317",
		},
		{Name: "otel-service-name", read: func(g *configuring, v *value) { g.nginx.tracing.ServiceName = v.checked(check.Name) }, Effect: "By default `nginx`"},
		{
			Name: "otel-sampler",
			read: func(g *configuring, v *value) {
				g.nginx.sampler = v.oneOf("AlwaysOn", "AlwaysOff", "TraceIdRatioBased")
			},
			Effect: "By default `AlwaysOn`",
		},
		{Name: "otel-sampler-ratio", read: readSamplerRatio, Effect: "The share for `TraceIdRatioBased`; by default 0.01"},

		{Name: "main-snippet", Guards: true, Effect: snippet},
		{Name: "http-snippet", Guards: true, Effect: snippet},
	}
}

func readRedirectCode(g *configuring, v *value) {
	g.config.redirectStatus = int(v.number(301, 308))
	v.check(route.Redirect{StatusCode: g.config.redirectStatus}.Validate())
}

func readLimitStatus(g *configuring, v *value) {
	g.LimitStatus = int(v.count())
	v.require(filter.IsLimitStatus(g.LimitStatus), "must be a standard status from 400 on, such as 429")
}

func readHTTP2(g *configuring, v *value) {
	if !v.flag() {
		g.settings.serverTLS.ALPN = []string{"http/1.1"}
	}
}

func readRiskLevel(_ *configuring, v *value) {
	if level := v.oneOf("Critical", "High", "Medium", "Low"); level == "Medium" || level == "Low" {
		v.fail(model.Unsupported, "annotations have no risk levels here; bar those that you do not want with an admission policy")
	}
}

func readHeaderBuffers(g *configuring, v *value) {
	words := strings.Fields(v.text)
	if len(words) != 2 {
		v.fail(model.InvalidValue, `must be a number and a size, such as "4 8k"`)
		return
	}
	v.text = words[0]
	count := uint64(v.number(1, 1024))
	v.text = words[1]
	g.HTTP.MaxHeadersKiB = uint32(min(max(count*min(v.size(), 1<<32)>>10, 1), 8192))
}

func readSamplerRatio(g *configuring, v *value) {
	ratio, err := strconv.ParseFloat(v.text, 64)
	v.require(err == nil && ratio >= 0 && ratio <= 1, "must be 0 to 1")
	g.nginx.ratio = ratio
}

func blockHeader(name string) func(*configuring, *value) {
	return func(g *configuring, v *value) {
		for _, item := range v.list() {
			blocked := route.ValueMatch{Name: name, Value: strings.Trim(item, `"'`)}
			if pattern, isPattern := strings.CutPrefix(blocked.Value, "~"); isPattern {
				v.text = pattern
				if strings.HasPrefix(pattern, "*") {
					v.text = "(?i)" + pattern[1:]
				}
				blocked.Type, blocked.Value = route.ValueRegex, v.containing()
			}
			v.check(blocked.Type.Validate(blocked.Value))
			g.config.blockedHeaders = append(g.config.blockedHeaders, blocked)
		}
	}
}

func (v *value) mediaTypes() []string {
	types := append(strings.Fields(v.text), "text/html")
	v.check(filter.Compressor{Types: types}.Validate())
	return types
}

// headersIn reads the ConfigMap that a value names. A header that cannot be sent is reported, and left out.
func (v *value) headersIn() (edits route.HeaderEdits) {
	key := v.reference(kind.ConfigMap)
	if v.refusal != nil {
		return edits
	}
	data, refusal := v.dataOf(key)
	v.refusal = refusal
	for _, name := range slices.Sorted(maps.Keys(data)) {
		template, templateErr := parseTemplate(data[name])
		switch header, err := headerOf(name, template); {
		case cmp.Or(templateErr, err) != nil:
			v.problems.Addf(v.at, model.InvalidValue, model.Ignored, "the header %.80s in %s: %v", name, key, cmp.Or(templateErr, err))
		case data[name] == "":
			edits.Remove = append(edits.Remove, name)
		default:
			edits.Set = append(edits.Set, header)
		}
	}
	return edits
}
