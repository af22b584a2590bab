package generate

import (
	"slices"
	"sync"

	"github.com/xdskit/xdskit/internal/source/ingress"
)

var (
	samples  = sync.OnceValue(Samples)
	families = sync.OnceValue(ingress.Families)
)

// annotations draws several from each of a few families, as those of one family interact most.
func (g Generator) annotations() map[string]string {
	written := map[string]string{}
	for range pick(g, 0, 1, 1, 2, 3) {
		family := pick(g, pick(g, g.ingresses.favourites, families())...)
		for range 1 + g.IntN(3) {
			if a := pick(g, family.Annotations...); a.Grade != ingress.Refused || g.oneIn(4) { // closed paths show little
				g.annotate(written, a)
			}
		}
	}
	if g.oneIn(6) {
		g.annotate(written, annotationNamed(pick(g, "canary-weight", "canary-weight", "canary-by-header", "canary-by-cookie")))
	}
	if g.oneIn(32) {
		written[g.unknownAnnotation()] = "true"
	}
	return written
}

func (g Generator) annotate(written map[string]string, a ingress.Annotation) {
	sample := samples()[a.Name]
	written[g.keyOf(a)] = g.valueFrom(sample)
	for _, name := range sample.Needs {
		if needed := samples()[name].Valid; !g.oneIn(16) {
			written[g.keyOf(annotationNamed(name))] = pick(g, needed[0], needed[0], pick(g, needed...))
		}
	}
}

func (g Generator) valueFrom(s Sample) string {
	if len(s.Valid) == 0 || g.oneIn(16) {
		return pick(g, s.Invalid...)
	}
	return mostly(g, pick(g, s.Valid[0], pick(g, s.Valid...)), "", pick(g, oddValues()...))
}

// oddValues are meant for no annotation, and so try the parsers of all.
func oddValues() []string {
	return []string{"0", "/", "*", "$", "%", "%REQ(x-a)%", `\`, "é", "a\x00b", "http://", "b/one", "two", "api", "auth-map", "4294967296", "::", "a, ,b"}
}

func (g Generator) keyOf(a ingress.Annotation) string {
	prefix := mostly(g, ingress.NginxPrefix, ingress.HigressPrefix)
	if a.Of >= ingress.Higress {
		prefix = mostly(g, ingress.HigressPrefix, ingress.NginxPrefix)
	}
	return prefix + a.Name + samples()[a.Name].Subject
}

func (g Generator) unknownAnnotation() string {
	return pick(g, ingress.NginxPrefix+"auth-uri", ingress.NginxPrefix+"colour", "nginx.ingress.kubernetes.oi/enable-cors", "nginx.org/jwt-key")
}

var allAnnotations = sync.OnceValue(func() (all []ingress.Annotation) {
	for _, family := range families() {
		all = append(all, family.Annotations...)
	}
	return all
})

func annotationNamed(name string) ingress.Annotation {
	all := allAnnotations()
	return all[slices.IndexFunc(all, func(a ingress.Annotation) bool { return a.Name == name })]
}
