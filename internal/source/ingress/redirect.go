package ingress

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/route"
)

func redirectFamily() Family {
	return Family{Title: "Other redirects", Annotations: []Annotation{
		{
			Name:  "permanent-redirect",
			Of:    Both,
			Grade: Partly,
			read:  func(s *settings, v *value) { s.redirect.permanent = readLocation(v) },
			Effect: "Answers 301 with this URL, before any guard. " +
				"In the nginx dialect it may hold `$request_uri`, `$scheme` and `$host`, which on a rule without an exact host keeps a port, " +
				"and the request's query is dropped",
		},
		{
			Name:   "permanent-redirect-code",
			Of:     Both,
			Grade:  Partly,
			read:   func(s *settings, v *value) { s.redirect.permanentStatus = readRedirectStatus(v, 308) },
			Effect: "Its status, from 300 to 308. In Higress's dialect, 301, 302, 303, 307 or 308",
		},
		{
			Name:   "temporal-redirect",
			Of:     Both,
			Grade:  Partly,
			read:   func(s *settings, v *value) { s.redirect.temporary = readLocation(v) },
			Effect: "The same with 302. It wins over `permanent-redirect`",
		},
		{
			Name:   "temporal-redirect-code",
			Grade:  Partly,
			read:   func(s *settings, v *value) { s.redirect.temporaryStatus = readRedirectStatus(v, 307) },
			Effect: "Its status, from 300 to 307",
		},
		{
			Name:   "app-root",
			Of:     Both,
			read:   func(s *settings, v *value) { s.redirect.appRoot = v.checked(check.Target) },
			Effect: "302 from `/` to this path, for the whole host",
		},
		{
			Name:   "relative-redirects",
			Grade:  Partly,
			Key:    "relative-redirects",
			read:   func(s *settings, v *value) { s.redirect.relative = v.flag() },
			Effect: "A redirect to a path, such as `app-root`'s, has no scheme and host. No redirect adds a trailing slash here",
		},
	}}
}

type redirect struct {
	permanent, temporary             filter.Template
	permanentStatus, temporaryStatus int
	appRoot                          string
	relative                         bool
}

type appRoot struct {
	path     string
	relative bool
}

func readLocation(v *value) filter.Template {
	rest, isURL := cutScheme(strings.Replace(v.text, "$scheme", "https", 1))
	v.require(isURL && rest != "" || v.isNginx() && strings.HasPrefix(v.text, "/"), "must be a URL that starts with http:// or https://")
	v.check(check.Target("/" + v.text))
	if !v.isNginx() {
		v.check(redirectFor(v.text, http.StatusFound).Validate())
		return filter.Template{v.text}
	}
	template := v.template()
	_, err := headerOf("location", template)
	v.check(err)
	return template
}

func readRedirectStatus(v *value, highest uint32) int {
	status := int(v.number(http.StatusMultipleChoices, highest))
	if !v.isNginx() {
		v.check(route.Redirect{StatusCode: status}.Validate())
	}
	return status
}

// redirectTo takes a host that may have a port.
func redirectTo(scheme, authority string, status int) *route.Redirect {
	address := url.URL{Host: authority}
	port, _ := strconv.ParseUint(address.Port(), 10, 16) // zero for none
	return &route.Redirect{Scheme: scheme, Hostname: address.Hostname(), Port: uint16(port), StatusCode: status}
}

// redirectFor follows Higress, which takes only a URL's scheme, host and path.
func redirectFor(location string, status int) *route.Redirect {
	scheme, rest, _ := strings.Cut(location, "://")
	rest = rest[:strings.IndexAny(rest+"?", "?#")]
	authority, path, hasPath := strings.Cut(rest, "/")
	redirect := redirectTo(scheme, authority, status)
	if hasPath {
		redirect.Path = &route.PathChange{Value: "/" + path}
	}
	return redirect
}

func (r *rule) redirectToURL() bool {
	s := &r.settings.redirect
	location, status := s.permanent, cmp.Or(s.permanentStatus, http.StatusMovedPermanently)
	if s.temporary != nil {
		location, status = s.temporary, cmp.Or(s.temporaryStatus, http.StatusFound)
	}
	switch {
	case location == nil:
		return false
	case r.isNginx():
		r.spec = r.answerWithLocation(r.spec.Name, r.spec.Match, status, filled(location, r.known), s.relative)
	default:
		r.spec.Filters = route.Filters{Redirect: redirectFor(location[0], status), Configs: r.config.unguarded}
	}
	return true
}

// answerWithLocation redirects as nginx does: with any status, and nothing of the request that the template does not name.
func (l *lowering) answerWithLocation(name string, match route.Match, status int, location filter.Template, relative bool) route.Spec {
	if strings.HasPrefix(location[0], "/") && !relative {
		location = slices.Concat(filter.Template{"", "header x-forwarded-proto", "://", "header :authority"}, location)
	}
	header, _ := headerOf("location", location) // it was checked when it was read
	spec := answer(name, match, status)
	spec.Filters = route.Filters{ResponseHeaders: &route.HeaderEdits{Set: []route.Header{header}}, Configs: l.config.unguarded}
	return spec
}

func (t *settlement) settleAppRoot() {
	if o := t.winnerOf("app-root"); o != nil && o.settings.redirect.appRoot != "/" {
		t.appRoot = appRoot{o.settings.redirect.appRoot, o.settings.redirect.relative}
	}
}

func (l *lowering) redirectToAppRoot(root appRoot) route.Spec {
	match := route.Match{Path: route.Path{Type: route.PathExact, Value: "/"}}
	return l.answerWithLocation("app-root", match, http.StatusFound, filter.Template{root.path}, root.relative)
}
