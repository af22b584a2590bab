package listener

import (
	mutationv3 "github.com/envoyproxy/go-control-plane/envoy/config/common/mutation_rules/v3"
	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	hcmv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/network/http_connection_manager/v3"
	earlymutationv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/http/early_header_mutation/header_mutation/v3"
	xffv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/http/original_ip_detection/xff/v3"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/xdskit/xdskit/internal/wire"
)

// TrustedHeader is a header that the proxy vouches for.
type TrustedHeader struct {
	Name string
	// Format is an Envoy format string. Where it gives nothing, the header is only removed.
	Format string
}

// identifyClients says what is believed of a request's sender, and what backends are told.
func identifyClients(manager *hcmv3.HttpConnectionManager, c Chain) {
	// Without it, a client's own X-Forwarded-Proto is believed. Envoy does not take it with ranges.
	manager.UseRemoteAddress = wrapperspb.Bool(!c.Sidecar && len(c.HTTP.TrustedRanges) == 0)
	manager.XffNumTrustedHops, manager.SkipXffAppend = c.HTTP.TrustedHops, c.HTTP.KeepForwardedFor
	manager.PreserveExternalRequestId = c.HTTP.KeepRequestID
	if len(c.HTTP.TrustedRanges) > 0 {
		trusted := &xffv3.XffTrustedCidrs{}
		for _, prefix := range c.HTTP.TrustedRanges {
			trusted.Cidrs = append(trusted.Cidrs, wire.Range(prefix))
		}
		detection := &xffv3.XffConfig{XffTrustedCidrs: trusted, SkipXffAppend: wrapperspb.Bool(c.HTTP.KeepForwardedFor)}
		manager.OriginalIpDetectionExtensions = []*corev3.TypedExtensionConfig{wire.Extension("xff", detection)}
	}
	if len(c.Headers) > 0 {
		manager.EarlyHeaderMutationExtensions = []*corev3.TypedExtensionConfig{wire.Extension("headers", buildEarlyHeaders(c.Headers))}
	}
	if c.Clients != nil && !c.Clients.Untrusted { // the backend is told who the client is, and by nobody else
		manager.ForwardClientCertDetails = hcmv3.HttpConnectionManager_SANITIZE_SET
		manager.SetCurrentClientCertDetails = &hcmv3.HttpConnectionManager_SetCurrentClientCertDetails{Subject: wrapperspb.Bool(true), Uri: true, Dns: true}
		if c.Sidecar { // what a gateway of the mesh found is kept
			manager.ForwardClientCertDetails = hcmv3.HttpConnectionManager_APPEND_FORWARD
		}
	}
}

// buildEarlyHeaders removes each first: an empty value would leave the client's in place.
func buildEarlyHeaders(headers []TrustedHeader) *earlymutationv3.HeaderMutation {
	built := &earlymutationv3.HeaderMutation{}
	for _, header := range headers {
		built.Mutations = append(built.Mutations, &mutationv3.HeaderMutation{Action: &mutationv3.HeaderMutation_Remove{Remove: header.Name}})
		if header.Format != "" {
			added := &corev3.HeaderValueOption{Header: &corev3.HeaderValue{Key: header.Name, Value: header.Format}}
			built.Mutations = append(built.Mutations, &mutationv3.HeaderMutation{Action: &mutationv3.HeaderMutation_Append{Append: added}})
		}
	}
	return built
}
