package ingress

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// The prefixes of annotations' keys.
const (
	NginxPrefix   = "nginx.ingress.kubernetes.io/"
	HigressPrefix = "higress.io/"
)

// Annotation is one entry of the table.
type Annotation struct {
	// Name has no prefix. One that ends in "-" takes the name of a header or parameter after it.
	Name  string
	Of    Owner
	Grade Grade
	// Guards says what is closed if its value is invalid or cannot be carried out.
	Guards Scope
	// Key, if set, gives its default in ingress-nginx's ConfigMap.
	Key string
	// Effect says what it does here, or for one that is not carried, why not and what to do.
	Effect string
	// read is nil for one that is never carried out.
	read func(*settings, *value)
}

// Owner says which controllers read an annotation.
type Owner uint8

const (
	// Nginx is ingress-nginx alone.
	Nginx Owner = iota
	// Both is ingress-nginx, and Higress under either prefix.
	Both
	// Higress is Higress, under its own prefix.
	Higress
	// HigressEitherPrefix is Higress, under either prefix.
	HigressEitherPrefix
)

func (o Owner) isHigress() bool { return o == Higress || o == HigressEitherPrefix }

// Grade says how far an annotation is carried out.
type Grade uint8

const (
	// Carried behaves as it did.
	Carried Grade = iota
	// Partly has a difference that its effect states.
	Partly
	// Ignored is reported, and does nothing.
	Ignored
	// Refused is reported, and closes what it guards.
	Refused
)

// IsCarried reports whether an annotation takes effect, wholly or partly.
func (g Grade) IsCarried() bool { return g == Carried || g == Partly }

// Scope is what an annotation guards.
type Scope uint8

const (
	// Nothing is for one whose loss opens nothing.
	Nothing Scope = iota
	// Paths are those of its Ingress.
	Paths
	// Hosts are those of its Ingress, with the paths of every other on them.
	Hosts
)

// Family is the annotations of one feature.
type Family struct {
	Title string
	// Protects has ingress-nginx's carried out in Higress's dialect too, though Higress ignores them.
	Protects    bool
	Annotations []Annotation
}

// Families returns the table.
func Families() []Family {
	return []Family{
		matchingFamily(), rewriteFamily(), httpsFamily(), redirectFamily(), aliasFamily(), serverTLSFamily(), clientCertificateFamily(),
		addressFamily(), basicAuthFamily(), externalAuthFamily(), limitFamily(), corsFamily(), canaryFamily(), balancingFamily(),
		backendFamily(), timeoutFamily(), bodyFamily(), headerFamily(), errorPageFamily(), mirrorFamily(), telemetryFamily(),
		destinationFamily(), mcpFamily(), uncarriedFamily(),
	}
}

// An entry is an annotation with what it has from its family.
type entry struct {
	Annotation
	protects bool
}

type index struct {
	byName, byKey map[string]*entry
	// names are sorted, and open has those that take a name after them.
	names, open []string
}

var annotations = sync.OnceValue(func() *index {
	x := &index{byName: map[string]*entry{}, byKey: map[string]*entry{}}
	for _, family := range Families() {
		for _, a := range family.Annotations {
			x.byName[a.Name] = &entry{a, family.Protects}
			if a.Key != "" {
				x.byKey[a.Key] = x.byName[a.Name]
			}
			if strings.HasSuffix(a.Name, "-") {
				x.open = append(x.open, a.Name)
			}
		}
	}
	x.names = slices.Sorted(maps.Keys(x.byName))
	return x
})

// find returns the entry of a name, or nil, and the rest of the name if the entry takes one.
func (x *index) find(name string) (_ *entry, subject string) {
	for _, start := range x.open {
		if subject, ok := strings.CutPrefix(name, start); ok {
			return x.byName[start], subject
		}
	}
	return x.byName[name], ""
}

// GradeOf returns that of an annotation's key, with either prefix.
func GradeOf(key string) (_ Grade, isKnown bool) {
	prefix, name := splitKey(key)
	if e, _ := annotations().find(name); e != nil && (prefix == NginxPrefix || prefix == HigressPrefix) {
		return e.Grade, true
	}
	return 0, false
}
