package ingress

import (
	"slices"

	"github.com/xdskit/xdskit/route"
)

func httpsFamily() Family {
	return Family{Title: "Redirects to HTTPS", Annotations: []Annotation{
		{
			Name:   "ssl-redirect",
			Of:     Both,
			Guards: Paths,
			Key:    "ssl-redirect",
			read:   func(s *settings, v *value) { s.https.ifSecure = v.flag() },
			Effect: "308 to HTTPS, but for ACME challenges. In the nginx dialect it is on unless set, and needs the host to be in a `tls` entry",
		},
		{
			Name:   "force-ssl-redirect",
			Of:     Both,
			Guards: Paths,
			Key:    "force-ssl-redirect",
			read:   func(s *settings, v *value) { s.https.always = v.flag() },
			Effect: "The same for any host. Behind a proxy that is trusted, it goes by X-Forwarded-Proto",
		},
		{
			Name:   "preserve-trailing-slash",
			Grade:  Partly,
			Key:    "preserve-trailing-slash",
			read:   func(s *settings, v *value) { s.https.keepSlash = v.flag() },
			Effect: "That redirect keeps the slash at the end of a path. Without it the slash goes even before a query, where nginx kept it",
		},
		{
			Name:   "use-port-in-redirects",
			Key:    "use-port-in-redirects",
			read:   func(s *settings, v *value) { s.https.withPort = v.flag() },
			Effect: "That redirect names the port that the TLS listener binds",
		},
	}}
}

type httpsRedirect struct{ ifSecure, always, keepSlash, withPort bool }

var withoutTrailingSlash = &route.PathChange{Pattern: "^(.+)/$", Value: `\1`}

// redirectToHTTPS reports whether that is all that the rule does. Where a trusted proxy may
// have ended the TLS, it adds a route for the requests that it did not.
func (r *rule) redirectToHTTPS(rank uint64) bool {
	s := r.settings.https
	if r.port.tls || !s.always && (!s.ifSecure || !r.host.secure && r.isNginx()) || r.path.startsWithAny(r.config.notRedirected) {
		return false
	}
	redirect := &route.Redirect{Scheme: "https", StatusCode: r.config.redirectStatus}
	if !s.keepSlash {
		redirect.Path = withoutTrailingSlash
	}
	if s.withPort {
		redirect.Port = r.config.httpsPort
	}
	own := r.spec
	r.spec.Filters = route.Filters{Redirect: redirect, Configs: r.config.unguarded}
	if !r.config.trustsProto {
		return true
	}
	r.spec.Name += "/redirect"
	r.spec.Match.Headers = append(slices.Clip(own.Match.Headers), route.ValueMatch{Name: "x-forwarded-proto", Value: "https", Invert: true})
	r.applyToAnyAnswer()
	r.add(r.place, rank, r.spec)
	r.spec = own
	return false
}
