package listener

import (
	"cmp"

	listenerv3 "github.com/envoyproxy/go-control-plane/envoy/config/listener/v3"
	"google.golang.org/protobuf/proto"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/wire"
)

// Chain says how a listener treats some of its connections. One with neither Routes nor
// Forward closes them, which keeps its match from falling to a wider chain.
type Chain struct {
	Name string
	Match

	// Routes names the route configuration of a chain that serves HTTP.
	Routes string
	HTTP   HTTPSettings
	// Filters run in order, before the router.
	Filters []HTTPFilter
	// Headers replace a client's own before a route is picked.
	Headers []TrustedHeader
	// Sidecar passes requests on as they came, since the proxy is not their first hop.
	Sidecar bool
	// Source is where Routes come from.
	Source cluster.ConfigSource

	// Forward passes on the bytes of any protocol.
	Forward *Forward

	// Secrets are the certificates to serve. With none, the chain does not terminate TLS.
	Secrets []cluster.Secret
	TLS     TLSSettings
	Clients *ClientCheck
}

func (c Chain) validate(listener Spec) error {
	var faults check.Faults
	faults.Add("name", check.Name(c.Name))
	faults.Add("", c.Match.validate(listener))
	if c.Routes != "" {
		faults.Add("routes", check.Name(c.Routes))
		faults.Require(c.Forward == nil, "forward", "cannot be combined with routes")
		faults.Require(c.ServerName == "" || len(c.Secrets) > 0, "secrets", "must be set to serve HTTP under a server name")
	}
	if c.Forward != nil {
		faults.Add("forward", c.Forward.Validate())
	}
	for i, secret := range c.Secrets {
		faults.AddItem("secrets", i, cmp.Or(check.Name(secret.Name), secret.Validate()))
	}
	if c.Clients != nil {
		faults.Add("clients", c.Clients.Validate())
		faults.Require(len(c.Secrets) > 0, "clients", "need secrets")
	}
	for i, filter := range c.Filters {
		faults.AddItem("filters", i, cmp.Or(check.Name(filter.Name), wire.Validate(filter.Config)))
	}
	for i, header := range c.Headers {
		faults.AddItem("headers", i, cmp.Or(check.EditableHeader(header.Name), check.HeaderFormat(header.Format)))
	}
	faults.Add("tls", c.TLS.Validate())
	faults.Add("http", c.HTTP.Validate())
	faults.Add("source", c.Source.Validate())
	return faults.Err()
}

// BuildChain returns one filter chain of a valid spec, as [Build] would.
func BuildChain(c Chain) *listenerv3.FilterChain {
	built := &listenerv3.FilterChain{Name: c.Name, FilterChainMatch: buildMatch(c.Match)}
	network := func(name string, config proto.Message) []*listenerv3.Filter {
		return []*listenerv3.Filter{{Name: "envoy.filters.network." + name, ConfigType: &listenerv3.Filter_TypedConfig{TypedConfig: wire.Pack(config)}}}
	}
	switch {
	case c.Routes != "":
		built.Filters = network("http_connection_manager", buildConnectionManager(c))
	case c.Forward != nil:
		built.Filters = network("tcp_proxy", c.Forward.build())
	default:
		return built
	}
	if len(c.Secrets) > 0 {
		built.TransportSocket = buildTransportSocket(c)
	}
	return built
}
