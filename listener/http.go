package listener

import (
	"math"
	"net/netip"
	"slices"
	"strings"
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
	maxHeadersKiB      = 8192
)

// DefaultStreamIdleTimeout applies where [HTTPSettings] gives none.
const DefaultStreamIdleTimeout = 5 * time.Minute

// HTTPSettings tune a chain's connection manager. The zero value suits a proxy
// that clients reach directly.
type HTTPSettings struct {
	// TrustedHops is the number of proxies in front, whose X-Forwarded-For and
	// X-Forwarded-Proto are believed.
	TrustedHops uint32 `yaml:"trustedHops"`
	// TrustedRanges, in place of that, are their addresses. The client is the last in
	// X-Forwarded-For that lies outside them. X-Forwarded-Proto is then believed of anybody.
	TrustedRanges []netip.Prefix `yaml:"trustedRanges"`
	// KeepForwardedFor leaves X-Forwarded-For without the peer's address, and KeepRequestID
	// leaves a client's X-Request-ID.
	KeepForwardedFor bool `yaml:"keepForwardedFor"`
	KeepRequestID    bool `yaml:"keepRequestID"`
	// IdleTimeout closes a connection that carries no request. Nil means an hour,
	// and zero means never.
	IdleTimeout *time.Duration `yaml:"idleTimeout"`
	// StreamIdleTimeout ends a request during which no bytes move. Nil means five
	// minutes, and zero means never.
	StreamIdleTimeout *time.Duration `yaml:"streamIdleTimeout"`
	// HeadersTimeout bounds the wait for a request's headers, and MaxRequests the requests
	// of a connection. Zero means no limit.
	HeadersTimeout time.Duration `yaml:"headersTimeout"`
	MaxRequests    uint32        `yaml:"maxRequests"`
	// MaxHeadersKiB bounds their size. Zero means 60.
	MaxHeadersKiB uint32 `yaml:"maxHeadersKiB"`
	// DropUnderscores removes the headers whose names hold "_".
	DropUnderscores bool          `yaml:"dropUnderscores"`
	HTTP2           HTTP2Settings `yaml:"http2"`
	// Upgrades are the protocols that a request may switch to, beside "websocket".
	Upgrades []string `yaml:"upgrades"`
	// KeepSlashes leaves "//" in a path, where it is else made "/" before routing.
	KeepSlashes bool       `yaml:"keepSlashes"`
	AccessLog   *AccessLog `yaml:"accessLog"`
	Tracing     *Tracing   `yaml:"tracing"`
}

// HTTP2Settings bound a client's connection. Zero fields are left to Envoy.
type HTTP2Settings struct {
	MaxStreams uint32 `yaml:"maxStreams"`
	// The windows are in bytes, and at least 65535.
	StreamWindow     uint32 `yaml:"streamWindow"`
	ConnectionWindow uint32 `yaml:"connectionWindow"`
}

func (s HTTP2Settings) validate() error {
	isWindow := func(bytes uint32) bool { return bytes == 0 || bytes >= math.MaxUint16 && bytes <= math.MaxInt32 }
	var faults check.Faults
	faults.Require(s.MaxStreams <= math.MaxInt32, "maxStreams", "must be at most 2147483647")
	faults.Require(isWindow(s.StreamWindow), "streamWindow", "must be 65535 to 2147483647")
	faults.Require(isWindow(s.ConnectionWindow), "connectionWindow", "must be 65535 to 2147483647")
	return faults.Err()
}

func (s HTTP2Settings) build() *corev3.Http2ProtocolOptions {
	return &corev3.Http2ProtocolOptions{
		AllowConnect:                true, // websockets need it
		MaxConcurrentStreams:        countIfSet(s.MaxStreams),
		InitialStreamWindowSize:     countIfSet(s.StreamWindow),
		InitialConnectionWindowSize: countIfSet(s.ConnectionWindow),
	}
}

// Validate reports all that would make Envoy refuse the settings.
func (s HTTPSettings) Validate() error {
	var faults check.Faults
	faults.Add("idleTimeout", check.Timeout(s.IdleTimeout))
	faults.Add("streamIdleTimeout", check.Timeout(s.StreamIdleTimeout))
	faults.Require(s.TrustedHops == 0 || len(s.TrustedRanges) == 0, "trustedRanges", "cannot be combined with trustedHops")
	for i, prefix := range s.TrustedRanges {
		faults.Require(prefix.IsValid(), check.Item("trustedRanges", i), "must be a range of addresses")
	}
	faults.Add("headersTimeout", check.Timeout(&s.HeadersTimeout))
	faults.Require(s.MaxHeadersKiB <= maxHeadersKiB, "maxHeadersKiB", "must be at most 8192")
	for i, protocol := range s.Upgrades {
		isRepeat := slices.ContainsFunc(append([]string{"websocket"}, s.Upgrades[:i]...), func(earlier string) bool { return strings.EqualFold(earlier, protocol) })
		faults.Require(check.Name(protocol) == nil && !isRepeat, check.Item("upgrades", i), "must name a protocol other than websocket, once")
	}
	faults.Add("http2", s.HTTP2.validate())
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
		HttpFilters:    buildHTTPFilters(c.Filters, c.Source),

		// "/a/../b" and "//b" must not step around a rule for "/b". APIs put "%2F" in ids.
		NormalizePath:                wrapperspb.Bool(true),
		MergeSlashes:                 !c.HTTP.KeepSlashes,
		PathWithEscapedSlashesAction: hcmv3.HttpConnectionManager_KEEP_UNCHANGED,

		// Always on, since turning one on for a new route would drain the chain.
		UpgradeConfigs:       []*hcmv3.HttpConnectionManager_UpgradeConfig{{UpgradeType: "websocket", Filters: buildUpgradeFilters(c)}},
		Http2ProtocolOptions: c.HTTP.HTTP2.build(),

		HttpProtocolOptions: &corev3.Http1ProtocolOptions{
			AcceptHttp_10: true,
			// Some HTTP clients offer this upgrade unasked, and would get a 403.
			IgnoreHttp_11Upgrade: []*matcherv3.StringMatcher{{MatchPattern: &matcherv3.StringMatcher_Prefix{Prefix: "TLS/"}}},
		},

		// Otherwise Envoy overwrites the Server header, after any edit of a route's.
		ServerHeaderTransformation: hcmv3.HttpConnectionManager_PASS_THROUGH,

		CommonHttpProtocolOptions: &corev3.HttpProtocolOptions{
			IdleTimeout:              durationOr(c.HTTP.IdleTimeout, defaultIdleTimeout),
			MaxRequestsPerConnection: countIfSet(c.HTTP.MaxRequests),
		},
		MaxRequestHeadersKb: countIfSet(c.HTTP.MaxHeadersKiB),
		StreamIdleTimeout:   durationOr(c.HTTP.StreamIdleTimeout, DefaultStreamIdleTimeout),

		AccessLog: c.HTTP.AccessLog.build(),
		Tracing:   c.HTTP.Tracing.build(),
	}
	for _, protocol := range c.HTTP.Upgrades {
		manager.UpgradeConfigs = append(manager.UpgradeConfigs, &hcmv3.HttpConnectionManager_UpgradeConfig{UpgradeType: protocol})
	}
	if c.HTTP.HeadersTimeout > 0 {
		manager.RequestHeadersTimeout = durationpb.New(c.HTTP.HeadersTimeout)
	}
	if c.HTTP.DropUnderscores {
		manager.CommonHttpProtocolOptions.HeadersWithUnderscoresAction = corev3.HttpProtocolOptions_DROP_HEADER
	}
	identifyClients(manager, c)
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

func countIfSet(n uint32) *wrapperspb.UInt32Value {
	if n == 0 {
		return nil
	}
	return wrapperspb.UInt32(n)
}
