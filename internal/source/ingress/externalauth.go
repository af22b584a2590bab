package ingress

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/route"
)

func externalAuthFamily() Family {
	return Family{Title: "Auth services", Protects: true, Annotations: []Annotation{
		{
			Name:   "auth-url",
			Grade:  Partly,
			Guards: Paths,
			Key:    "global-auth-url",
			read:   readAuthURL,
			Effect: "Lua asks this URL, with the request's headers and no body. 2xx admits, 401 and 403 refuse, and all else gives 500. " +
				"Its host is a Service's, or a name that the proxy resolves. " +
				"The only variable that the host may be is `$host`, on a rule with an exact one",
		},
		{
			Name:   "auth-method",
			Grade:  Partly,
			Guards: Paths,
			Key:    "global-auth-method",
			read:   func(s *settings, v *value) { s.externalAuth.method = v.checked(check.Token) },
			Effect: "The method of that request; by default GET",
		},
		{
			Name:   "auth-response-headers",
			Grade:  Partly,
			Guards: Paths,
			Key:    "global-auth-response-headers",
			read:   func(s *settings, v *value) { s.externalAuth.vouched = v.listOf(check.EditableHeader) },
			Effect: "The backend gets these from the answer, and never from the client",
		},
		{
			Name:   "auth-proxy-set-headers",
			Grade:  Partly,
			Guards: Paths,
			read:   readAuthHeaders,
			Effect: "A ConfigMap of more headers for that request. They may hold the variables of a request's line, headers and client",
		},
		{
			Name:   "auth-request-redirect",
			Grade:  Partly,
			Guards: Paths,
			Key:    "global-auth-request-redirect",
			read:   func(s *settings, v *value) { s.externalAuth.returnTo = v.template() },
			Effect: "Its X-Auth-Request-Redirect; by default the request's path and query",
		},
		{
			Name:   "enable-global-auth",
			Grade:  Partly,
			Guards: Paths,
			read:   func(s *settings, v *value) { s.externalAuth.notGlobal = !v.flag() },
			Effect: "With `false`, the ConfigMap's `global-auth-url` does not apply",
		},
		{
			Name:   "auth-signin",
			Grade:  Partly,
			Key:    "global-auth-signin",
			read:   readSignIn,
			Effect: "302 to here when the service answers 401, with the request's URL in a parameter. A backend's own 401 passes",
		},
		{
			Name:   "auth-signin-redirect-param",
			Grade:  Partly,
			Key:    "global-auth-signin-redirect-param",
			read:   func(s *settings, v *value) { s.externalAuth.signInParam = v.checked(check.Token) },
			Effect: "That parameter; by default `rd`",
		},
		{
			Name:   "auth-always-set-cookie",
			Grade:  Partly,
			Key:    "global-auth-always-set-cookie",
			read:   func(s *settings, v *value) { s.externalAuth.alwaysSetCookie = v.flag() },
			Effect: "The client gets the service's cookies with errors too",
		},
		{
			Name:   "auth-keepalive",
			Grade:  Partly,
			read:   func(_ *settings, v *value) { v.count() },
			Effect: "Connections to the service are always kept, however many there are",
		},
		{
			Name:   "auth-keepalive-requests",
			Grade:  Partly,
			read:   func(s *settings, v *value) { s.externalAuth.requestsPerConnection = v.count() },
			Effect: "The most requests on one of them",
		},
		{
			Name:   "auth-keepalive-timeout",
			Grade:  Partly,
			read:   func(s *settings, v *value) { s.externalAuth.idleTimeout = new(v.seconds()) },
			Effect: "The seconds after which an idle one closes",
		},
		{
			Name:   "auth-cache-key",
			Grade:  Ignored,
			Key:    "global-auth-cache-key",
			Effect: "answers are not cached, so the service is asked for every request; make sure that it can take that",
		},
		{Name: "auth-cache-duration", Grade: Ignored, Key: "global-auth-cache-duration", Effect: "answers are not cached; remove it"},
		{Name: "auth-keepalive-share-vars", Grade: Ignored, Effect: "there are no variables to share; remove it"},
	}}
}

type externalAuth struct {
	address
	target                filter.Template
	method                string
	headers               []filter.TemplateHeader
	returnTo, signIn      filter.Template
	signInParam           string
	vouched               []string
	alwaysSetCookie       bool
	requestsPerConnection uint32
	idleTimeout           *time.Duration
	// notGlobal does without the ConfigMap's service.
	notGlobal bool
}

func readAuthURL(s *settings, v *value) {
	v.needsLua()
	var target string
	s.externalAuth.address, target = v.url()
	template, err := parseTemplate(target)
	v.check(err)
	s.externalAuth.target = template
}

func readSignIn(s *settings, v *value) {
	v.check(check.Target("/" + v.text))
	s.externalAuth.signIn = v.template()
}

func readAuthHeaders(s *settings, v *value) {
	key := v.reference(kind.ConfigMap)
	if v.refusal != nil {
		return
	}
	data, refusal := v.dataOf(key)
	v.refusal, s.externalAuth.headers = refusal, nil
	for _, name := range slices.Sorted(maps.Keys(data)) {
		template, err := parseTemplate(data[name])
		v.check(cmp.Or(check.Token(name), err))
		if strings.EqualFold(name, "host") {
			name = ":authority"
		}
		s.externalAuth.headers = append(s.externalAuth.headers, filter.TemplateHeader{Name: name, Value: template})
	}
}

// authenticatesElsewhere reports whether an Ingress has a service asked, its own or the ConfigMap's.
func (w *work) authenticatesElsewhere(s *settings) bool {
	return s.externalAuth.target != nil || w.config.globalAuth != route.FilterConfig{} && !s.externalAuth.notGlobal
}

func (r *rule) hasExternalAuth() bool {
	return r.authenticatesElsewhere(r.settings) && !r.path.startsWithAny(r.config.notAuthenticated)
}

func (r *rule) applyExternalAuth() {
	if !r.hasExternalAuth() {
		r.override(r.config.globalAuth, route.FilterConfig{})
		return
	}
	asked := r.settings.externalAuth
	switch isOwn := asked.target != nil; {
	case !isOwn && !r.mayForgeClientHeaders(): // the route table asks
		return
	case !isOwn:
		asked = r.config.globalService
	}
	if r.mayForgeClientHeaders() {
		for _, name := range withoutClientHeaders.Remove {
			asked.headers = append(slices.Clip(asked.headers), filter.TemplateHeader{Name: name})
		}
	}
	config, refusal := r.askService(&asked, r.known)
	r.fail("auth-url", refusal)
	r.use(config)
}

// askService returns the settings of the filter that asks. Known fills in what is the same for every request.
func (w *work) askService(a *externalAuth, known func(part string) string) (route.FilterConfig, *report.Refusal) {
	tuning := w.config.standard
	tuning.RequestsPerConnection, tuning.IdleTimeout = cmp.Or(a.requestsPerConnection, tuning.RequestsPerConnection), cmp.Or(a.idleTimeout, tuning.IdleTimeout)
	name, refusal := w.clusterAt(a.address, known, tuning)
	if refusal != nil {
		return route.FilterConfig{}, refusal
	}
	auth := filter.ExternalAuth{
		Cluster: name, Method: cmp.Or(a.method, http.MethodGet), Authority: cmp.Or(a.hostname, known("host")), Target: filled(a.target, known),
		SignIn: filled(a.signInURL(), known), AlwaysSetCookie: a.alwaysSetCookie,
	}
	for _, header := range slices.Concat(a.standardHeaders(), a.headers) {
		auth.Headers = append(auth.Headers, filter.TemplateHeader{Name: header.Name, Value: filled(header.Value, known)})
	}
	for _, name := range a.vouched {
		auth.Vouched = append(auth.Vouched, strings.ToLower(name))
	}
	config, err := auth.Config()
	return config, invalid(err)
}

// standardHeaders returns those that ingress-nginx gives the service.
func (a *externalAuth) standardHeaders() []filter.TemplateHeader {
	part := func(name string) filter.Template { return filter.Template{"", name, ""} }
	returnTo := a.returnTo
	if returnTo == nil {
		returnTo = part("header :path")
	}
	return []filter.TemplateHeader{
		{Name: "x-original-url", Value: filter.Template{"", "header x-forwarded-proto", "://", "header :authority", "", "header :path", ""}},
		{Name: "x-original-method", Value: part("header :method")},
		{Name: "x-original-uri", Value: part("header :path")},
		{Name: "x-scheme", Value: part("header x-forwarded-proto")},
		{Name: "x-real-ip", Value: part("client")},
		{Name: "x-forwarded-for", Value: part("client")},
		{Name: "x-auth-request-redirect", Value: returnTo},
		{Name: "x-sent-from", Value: filter.Template{"nginx-ingress-controller"}},
	}
}

// signInURL adds the parameter with the request's URL, unless it is there.
func (a *externalAuth) signInURL() filter.Template {
	if a.signIn == nil {
		return nil
	}
	text, parameter := strings.Join(a.signIn, ""), cmp.Or(a.signInParam, "rd")+"="
	if strings.Contains(text, "?"+parameter) || strings.Contains(text, "&"+parameter) {
		return a.signIn
	}
	separator := "?"
	if strings.Contains(text, "?") {
		separator = "&"
	}
	extended := slices.Clone(a.signIn)
	extended[len(extended)-1] += separator + parameter
	return append(extended, "header x-forwarded-proto", "://", "header :authority", "", "escaped target", "")
}
