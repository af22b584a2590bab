package filter

import (
	"slices"

	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	"google.golang.org/protobuf/proto"

	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/route"
)

// Ingress is what an ingress proxy's filters depend on. No annotation is part of it, since
// a chain that changes drains its connections.
type Ingress struct {
	// Compressors are on for every route.
	Compressors []Compressor
	// Logs says that there is an access log, which routes may then stay out of.
	Logs bool
	Lua  bool
}

// Around returns a chain's filters: those of hooks, with the built-in ones, which are off
// until a route turns them on. Responses pass through them in reverse.
func (in Ingress) Around(hooked []listener.HTTPFilter) []listener.HTTPFilter {
	var filters []listener.HTTPFilter
	add := func(wanted bool, added ...listener.HTTPFilter) {
		if wanted {
			filters = append(filters, added...)
		}
	}
	add(in.Logs, unloggedFilter()) // before any that may answer
	add(true, errorPagesFilter())  // it sees the answers of all that follow
	add(in.Lua, luaFilter(responseRewritesName))
	for _, compressor := range in.Compressors {
		add(true, compressor.filter())
	}
	add(true, corsFilter()) // a preflight request carries no credentials
	add(true, bodyFilter(), clientLimitsFilter(), addressesFilter())
	add(in.Lua, luaFilter(basicAuthName), luaFilter(externalAuthName)) // the costliest guards last
	add(true, hooked...)
	add(true, sessionFilter(), faultFilter(true))
	return filters
}

// IsInIngress reports whether [Ingress.Around] can add the filter with a name.
func IsInIngress(name string) bool {
	return IsBuiltIn(name) || slices.Contains([]string{
		UnloggedName, errorPagesName, responseRewritesName, BodyName, ClientLimitsName, addressesName, basicAuthName, externalAuthName, sessionName,
	}, name)
}

// Off returns the settings of a route that does without a filter that its table turns on.
func Off(name string) route.FilterConfig {
	return mustConfig(name, &routev3.FilterConfig{Disabled: true})
}

// mustConfig is for settings that are valid whatever their values.
func mustConfig(name string, settings proto.Message) route.FilterConfig {
	config, _ := route.NewFilterConfig(name, settings)
	return config
}
