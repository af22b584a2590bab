package bootstrap

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"slices"

	bootstrapv3 "github.com/envoyproxy/go-control-plane/envoy/config/bootstrap/v3"
	clusterv3 "github.com/envoyproxy/go-control-plane/envoy/config/cluster/v3"
	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	listenerv3 "github.com/envoyproxy/go-control-plane/envoy/config/listener/v3"
	hcmv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/network/http_connection_manager/v3"
	tlsv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/transport_sockets/tls/v3"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/xdskit/xdskit/internal/srds"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/translate"
)

// StaticOptions tune [Static]. The zero value opens no admin port.
type StaticOptions struct {
	// Admin is where Envoy serves its admin interface, which has no authentication.
	Admin netip.AddrPort
	// StandIn supplies a secret that the result names and lacks, as it does when
	// references are assumed. Without it, such a secret is an error. For one that
	// holds authorities, the certificate alone is used.
	StandIn func(secret string) (listener.KeyPair, error)
}

// Static returns a result as a complete configuration that needs no server. It holds private keys,
// and belongs to the caller. It fails for a gRPC client's result, and for a missing secret that
// [StaticOptions.StandIn] does not supply.
func Static(result *translate.Result, options StaticOptions) (*bootstrapv3.Bootstrap, error) {
	built := base(options.Admin)
	s := inliner{tables: newTables(result), result: result, options: options, static: built.StaticResources, hasSecret: map[string]bool{}}
	s.static.Secrets = result.Secrets()
	for _, secret := range s.static.Secrets {
		s.hasSecret[secret.Name] = true
	}
	s.static.Clusters = result.Clusters()
	for _, c := range s.static.Clusters {
		s.inlineEndpoints(c)
		sockets := []*corev3.TransportSocket{c.TransportSocket}
		for _, match := range c.TransportSocketMatches {
			sockets = append(sockets, match.TransportSocket)
		}
		if err := s.bindSecrets(sockets...); err != nil {
			return nil, fmt.Errorf("cluster %s: %w", c.Name, err)
		}
	}
	s.static.Listeners = result.Listeners()
	for _, l := range s.static.Listeners {
		if l.ApiListener != nil {
			return nil, errors.New("a gRPC client has no static configuration; point it at a server")
		}
		for _, chain := range append(slices.Clip(l.FilterChains), l.DefaultFilterChain) {
			if err := errors.Join(s.inlineRoutes(chain), s.bindSecrets(chain.GetTransportSocket())); err != nil {
				return nil, fmt.Errorf("filter chain %s: %w", chain.Name, err)
			}
		}
	}
	return built, nil
}

// An inliner replaces each reference to a server by the resource itself.
type inliner struct {
	result    *translate.Result
	options   StaticOptions
	static    *bootstrapv3.Bootstrap_StaticResources
	hasSecret map[string]bool
	tables    map[string]*table
}

func (s inliner) inlineEndpoints(c *clusterv3.Cluster) {
	for _, assignment := range s.result.Endpoints(c.Name) {
		c.ClusterDiscoveryType = &clusterv3.Cluster_Type{Type: clusterv3.Cluster_STATIC}
		c.EdsClusterConfig, c.LoadAssignment = nil, assignment
	}
	c.WaitForWarmOnInit = nil // at start-up no update waits behind a slow name, but requests do need it
}

func (s inliner) inlineRoutes(chain *listenerv3.FilterChain) error {
	for _, filter := range chain.GetFilters() {
		manager := &hcmv3.HttpConnectionManager{}
		if !filter.GetTypedConfig().MessageIs(manager) {
			continue
		}
		if err := filter.GetTypedConfig().UnmarshalTo(manager); err != nil {
			return err
		}
		if routes := s.tables[manager.GetRds().GetRouteConfigName()]; routes != nil {
			manager.RouteSpecifier = &hcmv3.HttpConnectionManager_RouteConfig{RouteConfig: routes.forChain(chain)}
		}
		if scoped := manager.GetScopedRoutes(); scoped != nil {
			s.inlineScopes(scoped)
		}
		s.inlineExtensions(manager.HttpFilters)
		for _, upgrade := range manager.UpgradeConfigs {
			s.inlineExtensions(upgrade.Filters)
		}
		filter.ConfigType = &listenerv3.Filter_TypedConfig{TypedConfig: wire.Pack(manager)}
	}
	return nil
}

func (s inliner) inlineScopes(scoped *hcmv3.ScopedRoutes) {
	list := &hcmv3.ScopedRouteConfigurationsList{}
	for n := range srds.Count {
		scope := srds.Build(srds.Name(scoped.Name, n))
		scope.RouteConfigurationName, scope.RouteConfiguration = "", s.tables[scope.Name].whole
		list.ScopedRouteConfigurations = append(list.ScopedRouteConfigurations, scope)
	}
	scoped.RdsConfigSource = nil
	scoped.ConfigSpecifier = &hcmv3.ScopedRoutes_ScopedRouteConfigurationsList{ScopedRouteConfigurationsList: list}
}

func (s inliner) inlineExtensions(filters []*hcmv3.HttpFilter) {
	for _, filter := range filters {
		if filter.GetConfigDiscovery() == nil {
			continue
		}
		for _, extension := range s.result.Extensions(filter.Name) {
			filter.ConfigType = &hcmv3.HttpFilter_TypedConfig{TypedConfig: extension.TypedConfig}
		}
	}
}

// bindSecrets leaves alone those that come from elsewhere, as an identity from an agent does.
func (s inliner) bindSecrets(sockets ...*corev3.TransportSocket) (err error) {
	bind := func(path protopath.Values) error {
		last := path.Index(-1)
		message, _ := last.Value.Interface().(protoreflect.Message)
		if message == nil {
			return nil
		}
		ref, ok := message.Interface().(*tlsv3.SdsSecretConfig)
		if !ok || ref.GetSdsConfig().GetAds() == nil && !wire.IsReservedName(ref.Name) && !s.hasSecret[ref.Name] {
			return nil
		}
		ref.SdsConfig = nil // a name alone refers to a static secret
		// A context lists its certificates, and has one secret for its authorities.
		return s.requireSecret(ref.Name, last.Step.Kind() != protopath.ListIndexStep)
	}
	for _, socket := range sockets {
		if socket != nil {
			err = cmp.Or(err, protorange.Options{Stable: true}.Range(socket.ProtoReflect(), bind, nil))
		}
	}
	return err
}

func (s inliner) requireSecret(name string, isAuthority bool) error {
	if s.hasSecret[name] {
		return nil
	}
	if s.options.StandIn == nil {
		return fmt.Errorf("secret %s: it is only assumed to exist; add it to the input, or supply a stand-in", name)
	}
	pair, err := s.options.StandIn(name)
	if err != nil {
		return fmt.Errorf("secret %s: %w", name, err)
	}
	secret, err := listener.BuildSecret(name, pair)
	if err != nil {
		return fmt.Errorf("secret %s: %w", name, err)
	}
	if isAuthority {
		secret.Type = &tlsv3.Secret_ValidationContext{ValidationContext: &tlsv3.CertificateValidationContext{TrustedCa: secret.GetTlsCertificate().CertificateChain}}
	}
	s.static.Secrets, s.hasSecret[name] = append(s.static.Secrets, secret), true
	return nil
}
