package cluster

import (
	"time"

	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	httpv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/upstreams/http/v3"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/xdskit/xdskit/internal/wire"
)

// protocolOptions returns nil where Envoy's defaults will do.
func protocolOptions(s Spec) map[string]*anypb.Any {
	options := &httpv3.HttpProtocolOptions{
		CommonHttpProtocolOptions: commonOptions(s.IdleTimeout, s.Policy.Limits),
		OutlierDetection:          s.Policy.Outliers.buildErrorMatcher(),
	}
	if s.Policy.TLS != nil && s.Policy.TLS.NameFromRequest {
		options.UpstreamHttpProtocolOptions = &corev3.UpstreamHttpProtocolOptions{
			AutoSni:           true,
			AutoSanValidation: s.Policy.TLS.CA.Name != "" && !s.Policy.TLS.KeepNames,
		}
	}
	if s.Protocol == HTTP1 && proto.Size(options) == 0 {
		return nil
	}
	http1, http2 := &corev3.Http1ProtocolOptions{}, http2Options(s.Policy.Limits)
	explicit := &httpv3.HttpProtocolOptions_ExplicitHttpConfig{}
	options.UpstreamProtocolOptions = &httpv3.HttpProtocolOptions_ExplicitHttpConfig_{ExplicitHttpConfig: explicit}
	switch s.Protocol {
	case HTTP1:
		explicit.ProtocolConfig = &httpv3.HttpProtocolOptions_ExplicitHttpConfig_HttpProtocolOptions{HttpProtocolOptions: http1}
	case HTTP2:
		explicit.ProtocolConfig = &httpv3.HttpProtocolOptions_ExplicitHttpConfig_Http2ProtocolOptions{Http2ProtocolOptions: http2}
	case ClientProtocol:
		options.UpstreamProtocolOptions = &httpv3.HttpProtocolOptions_UseDownstreamProtocolConfig{
			UseDownstreamProtocolConfig: &httpv3.HttpProtocolOptions_UseDownstreamHttpConfig{HttpProtocolOptions: http1, Http2ProtocolOptions: http2},
		}
	}
	return map[string]*anypb.Any{string(proto.MessageName(options)): wire.Pack(options)}
}

func commonOptions(idleTimeout *time.Duration, limits Limits) *corev3.HttpProtocolOptions {
	if idleTimeout == nil && limits.RequestsPerConnection == 0 && limits.ConnectionAge == 0 {
		return nil
	}
	common := &corev3.HttpProtocolOptions{
		MaxRequestsPerConnection: countIfSet(limits.RequestsPerConnection),
		MaxConnectionDuration:    durationIfSet(limits.ConnectionAge),
	}
	if idleTimeout != nil {
		common.IdleTimeout = durationpb.New(*idleTimeout)
	}
	return common
}

func http2Options(limits Limits) *corev3.Http2ProtocolOptions {
	options := &corev3.Http2ProtocolOptions{
		AllowConnect:         true, // websockets need it
		MaxConcurrentStreams: countIfSet(limits.StreamsPerConnection),
	}
	if limits.PingTimeout > 0 {
		options.ConnectionKeepalive = &corev3.KeepaliveSettings{Interval: durationIfSet(limits.PingInterval), Timeout: durationpb.New(limits.PingTimeout)}
	}
	return options
}

func countIfSet(n uint32) *wrapperspb.UInt32Value {
	if n == 0 {
		return nil
	}
	return wrapperspb.UInt32(n)
}

func durationIfSet(d time.Duration) *durationpb.Duration {
	if d == 0 {
		return nil
	}
	return durationpb.New(d)
}
