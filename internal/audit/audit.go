// Package audit gathers all that is wrong with a set: the problems of its proxies, the rules
// that can never match, and what becomes of its Ingresses' annotations.
package audit

import (
	"slices"

	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/internal/explain"
	"github.com/xdskit/xdskit/model"
)

// Findings are those of some proxies.
type Findings struct {
	Proxies  []model.Proxy
	Problems []model.Problem
	// Annotations is nil without an ingress proxy.
	Annotations *Annotations
}

// Run audits some proxies. With none, it finds the problems that belong to no proxy.
func Run(set model.Set, options model.Options, proxies []model.Proxy) (Findings, error) {
	translations, err := cache.New(options)
	if err != nil {
		return Findings{}, err
	}
	translations.Store(set)
	found, reach := Findings{Proxies: proxies}, explain.NewReach(explain.NewSources(set))
	if len(proxies) == 0 {
		found.Problems = translations.Problems()
	}
	for _, proxy := range proxies {
		result, err := translations.Get(proxy)
		if err != nil {
			return Findings{}, err
		}
		found.Problems = append(found.Problems, result.Problems()...)
		reach.Add(result, proxy.ClusterID)
	}
	found.Problems = append(found.Problems, reach.Problems()...)
	slices.SortFunc(found.Problems, model.Problem.Compare)
	found.Problems = slices.Compact(found.Problems)
	found.Annotations = countAnnotations(set, proxies, found.Problems)
	return found, nil
}
