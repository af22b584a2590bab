package ingress

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

func (g *configuring) readNginx(written input.Object[corev1.ConfigMap]) {
	g.setNginxDefaults()
	for _, unread := range written.Unread { // the loader's problem tells of it
		if name, ok := strings.CutPrefix(unread.Field, "data."); ok && guardsAll(name) || unread.Field == "data" {
			g.lose(report.At(unread.Field), model.UnreadableField, Paths, "it may guard access, so every path is closed until it can be read")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(written.Value.Data)) {
		if text := strings.TrimSpace(written.Value.Data[name]); text != "" {
			g.readKey(name, &value{reading: &g.reading, text: text, at: report.At("data." + name)})
		}
	}
	g.finishClientAddress()
	g.finishHSTS()
	g.finishDefaults()
	g.finishGlobalAuth()
	g.finishTracing()
	for _, c := range [...]struct {
		on bool
		filter.Compressor
	}{{g.nginx.useGzip, g.nginx.gzip}, {g.nginx.useBrotli, g.nginx.brotli}} {
		if c.on {
			g.Filters.Compressors = append(g.Filters.Compressors, c.Compressor)
		}
	}
}

// setNginxDefaults gives ingress-nginx's own where the options are silent.
func (g *configuring) setNginxDefaults() {
	s := g.settings
	s.https.ifSecure, s.body.MaxBytes = true, 1<<20
	s.timeouts.idle = ptr.Deref(g.HTTP.StreamIdleTimeout, time.Minute)
	s.backend.tuning.IdleTimeout = cmp.Or(s.backend.tuning.IdleTimeout, new(time.Minute))
	g.HTTP.IdleTimeout, g.HTTP.HeadersTimeout = cmp.Or(g.HTTP.IdleTimeout, new(75*time.Second)), cmp.Or(g.HTTP.HeadersTimeout, time.Minute)
	g.HTTP.MaxHeadersKiB, g.HTTP.DropUnderscores, g.HTTP.KeepRequestID = cmp.Or(g.HTTP.MaxHeadersKiB, 32), true, true
	if g.HTTP.Upgrades == nil { // nginx passes any. This is the one that kubectl uses.
		g.HTTP.Upgrades = []string{"spdy/3.1"}
	}
	types := strings.Fields(`text/html text/css text/javascript text/plain text/x-component application/atom+xml application/javascript application/json
		application/rss+xml application/vnd.ms-fontobject application/x-font-ttf application/x-javascript application/x-web-app-manifest+json
		application/xhtml+xml application/xml font/opentype image/svg+xml image/x-icon`)
	g.nginx = nginxKeys{
		hsts: true, hstsSubdomains: true, hstsSeconds: 365 * 24 * 60 * 60,
		trusted:   []netip.Prefix{netip.PrefixFrom(netip.IPv4Unspecified(), 0)},
		gzip:      filter.Compressor{Types: types, Level: 1, MinBytes: 256},
		brotli:    filter.Compressor{Types: types, Level: 4, MinBytes: 20, Brotli: true},
		collector: address{port: 4317}, tracing: listener.Tracing{ServiceName: "nginx"}, ratio: 0.01,
	}
}

var keys = sync.OnceValue(func() map[string]Key {
	byName := map[string]Key{}
	for _, key := range Keys() {
		byName[key.Name] = key
	}
	return byName
})

func guardsAll(name string) bool {
	e := annotations().byKey[name]
	return keys()[name].Guards || e != nil && e.Guards != Nothing
}

// readKey leaves all as it was if the value is invalid.
func (g *configuring) readKey(name string, v *value) {
	scope := Nothing
	if guardsAll(name) {
		scope = Paths
	}
	key, isKey := keys()[name]
	switch e := annotations().byKey[name]; {
	case e != nil:
		forAll := *e
		forAll.Guards = scope
		g.read(&forAll, v)
	case isKey && key.read == nil:
		g.lose(v.at, model.Unsupported, scope, "%s", key.Effect)
	case isKey:
		restore := g.checkpoint()
		key.read(g, v)
		if v.refusal != nil {
			restore()
			g.refuse(v.at, scope, v.refusal)
		}
	default:
		g.reportUnknownKey(name, v.at)
	}
}

// checkpoint returns a function that undoes all that has been read since, but for its problems.
func (g *configuring) checkpoint() (restore func()) {
	own, config, settings, frame := *g, *g.config, *g.settings, *g.Frame
	return func() {
		own.problems = g.problems
		*g, *g.config, *g.settings, *g.Frame = own, config, settings, frame
	}
}

// lookAlikeKeys are those of ingress-nginx's that are not carried out, and would pass for slips of others.
func lookAlikeKeys() []string {
	return []string{"forwarded-host-header", "hide-headers", "proxy-stream-timeout", "upstream-keepalive-time", "use-geoip", "use-geoip2"}
}

func (g *configuring) reportUnknownKey(name string, at *report.Field) {
	known := slices.Concat(slices.Collect(maps.Keys(keys())), slices.Collect(maps.Keys(annotations().byKey)))
	slices.Sort(known)
	switch nearest := check.Nearest(strings.Replace(name, "allowlist", "whitelist", 1), known...); {
	case nearest == "" || slices.Contains(lookAlikeKeys(), name):
		g.lose(at, model.Unsupported, Nothing, "it is not carried out; remove it")
	case guardsAll(nearest) && !strings.HasSuffix(nearest, "-snippet"):
		g.lose(at, model.Unsupported, Paths, "it is not known, and may guard access; did you mean %s?", nearest)
	default:
		g.lose(at, model.Unsupported, Nothing, "it is not carried out; did you mean %s?", nearest)
	}
}

func (g *configuring) finishClientAddress() {
	n := &g.nginx
	if n.useForwarded || n.realIP {
		g.HTTP.TrustedHops, g.HTTP.TrustedRanges, g.config.trustsProto = 0, n.trusted, n.useForwarded
		if !n.useForwarded { // Envoy then sets it afresh
			g.Headers = append(g.Headers, listener.TrustedHeader{Name: "x-forwarded-proto"})
		}
		if n.clientHeader != "" && !strings.EqualFold(n.clientHeader, "x-forwarded-for") && !strings.ContainsAny(n.clientHeader, "%()?") {
			g.Headers = append(g.Headers, listener.TrustedHeader{Name: "x-forwarded-for", Format: "%REQ(" + n.clientHeader + ")%"})
		}
	}
	g.HTTP.KeepForwardedFor = !n.useForwarded || !n.fullForwardedFor
}

// forwardedHeaders returns those by which ingress-nginx tells backends of the client.
func (g *configuring) forwardedHeaders(l model.IngressListener) *route.HeaderEdits {
	format := func(name, value string) route.Header { return route.Header{Name: name, Value: value, Format: true} }
	const scheme = "%REQ(x-forwarded-proto)%"
	edits := &route.HeaderEdits{
		Remove: []string{"proxy"}, // CGI would take it for HTTP_PROXY
		Set:    []route.Header{format("x-real-ip", clientAddressFormat), format("x-forwarded-scheme", scheme), format("x-scheme", scheme)},
	}
	if g.HTTP.KeepForwardedFor {
		edits.Set = append(edits.Set, format("x-original-forwarded-for", "%REQ(x-forwarded-for)%"), format("x-forwarded-for", clientAddressFormat))
	}
	passedOn := []route.Header{format("x-forwarded-host", "%REQ(:authority)%"), {Name: "x-forwarded-port", Value: strconv.Itoa(int(l.Port))}}
	if g.config.trustsProto {
		edits.Default = passedOn
	} else {
		edits.Set = append(edits.Set, passedOn...)
	}
	return edits
}

func (g *configuring) finishHSTS() {
	n := &g.nginx
	if !n.hsts {
		return
	}
	policy := fmt.Sprint("max-age=", n.hstsSeconds)
	if n.hstsSubdomains {
		policy += "; includeSubDomains"
	}
	if n.hstsPreload {
		policy += "; preload"
	}
	g.config.hsts = &route.HeaderEdits{Set: []route.Header{{Name: "strict-transport-security", Value: policy}}}
}

// finishGlobalAuth takes it out of the defaults: an Ingress with a service of its own inherits nothing of it.
func (g *configuring) finishGlobalAuth() {
	s := g.settings
	if s.externalAuth.target != nil {
		config, refusal := g.askService(&s.externalAuth, func(string) string { return "" })
		if !g.refuse(s.at("auth-url"), Paths, refusal) {
			g.config.globalAuth, g.config.globalService = config, s.externalAuth
		}
	}
	s.externalAuth = externalAuth{}
}

func (g *configuring) finishTracing() {
	n := &g.nginx
	if n.collector.hostname == "" {
		if g.settings.telemetry.traced && g.HTTP.Tracing == nil {
			g.lose(g.settings.at("enable-opentelemetry"), model.ServiceNotFound, Nothing, "there is no collector; set otlp-collector-host")
		}
		return
	}
	g.config.samplePercent = map[string]float64{"": 100, "AlwaysOn": 100, "TraceIdRatioBased": 100 * n.ratio}[n.sampler]
	g.traceTo(n.tracing, n.collector, report.At("data.otlp-collector-host"))
}
