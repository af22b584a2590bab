package listener

import (
	"time"

	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	hcmv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/network/http_connection_manager/v3"
	matcherv3 "github.com/envoyproxy/go-control-plane/envoy/type/matcher/v3"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/xdskit/xdskit/internal/check"
)

const (
	defaultIdleTimeout = time.Hour
	// DefaultStreamIdleTimeout applies where [HTTPSettings] gives none.
	DefaultStreamIdleTimeout = 5 * time.Minute
)

// HTTPSettings tune a chain's connection manager. The zero value suits a proxy
// that clients reach directly.
type HTTPSettings struct {
	// TrustedHops is the number of proxies in front, whose X-Forwarded-For and
	// X-Forwarded-Proto are believed.
	TrustedHops uint32 `yaml:"trustedHops"`
	// IdleTimeout closes a connection that carries no request. Nil means an hour,
	// and zero means never.
	IdleTimeout *time.Duration `yaml:"idleTimeout"`
	// StreamIdleTimeout ends a request during which no bytes move. Nil means five
	// minutes, and zero means never.
	StreamIdleTimeout *time.Duration `yaml:"streamIdleTimeout"`
	// KeepSlashes leaves "//" in a path, where it is else made "/" before routing.
	KeepSlashes bool       `yaml:"keepSlashes"`
	AccessLog   *AccessLog `yaml:"accessLog"`
	Tracing     *Tracing   `yaml:"tracing"`
}

// Validate reports all that would make Envoy refuse the settings.
func (s HTTPSettings) Validate() error {
	var faults check.Faults
	faults.Add("idleTimeout", check.Timeout(s.IdleTimeout))
	faults.Add("streamIdleTimeout", check.Timeout(s.StreamIdleTimeout))
	if s.AccessLog != nil {
		faults.Add("accessLog", s.AccessLog.validate())
	}
	if s.Tracing != nil {
		faults.Add("tracing", s.Tracing.validate())
	}
	return faults.Err()
}

func buildConnectionManager(c Chain) *hcmv3.HttpConnectionManager {
	statPrefix := "http"
	if len(c.Secrets) > 0 {
		statPrefix = "https"
	}
	manager := &hcmv3.HttpConnectionManager{
		StatPrefix:     statPrefix,
		RouteSpecifier: buildRDS(c),
		HttpFilters:    buildHTTPFilters(c.Filters),

		// Otherwise a client's own X-Forwarded-Proto is believed.
		UseRemoteAddress:  wrapperspb.Bool(!c.Sidecar),
		XffNumTrustedHops: c.HTTP.TrustedHops,

		// "/a/../b" and "//b" must not step around a rule for "/b". APIs put "%2F" in ids.
		NormalizePath:                wrapperspb.Bool(true),
		MergeSlashes:                 !c.HTTP.KeepSlashes,
		PathWithEscapedSlashesAction: hcmv3.HttpConnectionManager_KEEP_UNCHANGED,

		// Always on, since turning one on for a new route would drain the chain.
		UpgradeConfigs:       []*hcmv3.HttpConnectionManager_UpgradeConfig{{UpgradeType: "websocket"}},
		Http2ProtocolOptions: &corev3.Http2ProtocolOptions{AllowConnect: true},

		HttpProtocolOptions: &corev3.Http1ProtocolOptions{
			AcceptHttp_10: true,
			// Some HTTP clients offer this upgrade unasked, and would get a 403.
			IgnoreHttp_11Upgrade: []*matcherv3.StringMatcher{{MatchPattern: &matcherv3.StringMatcher_Prefix{Prefix: "TLS/"}}},
		},

		// Otherwise Envoy overwrites the Server header, after any edit of a route's.
		ServerHeaderTransformation: hcmv3.HttpConnectionManager_PASS_THROUGH,

		CommonHttpProtocolOptions: &corev3.HttpProtocolOptions{IdleTimeout: durationOr(c.HTTP.IdleTimeout, defaultIdleTimeout)},
		StreamIdleTimeout:         durationOr(c.HTTP.StreamIdleTimeout, DefaultStreamIdleTimeout),

		AccessLog: c.HTTP.AccessLog.build(),
		Tracing:   c.HTTP.Tracing.build(),
	}
	if c.Clients != nil { // the backend is told who the client is, and by nobody else
		manager.ForwardClientCertDetails = hcmv3.HttpConnectionManager_SANITIZE_SET
		manager.SetCurrentClientCertDetails = &hcmv3.HttpConnectionManager_SetCurrentClientCertDetails{Subject: wrapperspb.Bool(true), Uri: true, Dns: true}
		if c.Sidecar { // what a gateway of the mesh found is kept
			manager.ForwardClientCertDetails = hcmv3.HttpConnectionManager_APPEND_FORWARD
		}
	}
	return manager
}

func buildRDS(c Chain) *hcmv3.HttpConnectionManager_Rds {
	return &hcmv3.HttpConnectionManager_Rds{Rds: &hcmv3.Rds{RouteConfigName: c.Routes, ConfigSource: c.Source.Build()}}
}

func durationOr(set *time.Duration, fallback time.Duration) *durationpb.Duration {
	if set == nil {
		return durationpb.New(fallback)
	}
	return durationpb.New(*set)
}
