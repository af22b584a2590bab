package ingress

import (
	"cmp"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"unique"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// A config is what the options and the dialect's ConfigMap say for one proxy.
type config struct {
	// ports are the listeners that serve Ingresses.
	ports     []port
	httpsPort uint16
	frame     *hosts.Frame

	// defaults are the settings of an Ingress without annotations, and standard the tuning of its backends.
	defaults *settings
	standard service.Tuning
	// globalAuth, which asks globalService, is on the route tables, or zero. Unguarded turns off what those have to keep clients out.
	globalAuth    route.FilterConfig
	globalService externalAuth
	unguarded     []route.FilterConfig

	defaultCertificate cluster.Secret
	defaultBackend     cluster.Name
	hsts               *route.HeaderEdits
	redirectStatus     int
	samplePercent      float64
	// The paths that start with one of these are left out of each.
	notRedirected, notAuthenticated []string
	allowedHeaders                  []string
	blockedRanges                   []netip.Prefix
	blockedHeaders                  []route.ValueMatch

	// trustsProto believes X-Forwarded-Proto, and retriesAll retries requests of every method.
	trustsProto, retriesAll                       bool
	crossNamespace, strictPaths, rejectsHandshake bool
}

// A port is one listener, with the site that its hosts share.
type port struct {
	number uint16
	tls    bool
	shared hosts.SiteID
}

func (p *port) siteOf(hostname string) hosts.SiteID {
	site := p.shared.Value()
	site.Hostname = hostname
	return unique.Make(site)
}

func (c *config) hstsFor(p *port) *route.HeaderEdits {
	if p.tls {
		return c.hsts
	}
	return nil
}

// A configuring reads a ConfigMap.
type configuring struct {
	reading
	*hosts.Frame
	// request and response are the header edits of every route.
	request, response route.HeaderEdits
	proxyProtocol     bool
	// nginx has the keys that count only together.
	nginx nginxKeys
}

func (s *Source) readConfig(run *memo.Run, id proxyID) *config {
	const acme = "/.well-known/acme-challenge"
	options := s.Options
	c := &config{
		frame:          &hosts.Frame{HTTP: options.Listeners.HTTP, LimitStatus: http.StatusServiceUnavailable, Ports: map[uint16]hosts.PortFrame{}},
		redirectStatus: http.StatusPermanentRedirect, notRedirected: []string{acme}, notAuthenticated: []string{acme},
		crossNamespace: options.Ingress.AllowCrossNamespace,
		defaults:       &settings{written: map[string]writing{}},
	}
	c.defaults.serverTLS.TLSSettings = options.Listeners.TLS
	c.defaults.balancing.cookie.Name = defaultCookie
	c.defaults.backend.tuning.IdleTimeout = options.Backends.IdleTimeout
	g := configuring{reading: reading{work: work{Source: s, run: run, id: id, config: c}, settings: c.defaults, inherited: &settings{}}, Frame: c.frame}
	g.readOptions()
	if g.isNginx() {
		g.readNginx(g.open(cmp.Or(options.Ingress.NginxConfigMap, model.DefaultNginxConfigMap)))
	} else {
		g.readHigress(g.open(cmp.Or(options.Ingress.HigressConfigMap, model.DefaultHigressConfigMap)))
	}
	g.finishConfig()
	s.Services.SetStandard(run, id.Value(), c.standard)
	s.Table.Report(run, id.Value(), g.problems.Problems)
	return c
}

func (g *configuring) readOptions() {
	c, options := g.config, g.Options.Ingress
	g.problems.Object = classKey(g.id.Value())
	isUsable := func(option string, refusal *report.Refusal) bool {
		if refusal != nil {
			g.problems.Addf(nil, refusal.Reason, model.Ignored, "the option ingress.%s: %s", option, refusal.Message)
		}
		return refusal == nil
	}
	if options.DefaultCertificate != "" {
		if certificate, refusal := g.Secrets.KeyPair(g.run, g.named(kind.Secret, options.DefaultCertificate)); isUsable("defaultCertificate", refusal) {
			c.defaultCertificate = certificate
		}
	}
	if options.DefaultBackend != "" {
		key := g.named(kind.Service, options.DefaultBackend)
		backend := service.Reference{Namespace: key.Namespace, Name: key.Name}
		if name, _, refusal := g.Services.Find(g.run, g.id.Value(), backend); isUsable("defaultBackend", refusal) {
			c.defaultBackend = name
		}
	}
	c.trustsProto = g.HTTP.TrustedHops > 0 || len(g.HTTP.TrustedRanges) > 0
	if tracing := g.HTTP.Tracing; tracing != nil {
		c.defaults.telemetry.traced, c.samplePercent = true, ptr.Deref(tracing.SamplePercent, 100)
	}
}

// open returns the dialect's ConfigMap, to which problems then belong. One that is missing is empty.
func (g *configuring) open(name string) input.Object[corev1.ConfigMap] {
	g.problems.Object = g.named(kind.ConfigMap, name)
	written := input.Get[corev1.ConfigMap](g.Feed, g.run, g.problems.Object)
	written.Value = cmp.Or(written.Value, &corev1.ConfigMap{})
	return written
}

// finishConfig follows the dialect's reading, which has finished the defaults.
func (g *configuring) finishConfig() {
	c, s := g.config, g.settings
	g.TLS, g.HTTP.StreamIdleTimeout = s.serverTLS.TLSSettings, new(s.timeouts.idle)
	g.Filters.Lua, g.Filters.Higress, g.Filters.Logs = !g.Options.Ingress.DisableLua, !g.isNginx(), g.HTTP.AccessLog != nil
	if g.Filters.Logs {
		g.HTTP.AccessLog = new(*g.HTTP.AccessLog)
		g.HTTP.AccessLog.Unless = filter.UnloggedName
	}
	if g.HTTP.Tracing != nil {
		g.HTTP.Tracing = new(*g.HTTP.Tracing)
		g.HTTP.Tracing.ByRoute, g.HTTP.Tracing.SamplePercent = true, new(0.0)
		if s.telemetry.traced {
			g.HTTP.Tracing.SamplePercent = &c.samplePercent
		}
	}
	if !slices.ContainsFunc(g.response.Remove, func(name string) bool { return strings.EqualFold(name, "server") }) {
		g.response.Default = []route.Header{{Name: "server", Value: "envoy"}} // Ingress conformance asks for one
	}
	var configs []route.FilterConfig
	for _, guard := range [...]route.FilterConfig{s.addresses.config, c.globalAuth} {
		if guard != (route.FilterConfig{}) {
			configs, c.unguarded = append(configs, guard), append(c.unguarded, filter.Off(guard.Filter()))
		}
	}
	if s.body.config != (route.FilterConfig{}) {
		configs = append(configs, s.body.config)
	}
	c.unguarded = slices.Clip(c.unguarded)
	for _, l := range hosts.IngressListeners(g.Options) {
		g.addPort(l, configs)
	}
	s.written, s.closed = nil, min(s.closed, Paths)
}

func (g *configuring) addPort(l model.IngressListener, configs []route.FilterConfig) {
	if l.ClusterLocal {
		g.Ports[l.Port] = hosts.PortFrame{ProxyProtocol: l.ProxyProtocol}
		return
	}
	c, table := g.config, route.Filters{RequestHeaders: &g.request, ResponseHeaders: &g.response, Configs: configs}
	if g.isNginx() {
		table = route.Filters{RequestHeaders: g.forwardedHeaders(l)}.Then(table)
	}
	g.Ports[l.Port] = hosts.PortFrame{ProxyProtocol: l.ProxyProtocol || g.proxyProtocol, Table: table}
	c.ports = append(c.ports, port{l.Port, l.TLS, unique.Make(hosts.Site{Proxy: g.id.Value(), Port: l.Port, Hostname: hosts.Any, TLS: l.TLS})})
	if l.TLS && c.httpsPort == 0 {
		c.httpsPort = cmp.Or(g.Options.Listeners.PortMap[l.Port], l.Port)
	}
}

// finishDefaults makes the settings that have been read those of an Ingress without annotations.
func (g *configuring) finishDefaults() {
	g.finish()
	g.config.standard = g.settings.backend.tuning
	g.config.standard.Algorithm, g.settings.balancing.own = g.settings.balancing.algorithm, false
}

// traceTo has spans sent to a collector. One that cannot be found is reported.
func (g *configuring) traceTo(tracing listener.Tracing, collector address, at *report.Field) {
	tuning := service.Tuning{Protocol: new(cluster.HTTP2)}
	if tracing.Tracer == listener.Zipkin {
		tuning.Protocol = new(cluster.HTTP1)
	}
	name, refusal := g.clusterAt(collector, func(string) string { return "" }, tuning)
	tracing.Cluster = name.String()
	if !g.refuse(at, Nothing, refusal) && !g.problems.Invalid(at, model.Ignored, check.Unnamed(listener.HTTPSettings{Tracing: &tracing}.Validate())) {
		g.HTTP.Tracing = &tracing
	}
}
