package listener

import (
	"cmp"
	"strings"

	listenerv3 "github.com/envoyproxy/go-control-plane/envoy/config/listener/v3"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/wire"
)

// Chain says how a listener treats some of its connections.
type Chain struct {
	Name string
	// ServerName selects connections by SNI, and may start with "*.". The chain
	// without one takes all others.
	ServerName string
	// Routes names the route configuration. A chain without one closes its
	// connections, which keeps a server name from falling to a wider chain.
	Routes string
	// Secrets name the certificates to serve.
	Secrets []string
	TLS     TLSSettings
	HTTP    HTTPSettings
	// Filters run in order, before the router.
	Filters []HTTPFilter
	// Source is where Routes and Secrets come from.
	Source cluster.ConfigSource
}

func (c Chain) validate(tls bool) error {
	var faults check.Faults
	faults.Add("name", check.Name(c.Name))
	if c.ServerName != "" {
		faults.Add("serverName", check.HostPattern(c.ServerName))
		faults.Require(tls, "serverName", "needs a TLS listener")
	}
	if c.Routes != "" {
		faults.Add("routes", check.Name(c.Routes))
		faults.Require(tls == (len(c.Secrets) > 0), "secrets", "must be set on a TLS listener, and only there")
	}
	for i, secret := range c.Secrets {
		faults.AddItem("secrets", i, check.Name(secret))
	}
	for i, filter := range c.Filters {
		faults.AddItem("filters", i, cmp.Or(check.Name(filter.Name), wire.Validate(filter.Config)))
	}
	faults.Add("tls", c.TLS.Validate())
	faults.Add("http", c.HTTP.Validate())
	faults.Add("source", c.Source.Validate())
	return faults.Err()
}

// BuildChain returns one filter chain of a valid spec, as [Build] would.
func BuildChain(c Chain) *listenerv3.FilterChain {
	built := &listenerv3.FilterChain{Name: c.Name}
	if c.ServerName != "" {
		built.FilterChainMatch = &listenerv3.FilterChainMatch{ServerNames: []string{strings.ToLower(c.ServerName)}}
	}
	if c.Routes == "" {
		return built
	}
	built.Filters = []*listenerv3.Filter{{
		Name:       "envoy.filters.network.http_connection_manager",
		ConfigType: &listenerv3.Filter_TypedConfig{TypedConfig: wire.Pack(buildConnectionManager(c))},
	}}
	if len(c.Secrets) > 0 {
		built.TransportSocket = buildTransportSocket(c)
	}
	return built
}
