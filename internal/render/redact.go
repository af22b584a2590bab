package render

import (
	"strings"

	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	listenerv3 "github.com/envoyproxy/go-control-plane/envoy/config/listener/v3"
	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	tracev3 "github.com/envoyproxy/go-control-plane/envoy/config/trace/v3"
	tlsv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/transport_sockets/tls/v3"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/internal/secret"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/translate"
)

// redacted copies only what is safe to show. A certificate becomes the hosts that
// it is for, which stay the same when it is renewed.
func redacted(stored *tlsv3.Secret) *tlsv3.Secret {
	if secret.IsFiles(stored.Name) {
		return stored // it has only paths
	}
	shown := &tlsv3.Secret{Name: stored.Name}
	text := func(s string) *corev3.DataSource {
		return &corev3.DataSource{Specifier: &corev3.DataSource_InlineString{InlineString: s}}
	}
	if pair := stored.GetTlsCertificate(); pair != nil {
		shown.Type = &tlsv3.Secret_TlsCertificate{TlsCertificate: &tlsv3.TlsCertificate{
			CertificateChain: text(describeCertificate(pair.GetCertificateChain().GetInlineString())),
			PrivateKey:       text("(redacted)"),
		}}
	}
	if stored.GetValidationContext() != nil {
		shown.Type = &tlsv3.Secret_ValidationContext{ValidationContext: &tlsv3.CertificateValidationContext{TrustedCa: text("(authorities)")}}
	}
	return shown
}

func describeCertificate(chain string) string {
	if hosts := secret.HostsOf([]byte(chain)); len(hosts) > 0 {
		return "(a certificate for " + strings.Join(hosts, ", ") + ")"
	}
	return "(a certificate)"
}

func withoutPasswords(tables []*routev3.RouteConfiguration) []*routev3.RouteConfiguration {
	for _, table := range tables {
		for _, host := range table.VirtualHosts {
			for _, route := range host.Routes {
				filter.Redact(route.TypedPerFilterConfig)
			}
		}
	}
	return tables
}

// withoutTokens returns a result's listeners without what a tracer shows its collector.
func withoutTokens(result *translate.Result) []*listenerv3.Listener {
	listeners := result.Listeners()
	for i, stored := range result.Resources(translate.ListenerType) {
		if !strings.Contains(stored.Encoded(), wire.TypeURL(&tracev3.SkyWalkingConfig{})) { // the walk is slow
			continue
		}
		_ = protorange.Range(listeners[i].ProtoReflect(), func(path protopath.Values) error { // only this could fail
			if message, ok := path.Index(-1).Value.Interface().(protoreflect.Message); ok {
				if client, ok := message.Interface().(*tracev3.ClientConfig); ok && client.GetBackendToken() != "" {
					client.BackendTokenSpecifier = &tracev3.ClientConfig_BackendToken{BackendToken: "(redacted)"}
				}
			}
			return nil
		})
	}
	return listeners
}

func withoutSecretValues(extensions []*corev3.TypedExtensionConfig) []*corev3.TypedExtensionConfig {
	for _, extension := range extensions {
		filter.RedactPlugin(extension)
	}
	return extensions
}
