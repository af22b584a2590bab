package knative

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"

	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// hashHeader asks in a probe for the hash, which the backend then sends back.
const hashHeader = "K-Network-Hash"

// hashOf returns what Knative's prober expects: that of the spec's JSON with its defaults, and the object's name.
func hashOf(key model.Key, written *api.KnativeSpec) string {
	spec := *written
	spec.Rules = slices.Clone(spec.Rules)
	for i := range spec.Rules {
		r := &spec.Rules[i]
		r.Visibility = cmp.Or(r.Visibility, externalIP)
		if r.HTTP == nil {
			continue
		}
		r.HTTP = &api.KnativeHTTP{Paths: slices.Clone(r.HTTP.Paths)}
		for j := range r.HTTP.Paths {
			r.HTTP.Paths[j].Splits = withDefaults(r.HTTP.Paths[j].Splits)
		}
	}
	encoded, _ := json.Marshal(spec) // it is only plain values
	sum := sha256.Sum256(append(encoded, key.Namespace+key.Name...))
	return hex.EncodeToString(sum[:])
}

// probeOf returns the copy of a rule for probes, which goes before all that are not.
func probeOf(r rule, hash string) rule {
	r.Name, r.rank, r.staysPlain = r.Name+"/probe", r.rank-hosts.KnativeRank+hosts.ProbeRank, true
	r.Match.Headers = append(slices.Clip(r.Match.Headers), route.ValueMatch{Name: hashHeader, Value: "override"})
	r.Filters = r.Filters.Then(route.Filters{RequestHeaders: &route.HeaderEdits{Set: []route.Header{{Name: hashHeader, Value: hash}}}})
	return r
}
