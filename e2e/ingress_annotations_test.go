//go:build e2e

package e2e

import (
	"maps"
	"slices"
	"strings"
	"testing"

	networkingv1 "k8s.io/api/networking/v1"

	"github.com/xdskit/xdskit/internal/source/ingress"
)

// An annotationTest shows, by requests through Envoy, the effect of each annotation that it covers.
type annotationTest struct {
	name   string
	covers []string
	run    func(t *testing.T, serve serveIngress)
}

type serveIngress func(ingressScenario) ingressProxy

func annotationTests() []annotationTest {
	return slices.Concat(routingAnnotationTests(), guardAnnotationTests())
}

func TestIngressAnnotations(t *testing.T) {
	t.Parallel()
	for _, test := range annotationTests() {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			var served []string
			test.run(t, func(s ingressScenario) ingressProxy {
				p := s.serve(t)
				for _, located := range p.set.All() {
					if written, ok := located.Object.(*networkingv1.Ingress); ok {
						served = slices.AppendSeq(served, maps.Keys(written.Annotations))
					}
				}
				return p
			})
			for _, name := range test.covers {
				isIt := func(key string) bool {
					return strings.HasSuffix(key, "/"+name) || strings.HasSuffix(name, "-") && strings.Contains(key, "/"+name)
				}
				if !slices.ContainsFunc(served, isIt) {
					t.Errorf("it claims to cover %s, and served no Ingress with that", name)
				}
			}
		})
	}
}

// The count in docs/annotations.md is that of the table, so this makes it that of the tests too.
func TestEachCarriedAnnotationIsTested(t *testing.T) {
	covered := map[string]bool{}
	for _, test := range annotationTests() {
		for _, name := range test.covers {
			covered[name] = true
		}
	}
	for _, family := range ingress.Families() {
		for _, a := range family.Annotations {
			if a.Grade.IsCarried() && !covered[a.Name] {
				t.Errorf("no test covers %s", a.Name)
			}
		}
	}
}
