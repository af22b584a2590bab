package gatewayapi

import (
	"slices"

	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
	"sigs.k8s.io/gateway-api/pkg/features"
)

// supportedFeatures returns all of the Gateway profiles' features, by name, but for
// GatewayInfrastructure: creating a Gateway's Deployment is the embedder's job.
func supportedFeatures() []gatewayv1.SupportedFeature {
	names := []features.FeatureName{
		features.SupportGateway, features.SupportReferenceGrant, features.SupportListenerSet,
		features.SupportGatewayAddressEmpty, features.SupportGatewayStaticAddresses, features.SupportGatewayPort8080,
		features.SupportGatewayHTTPListenerIsolation, features.SupportGatewayHTTPSListenerDetectMisdirectedRequests,
		features.SupportGatewayFrontendClientCertificateValidation, features.SupportGatewayFrontendClientCertificateValidationInsecureFallback,
		features.SupportGatewayBackendClientCertificate, features.SupportBackendTLSPolicy, features.SupportBackendTLSPolicySANValidation,

		features.SupportHTTPRoute, features.SupportHTTPRouteNamedRouteRule, features.SupportHTTPRouteParentRefPort,
		features.SupportHTTPRouteDestinationPortMatching, features.SupportHTTPRouteMethodMatching, features.SupportHTTPRouteQueryParamMatching,
		features.SupportHTTPRouteBackendRequestHeaderModification, features.SupportHTTPRouteResponseHeaderModification,
		features.SupportHTTPRoutePortRedirect, features.SupportHTTPRouteSchemeRedirect, features.SupportHTTPRoutePathRedirect,
		features.SupportHTTPRoute303RedirectStatusCode, features.SupportHTTPRoute307RedirectStatusCode, features.SupportHTTPRoute308RedirectStatusCode,
		features.SupportHTTPRouteHostRewrite, features.SupportHTTPRoutePathRewrite, features.SupportHTTPRouteCORS,
		features.SupportHTTPRouteRequestMirror, features.SupportHTTPRouteRequestMultipleMirrors, features.SupportHTTPRouteRequestPercentageMirror,
		features.SupportHTTPRouteRequestTimeout, features.SupportHTTPRouteBackendTimeout,
		features.SupportHTTPRouteRetry, features.SupportHTTPRouteRetryBackendTimeout, features.SupportHTTPRouteRetryConnectionError,
		features.SupportHTTPRouteBackendProtocolH2C, features.SupportHTTPRouteBackendProtocolWebSocket,

		features.SupportGRPCRoute, features.SupportGRPCRouteNamedRouteRule,
		features.SupportTLSRoute, features.SupportTLSRouteModeTerminate, features.SupportTLSRouteModeMixed,
		features.SupportTCPRoute, features.SupportUDPRoute,
	}
	slices.Sort(names)
	supported := make([]gatewayv1.SupportedFeature, len(names))
	for i, name := range names {
		supported[i].Name = gatewayv1.FeatureName(name)
	}
	return supported
}
