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
	// Higress has RPC, and no limit on bodies. So its websockets need no list of their own, in which Envoy would set up each plugin again.
	Higress bool
}

// Around returns a chain's filters: the added ones, with the built-in ones, which are off
// until a route turns them on. Responses pass through them in reverse.
func (in Ingress) Around(added Added) []listener.HTTPFilter {
	var filters []listener.HTTPFilter
	add := func(wanted bool, more ...listener.HTTPFilter) {
		if wanted {
			filters = append(filters, more...)
		}
	}
	add(in.Logs, unloggedFilter()) // before any that may answer
	add(true, errorPagesFilter())  // it sees the answers of all that follow
	add(in.Lua, luaFilter(responseRewritesName))
	for _, compressor := range in.Compressors {
		add(true, compressor.filter())
	}
	add(true, corsFilter()) // a preflight request carries no credentials
	add(!in.Higress, bodyFilter())
	add(true, clientLimitsFilter(), addressesFilter())
	add(true, added.Early...)
	add(in.Lua, luaFilter(basicAuthName), luaFilter(externalAuthName)) // the costliest guards last
	add(true, added.Late...)
	add(true, sessionFilter(), faultFilter(true))
	add(in.Lua && in.Higress, luaFilter(tripleName)) // all others see the request as it was sent
	return filters
}

// IsInIngress reports whether [Ingress.Around] can add the filter with a name.
func IsInIngress(name string) bool {
	return IsBuiltIn(name) || slices.Contains([]string{
		UnloggedName, errorPagesName, responseRewritesName, BodyName, ClientLimitsName, addressesName, basicAuthName, externalAuthName, sessionName, tripleName,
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
