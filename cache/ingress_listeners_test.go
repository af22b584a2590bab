package cache_test

import (
	"cmp"
	"maps"
	"slices"
	"testing"

	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/internal/generate"
	"github.com/xdskit/xdskit/internal/source/ingress"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

// hostWideTLS are the annotations that shape a handshake, or give a host more server names.
var hostWideTLS = []string{
	"ssl-ciphers", "ssl-prefer-server-ciphers", "ssl-cipher", "tls-min-protocol-version", "tls-max-protocol-version", "ssl-passthrough",
	"auth-tls-secret", "auth-tls-verify-client", "auth-tls-verify-depth", "auth-tls-match-cn", "auth-tls-pass-certificate-to-upstream", "auth-tls-error-page",
	"server-alias", "from-to-www-redirect",
}

// Envoy drains the connections of a filter chain that changes, those of other hosts too.
func TestPerRouteAnnotationsLeaveListenersAlone(t *testing.T) {
	samples, surroundings := generate.Samples(), must(generate.IngressSurroundings())
	for _, family := range ingress.Families() {
		for _, a := range family.Annotations {
			t.Run(a.Name, func(t *testing.T) {
				sample, s := samples[a.Name], newAnnotating(a, surroundings)
				for _, name := range sample.Needs {
					s.needed[s.prefix+name] = samples[name].Valid[0]
				}
				changesListeners := false
				for _, value := range slices.Concat(sample.Valid, sample.Invalid) {
					delta, problems := s.annotate(s.prefix+a.Name+sample.Subject, value)
					isValid := slices.Contains(sample.Valid, value)
					if isValid != (len(problems) == 0) {
						t.Errorf("%q is valid: %t, but has the problems %v", value, isValid, problems)
					}
					changes := delta[translate.ListenerType]
					changesListeners = changesListeners || len(changes.Changed)+len(changes.Removed) > 0
				}
				mustEqual(t, "it changes a listener", slices.Contains(hostWideTLS, a.Name), changesListeners)
			})
		}
	}
}

// An annotating tries the values of one annotation on an Ingress that has a host with TLS.
type annotating struct {
	surroundings model.Set
	proxy        model.Proxy
	prefix       string
	needed       map[string]string
	cache        *cache.Cache
}

func newAnnotating(a ingress.Annotation, surroundings model.Set) annotating {
	options := model.Options{Listeners: model.ListenerOptions{HTTP: listener.HTTPSettings{AccessLog: &listener.AccessLog{}}}}
	s := annotating{surroundings, model.Proxy{Kind: model.Ingress, Name: "edge"}, ingress.NginxPrefix, map[string]string{}, must(cache.New(options))}
	if a.Of >= ingress.Higress {
		s.proxy.Dialect, s.prefix = model.Higress, ingress.HigressPrefix
	}
	return s
}

// annotate returns what changes when the Ingress gains an annotation, and those that it needs.
func (s annotating) annotate(key, value string) (translate.Delta, []model.Problem) {
	resultWith := func(objects ...model.Object) *translate.Result {
		s.cache.Store(must(s.surroundings.With(objects...)))
		return must(s.cache.Get(s.proxy))
	}
	annotations, name := maps.Clone(s.needed), "shop"
	if annotations[key] = value; cmp.Or(annotations[s.prefix+"canary"], "false") != "false" {
		name = "canary" // it needs the plain one beside it
	}
	before, after := resultWith(), resultWith(generate.IngressOn("shop.test", name, annotations))
	return translate.Diff(before, after), after.Problems()
}
