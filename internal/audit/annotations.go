package audit

import (
	"slices"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/utils/ptr"

	"github.com/xdskit/xdskit/internal/source/ingress"
	"github.com/xdskit/xdskit/model"
)

const annotationsField = "metadata.annotations."

// Annotations count, by key, the uses of those that shape traffic.
type Annotations struct {
	Ingresses int `json:"ingresses"`
	// Carried behave as they did. Approximated ones differ, always or in this use.
	Carried      map[string]int `json:"carried"`
	Approximated map[string]int `json:"approximated"`
	// Refused ones do nothing, or close what they guard.
	Refused map[string]int `json:"refused"`
}

func countAnnotations(set model.Set, proxies []model.Proxy, problems []model.Problem) *Annotations {
	var classes []string
	for _, proxy := range proxies {
		if proxy.Kind == model.Ingress {
			classes = append(classes, proxy.Name)
		}
	}
	if len(classes) == 0 {
		return nil
	}
	effects := effectsOnAnnotations(problems)
	counts := &Annotations{Carried: map[string]int{}, Approximated: map[string]int{}, Refused: map[string]int{}}
	for key, located := range set.All() {
		written, isIngress := located.Object.(*networkingv1.Ingress)
		if !isIngress || !mayBeOf(classes, written) {
			continue
		}
		counts.Ingresses++
		for name, effect := range effects[key] { // these include the ones that could not be read
			if effect == model.Approximated {
				counts.Approximated[name]++
			} else {
				counts.Refused[name]++
			}
		}
		for name, value := range written.Annotations {
			switch grade, isKnown := ingress.GradeOf(name); {
			case !isKnown || effects[key][name] != "" || strings.TrimSpace(value) == "":
			case grade == ingress.Partly:
				counts.Approximated[name]++
			default: // one that is not carried out has a problem, unless it is switched off
				counts.Carried[name]++
			}
		}
	}
	return counts
}

// effectsOnAnnotations returns, by object and key, the effect of each that has a problem. Any other wins over Approximated.
func effectsOnAnnotations(problems []model.Problem) map[model.Key]map[string]model.Effect {
	effects := map[model.Key]map[string]model.Effect{}
	for _, problem := range problems {
		name, isAnnotation := strings.CutPrefix(problem.Field, annotationsField)
		if !isAnnotation || name == classAnnotation {
			continue
		}
		if effects[problem.Object] == nil {
			effects[problem.Object] = map[string]model.Effect{}
		}
		if known := effects[problem.Object][name]; known == "" || known == model.Approximated {
			effects[problem.Object][name] = problem.Effect
		}
	}
	return effects
}

const classAnnotation = "kubernetes.io/ingress.class"

func mayBeOf(classes []string, written *networkingv1.Ingress) bool {
	field, annotation := ptr.Deref(written.Spec.IngressClassName, ""), written.Annotations[classAnnotation]
	return field+annotation == "" || field != "" && slices.Contains(classes, field) || annotation != "" && slices.Contains(classes, annotation)
}
