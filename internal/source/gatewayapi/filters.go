package gatewayapi

import (
	"slices"
	"strings"

	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// lowerFilters returns the filters of a rule or a backend, and whether all can be
// applied. One that cannot may have been a guard, so it is never skipped.
func (l *lowering) lowerFilters(written []gatewayv1.HTTPRouteFilter, at *report.Field) (filters route.Filters, ok bool) {
	ok = true
	for i := range written {
		filter := &written[i]
		once := filter.Type != gatewayv1.HTTPRouteFilterRequestMirror && filter.Type != gatewayv1.HTTPRouteFilterExtensionRef
		if once && slices.ContainsFunc(written[:i], func(earlier gatewayv1.HTTPRouteFilter) bool { return earlier.Type == filter.Type }) {
			l.problems.Addf(at.Item(i), model.InvalidValue, model.AnswersError, "a filter of type %q cannot be repeated; merge the two", filter.Type)
			ok = false
			continue
		}
		ok = l.addFilter(&filters, filter, at.Item(i)) && ok
	}
	if filters.Redirect != nil && filters.Rewrite != nil {
		l.problems.Addf(at, model.InvalidValue, model.AnswersError, "RequestRedirect and URLRewrite cannot be combined; remove one")
		ok = false
	}
	if i := slices.IndexFunc(written, func(f gatewayv1.HTTPRouteFilter) bool { return f.CORS != nil }); i >= 0 && filters.Redirect != nil {
		l.problems.Addf(at.Item(i), model.Unsupported, model.Ignored, "Envoy adds no CORS headers to a redirect; set them with a ResponseHeaderModifier")
	}
	return filters, ok
}

func (l *lowering) addFilter(filters *route.Filters, filter *gatewayv1.HTTPRouteFilter, at *report.Field) bool {
	field, err := settingsField(filter)
	if l.problems.Invalid(at, model.AnswersError, err) {
		return false
	}
	at = at.Child(field)
	var next route.Filters
	switch filter.Type {
	case gatewayv1.HTTPRouteFilterRequestHeaderModifier:
		next.RequestHeaders, err = lowerHeaderEdits(filter.RequestHeaderModifier)
	case gatewayv1.HTTPRouteFilterResponseHeaderModifier:
		next.ResponseHeaders, err = lowerHeaderEdits(filter.ResponseHeaderModifier)
	case gatewayv1.HTTPRouteFilterRequestRedirect:
		next.Redirect, err = lowerRedirect(filter.RequestRedirect)
	case gatewayv1.HTTPRouteFilterURLRewrite:
		next.Rewrite, err = lowerRewrite(filter.URLRewrite)
	case gatewayv1.HTTPRouteFilterRequestMirror:
		l.addMirror(&next, filter.RequestMirror, at)
	case gatewayv1.HTTPRouteFilterExtensionRef:
		var resolved bool
		if next, resolved = l.resolveExtension(filter.ExtensionRef, at); !resolved {
			return false
		}
	case gatewayv1.HTTPRouteFilterCORS:
		next.Configs, err = l.lowerCORS(filter.CORS, at)
	case gatewayv1.HTTPRouteFilterExternalAuth:
		var resolved bool
		if next.Configs, resolved = l.lowerExternalAuth(filter.ExternalAuth, filters.RequestHeaders, at); !resolved {
			return false
		}
		filters.RequestHeaders = nil
	}
	*filters = filters.Then(next)
	return !l.problems.Invalid(at, model.AnswersError, err)
}

// settingsField returns the field that holds a filter's settings, which must be
// the only one that is set.
func settingsField(filter *gatewayv1.HTTPRouteFilter) (string, error) {
	var own string
	var faults check.Faults
	for _, option := range [...]struct {
		filterType gatewayv1.HTTPRouteFilterType
		field      string
		set        bool
	}{
		{gatewayv1.HTTPRouteFilterRequestHeaderModifier, "requestHeaderModifier", filter.RequestHeaderModifier != nil},
		{gatewayv1.HTTPRouteFilterResponseHeaderModifier, "responseHeaderModifier", filter.ResponseHeaderModifier != nil},
		{gatewayv1.HTTPRouteFilterRequestRedirect, "requestRedirect", filter.RequestRedirect != nil},
		{gatewayv1.HTTPRouteFilterURLRewrite, "urlRewrite", filter.URLRewrite != nil},
		{gatewayv1.HTTPRouteFilterRequestMirror, "requestMirror", filter.RequestMirror != nil},
		{gatewayv1.HTTPRouteFilterExtensionRef, "extensionRef", filter.ExtensionRef != nil},
		{gatewayv1.HTTPRouteFilterCORS, "cors", filter.CORS != nil},
		{gatewayv1.HTTPRouteFilterExternalAuth, "externalAuth", filter.ExternalAuth != nil},
	} {
		if option.filterType == filter.Type {
			own = option.field
			faults.Require(option.set, option.field, "must be set for a filter of this type")
		} else {
			faults.Require(!option.set, option.field, "does not go with this filter's type; give it a filter of its own")
		}
	}
	if own == "" {
		return "", check.Faults{{Field: "type", Message: "must be a type of filter, such as RequestHeaderModifier or URLRewrite"}}
	}
	return own, faults.Err()
}

func lowerHeaderEdits(written *gatewayv1.HTTPHeaderFilter) (*route.HeaderEdits, error) {
	edits := &route.HeaderEdits{Set: lowerHeaders(written.Set), Add: lowerHeaders(written.Add), Remove: written.Remove}
	err := edits.Validate()
	name := func(h route.Header) string { return strings.ToLower(h.Name) }
	edits.Set, edits.Add = firstOfEach(edits.Set, name), firstOfEach(edits.Add, name)
	return edits, err
}

func lowerHeaders(written []gatewayv1.HTTPHeader) []route.Header {
	var headers []route.Header
	for _, header := range written {
		headers = append(headers, route.Header{Name: string(header.Name), Value: header.Value})
	}
	return headers
}

func lowerRedirect(written *gatewayv1.HTTPRequestRedirectFilter) (*route.Redirect, error) {
	var faults check.Faults
	redirect := &route.Redirect{
		Scheme:     ptr.Deref(written.Scheme, ""),
		Hostname:   string(ptr.Deref(written.Hostname, "")),
		Path:       lowerPathChange(written.Path, &faults),
		StatusCode: ptr.Deref(written.StatusCode, 0),
	}
	if written.Port != nil {
		faults.Add("port", check.Port(*written.Port))
		redirect.Port = uint16(*written.Port)
	}
	faults.Add("", redirect.Validate())
	return redirect, faults.Err()
}

func lowerRewrite(written *gatewayv1.HTTPURLRewriteFilter) (*route.Rewrite, error) {
	var faults check.Faults
	rewrite := &route.Rewrite{Hostname: string(ptr.Deref(written.Hostname, "")), Path: lowerPathChange(written.Path, &faults)}
	faults.Add("", rewrite.Validate())
	faults.Require(len(faults) > 0 || !strings.Contains(rewrite.Hostname, ":"), "hostname", "must have no port")
	return rewrite, faults.Err()
}

func lowerPathChange(written *gatewayv1.HTTPPathModifier, faults *check.Faults) *route.PathChange {
	switch {
	case written == nil:
	case written.Type == gatewayv1.FullPathHTTPPathModifier && written.ReplaceFullPath != nil && written.ReplacePrefixMatch == nil:
		return &route.PathChange{Value: *written.ReplaceFullPath}
	case written.Type == gatewayv1.PrefixMatchHTTPPathModifier && written.ReplacePrefixMatch != nil && written.ReplaceFullPath == nil:
		return &route.PathChange{PrefixOnly: true, Value: *written.ReplacePrefixMatch}
	default:
		faults.Require(false, "path", "must have the type ReplaceFullPath with replaceFullPath, or ReplacePrefixMatch with replacePrefixMatch")
	}
	return nil
}
