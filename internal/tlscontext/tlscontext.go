// Package tlscontext builds the parts of a TLS context that clusters and listeners have in common.
package tlscontext

import (
	"net/netip"
	"strings"

	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	tlsv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/transport_sockets/tls/v3"
	matcherv3 "github.com/envoyproxy/go-control-plane/envoy/type/matcher/v3"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/xdskit/xdskit/internal/wire"
)

// Socket returns the transport socket of an upstream or downstream context.
func Socket(context proto.Message) *corev3.TransportSocket {
	return &corev3.TransportSocket{
		Name:       "envoy.transport_sockets.tls",
		ConfigType: &corev3.TransportSocket_TypedConfig{TypedConfig: wire.Pack(context)},
	}
}

// Verify has a context check its peer against the authorities in a secret, and against rules.
func Verify(common *tlsv3.CommonTlsContext, authority *tlsv3.SdsSecretConfig, rules *tlsv3.CertificateValidationContext) {
	common.ValidationContextType = &tlsv3.CommonTlsContext_CombinedValidationContext{
		CombinedValidationContext: &tlsv3.CommonTlsContext_CombinedCertificateValidationContext{
			DefaultValidationContext:         rules,
			ValidationContextSdsSecretConfig: authority,
		},
	}
}

// Names returns matchers of which a peer's certificate must meet one. The form of a
// name gives its type, and a URI that ends in "/" stands for all below it.
func Names(names []string) []*tlsv3.SubjectAltNameMatcher {
	var matchers []*tlsv3.SubjectAltNameMatcher
	for _, name := range names {
		matcher := &tlsv3.SubjectAltNameMatcher{
			SanType: nameType(name),
			Matcher: &matcherv3.StringMatcher{MatchPattern: &matcherv3.StringMatcher_Exact{Exact: name}},
		}
		if matcher.SanType == tlsv3.SubjectAltNameMatcher_URI && strings.HasSuffix(name, "/") {
			matcher.Matcher.MatchPattern = &matcherv3.StringMatcher_Prefix{Prefix: name}
		}
		matchers = append(matchers, matcher)
	}
	return matchers
}

func nameType(name string) tlsv3.SubjectAltNameMatcher_SanType {
	switch _, err := netip.ParseAddr(name); {
	case err == nil:
		return tlsv3.SubjectAltNameMatcher_IP_ADDRESS
	case strings.Contains(name, ":"):
		return tlsv3.SubjectAltNameMatcher_URI
	case strings.Contains(name, "@"):
		return tlsv3.SubjectAltNameMatcher_EMAIL
	}
	return tlsv3.SubjectAltNameMatcher_DNS
}

// MutualMark returns what marks an endpoint as taking mutual TLS, and what a cluster
// looks for. It is Istio's.
func MutualMark() *structpb.Struct {
	return &structpb.Struct{Fields: map[string]*structpb.Value{"tlsMode": structpb.NewStringValue("istio")}}
}
