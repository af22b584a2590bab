package istio

import (
	"cmp"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	networking "istio.io/api/networking/v1alpha3"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// An httpAction is all of a rule but its matches. A nil field is unset, so that a
// delegate's rule takes it from its parent.
type httpAction struct {
	// broken has the rule answer 500.
	broken       bool
	destinations []destination
	redirect     *redirect
	response     *route.Response
	rewrite      *route.Rewrite
	headers      *route.Filters
	mirrors      []mirror
	timeout      *time.Duration
	retry        *retry
	fault, cors  *route.FilterConfig
}

type redirect struct {
	route.Redirect
	// These derive the port, from the scheme or the listener.
	schemePort, listenerPort bool
}

type mirror struct {
	destination
	perMillion uint32
}

type retry struct {
	route.Retry
	// choosesEndpoints says that OtherEndpoints is as written, whether or not the backend hashes.
	choosesEndpoints bool
}

func (l *serviceLowering) lowerHTTPAction(written *networking.HTTPRoute, at *report.Field) httpAction {
	var v values
	action := httpAction{
		destinations: lowerDestinations(l, written.Route, at, &v),
		redirect:     lowerRedirect(written.Redirect, &v),
		response:     lowerResponse(written.DirectResponse, &v),
		rewrite:      lowerRewrite(written.Rewrite, &v),
		headers:      l.lowerHeaders(written.Headers, at, "headers", &v),
		mirrors:      l.lowerMirrors(written, at),
		timeout:      v.optionalTimeout("timeout", written.Timeout),
		retry:        lowerRetry(written.Retries, &v),
		fault:        l.lowerFault(written.Fault, at.Child("fault"), &v),
		cors:         l.lowerCORS(written.CorsPolicy, &v),
	}
	for i, w := range written.Route {
		action.destinations[i].filters = l.lowerHeaders(w.Headers, at, check.Item("route", i)+".headers", &v)
	}
	outcomes := []bool{len(written.Route) > 0, written.Redirect != nil, written.DirectResponse != nil, written.Delegate != nil}
	outcomes = slices.DeleteFunc(outcomes, func(set bool) bool { return !set })
	unreadable := l.problems.TakeUnread(at, model.AnswersError)
	v.Require(len(outcomes) == 1 || unreadable, "", "must have exactly one of route, redirect, directResponse and delegate")
	v.Require(written.Redirect == nil || written.Rewrite == nil, "rewrite", "cannot be combined with redirect")
	action.broken = l.problems.Invalid(at, model.AnswersError, v.Err()) || unreadable
	return action
}

// under returns the action of a delegate's rule below its parent's.
func (a httpAction) under(parent httpAction) httpAction {
	a.broken = a.broken || parent.broken
	a.rewrite, a.headers = cmp.Or(a.rewrite, parent.rewrite), cmp.Or(a.headers, parent.headers)
	a.timeout, a.retry = cmp.Or(a.timeout, parent.timeout), cmp.Or(a.retry, parent.retry)
	a.fault, a.cors = cmp.Or(a.fault, parent.fault), cmp.Or(a.cors, parent.cors)
	if a.mirrors == nil {
		a.mirrors = parent.mirrors
	}
	return a
}

func lowerRedirect(written *networking.HTTPRedirect, outer *values) *redirect {
	if written == nil {
		return nil
	}
	var v values
	r := &redirect{Redirect: route.Redirect{
		Scheme:     strings.ToLower(written.Scheme),
		Hostname:   written.Authority,
		Port:       v.optionalPort("port", written.GetPort()),
		KeepPort:   true,
		StatusCode: cmp.Or(int(written.RedirectCode), http.StatusMovedPermanently),
	}}
	if host, digits, err := net.SplitHostPort(written.Authority); err == nil {
		port, _ := strconv.ParseUint(digits, 10, 32) // zero is no port either
		r.Hostname, r.Port = host, cmp.Or(r.Port, v.port("authority", uint32(port)))
	}
	if derived, ok := written.RedirectPort.(*networking.HTTPRedirect_DerivePort); ok {
		r.listenerPort = derived.DerivePort == networking.HTTPRedirect_FROM_REQUEST_PORT
		r.schemePort = !r.listenerPort
	}
	v.Require(written.Uri == "" || written.PrefixRewrite == "", "prefixRewrite", "cannot be combined with uri")
	if path := cmp.Or(written.Uri, written.PrefixRewrite); path != "" {
		r.Path = &route.PathChange{PrefixOnly: written.Uri == "", Value: path}
	}
	v.Add("", check.Renamed(r.Validate(), "hostname", "authority", "path", "uri", "statusCode", "redirectCode"))
	outer.Add("redirect", v.Err())
	return r
}

func lowerResponse(written *networking.HTTPDirectResponse, v *values) *route.Response {
	if written == nil {
		return nil
	}
	response := &route.Response{Status: int(written.Status), Body: written.Body.GetString_() + string(written.Body.GetBytes())}
	v.Add("directResponse.status", check.Status(written.Status))
	v.Require(len(response.Body) <= check.MaxResponseBody, "directResponse.body", "is longer than 4096 bytes")
	return response
}

// lowerRewrite takes a uri for a prefix. Binding makes it the whole path, after any other match.
func lowerRewrite(written *networking.HTTPRewrite, v *values) *route.Rewrite {
	if written == nil {
		return nil
	}
	rewrite, field := &route.Rewrite{Hostname: written.Authority}, "uri"
	switch regex := written.UriRegexRewrite; {
	case regex != nil:
		v.Require(written.Uri == "", "rewrite.uri", "cannot be combined with uriRegexRewrite")
		v.Require(regex.Match != "", "rewrite.uriRegexRewrite.match", "must not be empty")
		rewrite.Path, field = &route.PathChange{Pattern: regex.Match, Value: regex.Rewrite}, "uriRegexRewrite"
	case written.Uri != "": // people write " " to strip the prefix
		rewrite.Path = &route.PathChange{PrefixOnly: true, Value: strings.TrimSpace(written.Uri)}
	}
	v.Add("rewrite", check.Renamed(rewrite.Validate(), "hostname", "authority", "path", field))
	return rewrite
}

// lowerMirrors leaves out an invalid one, which takes nothing from the rule.
func (l *serviceLowering) lowerMirrors(written *networking.HTTPRoute, at *report.Field) []mirror {
	var mirrors []mirror
	add := func(to *networking.Destination, field string, percent float64, percentField string) {
		var v values
		m := mirror{l.lowerDestination(to, at, &v, field), v.perMillion(percentField, percent)}
		if !l.problems.Invalid(at, model.Ignored, v.Err()) && m.perMillion > 0 {
			mirrors = append(mirrors, m)
		}
	}
	all := &networking.Percent{Value: 100}
	if written.Mirror != nil {
		share := cmp.Or(written.MirrorPercentage, all).Value
		if old := written.MirrorPercent; old != nil && written.MirrorPercentage == nil { //nolint:staticcheck // people still write it
			share = float64(old.Value)
		}
		add(written.Mirror, "mirror", share, "mirrorPercentage")
	}
	for i, m := range written.Mirrors {
		field := check.Item("mirrors", i)
		add(m.Destination, field+".destination", cmp.Or(m.Percentage, all).Value, field+".percentage")
	}
	return mirrors
}

func lowerRetry(written *networking.HTTPRetry, outer *values) *retry {
	if written == nil {
		return nil
	}
	var v values
	r := &retry{Retry: *service.DefaultRetry(nil), choosesEndpoints: written.RetryIgnorePreviousHosts != nil}
	r.Attempts = v.count("attempts", written.Attempts)
	r.PerTryTimeout, r.Backoff = written.PerTryTimeout.AsDuration(), written.Backoff.AsDuration()
	r.OtherEndpoints, r.OtherPriorities = written.RetryIgnorePreviousHosts.GetValue(), written.RetryRemoteLocalities.GetValue()
	if written.RetryOn != "" {
		r.On = nil
	}
	for condition := range strings.FieldsFuncSeq(written.RetryOn, func(r rune) bool { return r == ',' || r == ' ' }) {
		if status, err := strconv.ParseUint(condition, 10, 32); err == nil {
			r.Statuses = append(r.Statuses, uint32(status))
		} else {
			r.On = append(r.On, condition)
		}
	}
	if r.Attempts > 0 {
		v.Add("", check.Renamed(r.Validate(), "on", "retryOn", "statuses", "retryOn"))
	}
	outer.Add("retries", v.Err())
	return r
}
