package generate

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	listenerv3 "github.com/envoyproxy/go-control-plane/envoy/config/listener/v3"
	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	hcmv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/network/http_connection_manager/v3"
	matcherv3 "github.com/envoyproxy/go-control-plane/envoy/type/matcher/v3"

	"github.com/xdskit/xdskit/internal/srds"
)

// Request is one for a listener. Its headers have the Host.
type Request struct {
	Listener, Address string
	Port              uint32
	TLS               bool
	ServerName        string
	Method, Target    string
	Headers           map[string]string
}

// URL returns the one that a client would be given.
func (r Request) URL() string {
	scheme := "http"
	if r.TLS {
		scheme = "https"
	}
	return fmt.Sprintf("%s://%s:%d%s", scheme, r.ServerName, r.Port, r.Target)
}

// Proxied is the xDS that requests are made for.
type Proxied interface {
	Listeners(names ...string) []*listenerv3.Listener
	Routes(names ...string) []*routev3.RouteConfiguration
}

// Requests returns some that each aim at a route, and often miss it by a little. There must be a listener.
func (g Generator) Requests(xds Proxied, n int) []Request {
	listeners, tables := xds.Listeners(), map[string]*routev3.RouteConfiguration{}
	for _, table := range xds.Routes() {
		tables[table.Name] = table
		if slices.Contains(table.RequestHeadersToRemove, srds.Header) { // aim at the hosts of all a port's scopes
			whole := path.Dir(table.Name)
			tables[whole] = &routev3.RouteConfiguration{VirtualHosts: append(tables[whole].GetVirtualHosts(), table.VirtualHosts...)}
		}
	}
	return several(g, n, n, func() Request { return g.requestTo(pick(g, listeners...), tables) })
}

func (g Generator) requestTo(l *listenerv3.Listener, tables map[string]*routev3.RouteConfiguration) Request {
	socket := l.Address.GetSocketAddress()
	r := Request{Listener: l.Name, Address: socket.Address, Port: socket.GetPortValue(), Method: mostly(g, "GET", "POST", "OPTIONS"), Headers: map[string]string{}}
	_, _ = fmt.Sscanf(l.Name, "tcp/%d", &r.Port) // a gateway's port may be mapped
	chain := l.DefaultFilterChain
	if len(l.FilterChains) > 0 {
		chain = pick(g, l.FilterChains...)
	}
	var manager hcmv3.HttpConnectionManager
	for _, filter := range chain.GetFilters() {
		_ = filter.GetTypedConfig().UnmarshalTo(&manager) // a chain for streams has no routes
	}
	host, match := g.aim(tables[cmp.Or(manager.GetRds().GetRouteConfigName(), manager.GetScopedRoutes().GetName())])
	r.ServerName = g.instanceOf(append(chain.GetFilterChainMatch().GetServerNames(), host)[0])
	r.TLS = (chain.GetTransportSocket() != nil || len(chain.GetFilterChainMatch().GetServerNames()) > 0) != g.oneIn(32)
	host = g.instanceOf(host)
	respelt := mostly(g, host, strings.ToUpper(host), host+".", host+":80", host+":443")
	r.Headers["host"] = pick(g, host, host, host, r.ServerName, fmt.Sprint(host, ":", r.Port), respelt)
	r.Target = g.pathFor(match)
	g.meetConditions(&r, match)
	return r
}

func (g Generator) aim(table *routev3.RouteConfiguration) (host string, match *routev3.RouteMatch) {
	if len(table.GetVirtualHosts()) == 0 || g.oneIn(16) {
		return g.hostname(), nil
	}
	chosen := pick(g, table.VirtualHosts...)
	if len(chosen.Routes) > 0 {
		match = pick(g, chosen.Routes...).Match
	}
	return pick(g, chosen.Domains...), match
}

func (g Generator) instanceOf(pattern string) string {
	if pattern == "*" || strings.Trim(pattern, "0123456789.") == "" || strings.Contains(pattern, ":") {
		pattern = g.hostname()
	}
	return strings.ToLower(strings.TrimSuffix(strings.Replace(pattern, "*", pick(g, "x", "x", "y.x"), 1), "."))
}

func (g Generator) pathFor(match *routev3.RouteMatch) string {
	path := cmp.Or(match.GetPath()+match.GetPrefix()+match.GetPathSeparatedPrefix(), g.path())
	if _, err := url.PathUnescape(path); err != nil { // a backend in Go refuses a lone percent sign
		path = strings.ReplaceAll(path, "%", "%25")
	}
	longer, alsoLonger := path+pick(g, "/", "y", "/y", "/y/z.html"), path+pick(g, "/", "y", "/y")
	odd := pick(g,
		strings.ToUpper(path), "/"+path, "/q/.."+path, path+"/..", path+"/./y",
		path+"/%2e%2E/z", path+"%2Fy", path+`\y`, path+"/{%7e}", path+"%00", g.path(),
	)
	return pick(g, path, path, path, longer, alsoLonger, odd)
}

func (g Generator) meetConditions(r *Request, match *routev3.RouteMatch) {
	sample := func(text *matcherv3.StringMatcher) string {
		if text.GetSafeRegex() != nil {
			return pick(g, "1", "a", "v1", "always", "GET")
		}
		return mostly(g, text.GetExact()+text.GetPrefix(), text.GetExact()+text.GetPrefix()+"x", "")
	}
	for _, header := range match.GetHeaders() {
		switch {
		case header.Name == ":method" && header.GetStringMatch().GetExact() != "":
			r.Method = header.GetStringMatch().GetExact()
		case !strings.HasPrefix(header.Name, ":") && !g.oneIn(6):
			r.Headers[header.Name] = sample(header.GetStringMatch())
		}
	}
	for _, cookie := range match.GetCookies() {
		r.Headers["cookie"] = pick(g, "", "a=1; ") + cookie.Name + "=" + sample(cookie.StringMatch)
	}
	query := several(g, 0, pick(g, 0, 1), func() string { return pick(g, "a=1", "b", "q=%20/../x") })
	for _, param := range match.GetQueryParameters() {
		query = append(query, param.Name+"="+strings.ReplaceAll(sample(param.GetStringMatch()), " ", "+"))
	}
	if len(query) > 0 {
		r.Target += "?" + strings.Join(query, "&")
	}
	if g.oneIn(12) {
		r.Method, r.Headers["origin"], r.Headers["access-control-request-method"] = "OPTIONS", pick(g, "https://shop.example.com", "https://other.test"), "GET"
	}
	if g.oneIn(12) {
		r.Headers["x-forwarded-proto"] = pick(g, "http", "https")
	}
}
