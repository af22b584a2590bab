package gatewayapi

import (
	"slices"
	"strings"

	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// lowerExternalAuth reports its own problems, as one may be about its backend. The service
// sees a request with the edits that come before it.
func (l *lowering) lowerExternalAuth(
	written *gatewayv1.HTTPExternalAuthFilter, before *route.HeaderEdits, at *report.Field,
) (configs []route.FilterConfig, ok bool) {
	if l.inMesh {
		l.problems.Addf(at, model.Unsupported, model.AnswersError, "a client's own proxy cannot guard a Service; attach the route to a Gateway")
		return nil, false
	}
	auth, err := readAuthorization(written)
	auth.Cluster = l.resolveBackend(written.BackendRef, at.Child("backendRef"), model.AnswersError)
	if l.problems.Invalid(at, model.AnswersError, err) || auth.Cluster == (cluster.Name{}) {
		return nil, false
	}
	if auth.GRPC {
		auth.Cluster = l.overHTTP2(auth.Cluster)
	}
	auth.Before = before
	config, err := auth.Config(l.site())
	return []route.FilterConfig{config}, !l.problems.Invalid(at, model.AnswersError, err)
}

func readAuthorization(written *gatewayv1.HTTPExternalAuthFilter) (auth filter.Authorization, err error) {
	var faults check.Faults
	auth.MaxBody = uint32(ptr.Deref(written.ForwardBody, gatewayv1.ForwardBodyConfig{}).MaxSize)
	switch written.ExternalAuthProtocol {
	case gatewayv1.HTTPRouteExternalAuthGRPCProtocol:
		faults.Require(written.HTTPAuthConfig == nil, "http", "does not go with the protocol GRPC; remove it")
		settings := ptr.Deref(written.GRPCAuthConfig, gatewayv1.GRPCAuthConfig{})
		auth.GRPC, auth.RequestHeaders = true, lowerTokens(settings.AllowedRequestHeaders, "grpc.allowedHeaders", &faults)
	case gatewayv1.HTTPRouteExternalAuthHTTPProtocol:
		faults.Require(written.GRPCAuthConfig == nil, "grpc", "does not go with the protocol HTTP; remove it")
		settings := ptr.Deref(written.HTTPAuthConfig, gatewayv1.HTTPAuthConfig{})
		auth.RequestHeaders = lowerTokens(settings.AllowedRequestHeaders, "http.allowedHeaders", &faults)
		auth.ResponseHeaders = lowerTokens(settings.AllowedResponseHeaders, "http.allowedResponseHeaders", &faults)
		if settings.Path != "" {
			faults.Add("http.path", check.URLPath(settings.Path))
			auth.PathPrefix = strings.TrimSuffix(settings.Path, "/") // the request's own path starts with one
		}
	default:
		faults.Require(false, "protocol", "must be HTTP or GRPC")
	}
	return auth, faults.Err()
}

// checkBackendAuthorizations refuses one that would replace its rule's, and so skip a guard.
func (l *lowering) checkBackendAuthorizations(action *route.Spec, at *report.Field) (ok bool) {
	authorizes := func(b route.Backend) bool {
		return b.Filters != nil && slices.ContainsFunc(b.Filters.Configs, filter.IsAuthorization)
	}
	switch {
	case !slices.ContainsFunc(action.Backends, authorizes):
	case slices.ContainsFunc(action.Filters.Configs, filter.IsAuthorization):
		l.problems.Addf(at.Child("backendRefs"), model.Unsupported, model.AnswersError, "a rule and its backend cannot both have ExternalAuth; remove one")
		return false
	case action.Filters.RequestHeaders != nil:
		l.problems.Addf(at.Child("filters"), model.Unsupported, model.Approximated,
			"a rule edits request headers only after its backend's ExternalAuth; put both in one list")
	}
	return true
}
