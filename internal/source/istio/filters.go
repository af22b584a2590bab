package istio

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	networking "istio.io/api/networking/v1alpha3"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// lowerHeaders reads a request's Host as a rewrite, as Istio does.
func (l *serviceLowering) lowerHeaders(written *networking.Headers, at *report.Field, field string, v *values) *route.Filters {
	if written == nil {
		return nil
	}
	filters := &route.Filters{}
	lower := func(written *networking.Headers_HeaderOperations, field string, isRequest bool) *route.HeaderEdits {
		if written == nil {
			return nil
		}
		list := func(headers map[string]string, field string) (edits []route.Header) {
			for _, name := range slices.Sorted(maps.Keys(headers)) {
				header, field := route.Header{Name: name, Value: headers[name]}, field+"."+name
				if isRequest && (strings.EqualFold(name, "host") || name == ":authority") {
					v.Add(field, check.Authority(header.Value))
					filters.Rewrite = &route.Rewrite{Hostname: header.Value}
					continue
				}
				v.Add(field, cmp.Or(check.EditableHeader(name), check.AddedHeaderValue(header.Value)))
				if check.HasFormatCommand(header.Value) {
					l.problems.Addf(at.Child(field), model.Unsupported, model.Approximated, "is sent as written: commands between %% signs are not carried out")
				}
				edits = append(edits, header)
			}
			return edits
		}
		for i, name := range written.Remove {
			v.AddItem(field+".remove", i, check.EditableHeader(name))
		}
		return &route.HeaderEdits{Add: list(written.Add, field+".add"), Set: list(written.Set, field+".set"), Remove: written.Remove}
	}
	filters.RequestHeaders = lower(written.Request, field+".request", true)
	filters.ResponseHeaders = lower(written.Response, field+".response", false)
	return filters
}

// grpcStatuses are in the order of their codes.
var grpcStatuses = []string{
	"OK", "CANCELLED", "UNKNOWN", "INVALID_ARGUMENT", "DEADLINE_EXCEEDED", "NOT_FOUND", "ALREADY_EXISTS", "PERMISSION_DENIED",
	"RESOURCE_EXHAUSTED", "FAILED_PRECONDITION", "ABORTED", "OUT_OF_RANGE", "UNIMPLEMENTED", "INTERNAL", "UNAVAILABLE", "DATA_LOSS", "UNAUTHENTICATED",
}

func (l *serviceLowering) lowerFault(written *networking.HTTPFaultInjection, at *report.Field, outer *values) *route.FilterConfig {
	if written == nil {
		return nil
	}
	var v values
	var fault filter.Fault
	if delay := written.Delay; delay != nil {
		v.Require(delay.GetFixedDelay() != nil, "delay.fixedDelay", "must be set; no other kind of delay is supported")
		fault.Delay = v.timeout("delay.fixedDelay", delay.GetFixedDelay())
		deprecated := &networking.Percent{Value: float64(delay.Percent)} //nolint:staticcheck // people still write it
		fault.DelayPerMillion = v.perMillion("delay.percentage", cmp.Or(delay.Percentage, deprecated).Value)
	}
	if abort := written.Abort; abort != nil {
		fault.AbortPerMillion = v.perMillion("abort.percentage", abort.Percentage.GetValue())
		if name := abort.GetGrpcStatus(); name != "" {
			code := slices.Index(grpcStatuses, name)
			v.Require(code >= 0, "abort.grpcStatus", "must be the name of a gRPC status, such as UNAVAILABLE")
			fault.GRPCStatus = uint32(code)
		} else if abort.GetHttp2Error() != "" {
			v.Require(false, "abort.http2Error", "is not supported; set httpStatus or grpcStatus")
		} else {
			v.Add("abort.httpStatus", check.Status(abort.GetHttpStatus()))
			fault.HTTPStatus = uint32(abort.GetHttpStatus())
		}
		if abort.Percentage == nil {
			l.problems.Addf(at.Child("abort"), model.InvalidValue, model.Ignored, "without a percentage it fails no request; set one")
		}
	}
	if outer.Add("fault", v.Err()); v.Err() != nil {
		return nil
	}
	config, err := fault.Config()
	outer.Add("fault", err)
	return &config
}

func (l *serviceLowering) lowerCORS(written *networking.CorsPolicy, v *values) *route.FilterConfig {
	if written == nil {
		return nil
	}
	cors := filter.CORS{
		Methods: written.AllowMethods, Headers: written.AllowHeaders, ExposeHeaders: written.ExposeHeaders,
		MaxAge:          v.optionalTimeout("corsPolicy.maxAge", written.MaxAge),
		Credentials:     written.AllowCredentials.GetValue(),
		AnswerUnmatched: written.UnmatchedPreflights == networking.CorsPolicy_IGNORE,
	}
	for i, match := range written.AllowOrigins {
		origin := lowerValue("", match)
		if origin.Type == route.ValuePresent { // an empty match must not pass for every origin
			v.Require(match.GetRegex() == "*", check.Item("corsPolicy.allowOrigins", i), "must have a value in exact, prefix or regex")
			origin = route.ValueMatch{Value: "*"}
		}
		cors.Origins = append(cors.Origins, origin)
	}
	if len(cors.Origins) == 0 {
		for _, origin := range written.AllowOrigin { //nolint:staticcheck // people still write it
			cors.Origins = append(cors.Origins, route.ValueMatch{Value: origin})
		}
	}
	config, err := cors.Config(route.Site{StockRegexLimit: l.Options.Bootstrap.StockRegexLimit})
	v.Add("corsPolicy", err)
	return &config
}
