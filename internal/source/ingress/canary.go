package ingress

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

func canaryFamily() Family {
	return Family{Title: "Canaries", Annotations: []Annotation{
		{
			Name:   "canary",
			Of:     Both,
			Guards: Paths,
			read:   func(s *settings, v *value) { s.canary.on = v.flag() },
			Effect: "Its paths take a part of the requests of another Ingress's, under that one's annotations but for balancing and affinity. " +
				"In the nginx dialect a path has one canary, and header, cookie and weight decide in turn. " +
				"In Higress's it may have several, each with one of the three and its own header edits. " +
				"One that is faulty gets no request, nor in the nginx dialect one that has no endpoints",
		},
		{
			Name:   "canary-by-header",
			Of:     Both,
			read:   func(s *settings, v *value) { s.canary.header = v.checked(check.Token) },
			Effect: "The header that decides by `always` or, in the nginx dialect, `never`",
		},
		{
			Name:   "canary-by-header-value",
			Of:     Both,
			Guards: Paths,
			read:   func(s *settings, v *value) { s.canary.value = v.checked(check.HeaderValue) },
			Effect: "Its value for the canary, in place of those two. In Higress's dialect it is a regular expression, and `always` still counts",
		},
		{
			Name:   "canary-by-header-pattern",
			Of:     Both,
			Guards: Paths,
			read:   func(s *settings, v *value) { s.canary.pattern = v.containing() },
			Effect: "A regular expression to find in it, where no value is given",
		},
		{
			Name:   "canary-by-cookie",
			Of:     Both,
			read:   func(s *settings, v *value) { s.canary.cookie = v.checked(check.Token) },
			Effect: "The cookie that decides by `always` or, in the nginx dialect, `never`",
		},
		{Name: "canary-weight", Of: Both, read: func(s *settings, v *value) { s.canary.weight = v.count() }, Effect: "The canary's share of the rest"},
		{
			Name:   "canary-weight-total",
			Of:     Both,
			read:   func(s *settings, v *value) { s.canary.total = v.count() },
			Effect: "What that is a share of; by default, and in the nginx dialect at least, 100",
		},
		{
			Name:  "affinity-canary-behavior",
			Grade: Partly,
			read:  func(s *settings, v *value) { s.canary.roams = v.oneOf("sticky", "legacy") == "legacy" },
			Effect: "With `sticky`, the default, the affinity cookie also keeps a client on its side of the weights, from its second request on. " +
				"With `persistent` affinity a second cookie does that, whose name ends in `-side`",
		},
	}}
}

type canary struct {
	on                             bool
	header, value, pattern, cookie string
	weight, total                  uint32
	// suspected says that it may have been meant as one. Its closed paths then yield to any other's.
	suspected bool
	// roams lets a client with an affinity cookie change sides.
	roams bool
	// choices are tried in order, before the weights.
	choices []choice
}

// A choice sends the requests that meet a condition to the canary, or keeps them from it.
type choice struct {
	route.ValueMatch
	inCookie, toCanary bool
}

func (r *reading) finishCanary() {
	s, c := r.settings, &r.settings.canary
	if !c.on && s.has("canary-by-header", "canary-by-cookie", "canary-weight") && !s.has("canary") && !c.suspected {
		r.lose(s.at("canary-by-header", "canary-by-cookie", "canary-weight"), model.InvalidValue, Nothing, `it counts only with canary: "true"; add that`)
	}
	c.total = cmp.Or(c.total, 100)
	if r.isNginx() {
		c.total, c.choices = max(c.total, 100), c.nginxChoices()
		return
	}
	always := choice{ValueMatch: route.ValueMatch{Name: c.header, Value: "always"}, toCanary: true}
	switch pattern := cmp.Or(c.value, c.pattern); {
	case c.header != "" && pattern != "":
		always.Type, always.Value = route.ValueRegex, "always|(?:"+pattern+")"
		_, err := check.Regex(pattern)
		r.refuse(s.at("canary-by-header-value", "canary-by-header-pattern"), Paths, invalid(cmp.Or(err, always.Type.Validate(always.Value))))
	case c.header == "" && c.cookie != "":
		always.Name, always.inCookie = c.cookie, true
	case c.header == "":
		return
	}
	c.choices, c.weight = []choice{always}, 0
}

func (c *canary) nginxChoices() []choice {
	either := func(name string, inCookie bool) []choice {
		return []choice{{route.ValueMatch{Name: name, Value: "always"}, inCookie, true}, {route.ValueMatch{Name: name, Value: "never"}, inCookie, false}}
	}
	var choices []choice
	switch {
	case c.header == "":
	case c.value != "":
		choices = []choice{{ValueMatch: route.ValueMatch{Name: c.header, Value: c.value}, toCanary: true}}
	case c.pattern != "":
		choices = []choice{{ValueMatch: route.ValueMatch{Name: c.header, Type: route.ValueRegex, Value: c.pattern}, toCanary: true}}
	default:
		choices = either(c.header, false)
	}
	if c.cookie != "" {
		choices = append(choices, either(c.cookie, true)...)
	}
	return choices
}

// addCanary takes the Ingress that has the path, or nil. A canary alone is never served.
func (t *settlement) addCanary(p ownedPath, main *object) {
	switch others := t.canaries[p.normal()]; {
	case p.closed || p.owner.settings.closed != Nothing: // that has been reported
	case main == nil:
		t.tell(p.owner, p.at(), model.NotAttached, model.Dropped, "no other Ingress has this path, with this type, on %s; add one, or make this no canary", t.name)
	case len(others) > 0 && t.isNginx():
		t.tell(p.owner, p.at(), model.Conflict, model.Dropped,
			"%s is the canary of this path on %s, and there can be only one; remove one", others[0].owner.Key, t.name)
	case len(others) == maxCanaries:
		t.tell(p.owner, p.at(), model.Conflict, model.Dropped, "this path on %s has %d canaries, and there can be no more; remove some", t.name, maxCanaries)
	default:
		if t.canaries == nil {
			t.canaries = map[pathKey][]ownedPath{}
		}
		t.canaries[p.normal()] = append(others, p)
		t.reportOverruled(p.owner, main)
	}
}

// reportOverruled tells a canary of its annotations that differ from those that count.
func (t *settlement) reportOverruled(o, main *object) {
	isOwn := func(name string) bool {
		return name == "destination" || slices.ContainsFunc([]string{"canary", "affinity", "session-cookie", "load-balance", "upstream-hash-by", "header-control"},
			func(part string) bool { return strings.Contains(name, part) })
	}
	for _, name := range slices.Sorted(maps.Keys(o.settings.written)) {
		if own := o.settings.written[name]; !isOwn(name) && own.text != main.settings.written[name].text {
			t.tell(o, own.at, model.Conflict, model.Ignored, "a canary has the annotations of its main Ingress, %s; set it there", main.Key)
		}
	}
}

// addWithCanaries adds a rule that forwards, after the routes that its canaries need.
func (r *rule) addWithCanaries(rank uint64) {
	if r.isTooLarge() {
		return
	}
	const scale = 1_000_000
	main, weighted, left := r.spec, r.spec, uint32(scale)
	weighted.Backends = nil
	for _, p := range r.host.canaries[r.path.normal()] {
		c, toCanary := &p.owner.settings.canary, r.canaryOf(p)
		for i, choice := range c.choices {
			spec := main
			if choice.toCanary {
				spec = toCanary
			}
			spec.Name = main.Name + hosts.CanaryMark(p.owner.Key) + strconv.Itoa(i)
			spec.Match = choice.narrow(spec.Match)
			r.add(r.place, rank, spec)
		}
		if share := uint32(min(uint64(c.weight)*scale/uint64(c.total), uint64(left))); share > 0 {
			left, weighted.Backends = left-share, append(weighted.Backends, sharing(toCanary.Backends, share)...)
			r.shareAffinity(&weighted, &toCanary, p)
		}
	}
	if len(weighted.Backends) > 0 {
		weighted.Backends = append(weighted.Backends, sharing(main.Backends, left)...)
		main = weighted
	}
	r.add(r.place, rank, main)
}

// sharing returns backends whose weights add up to a share.
func sharing(backends []route.Backend, share uint32) []route.Backend {
	var total uint64
	for _, b := range backends {
		total += uint64(max(b.Weight, 1))
	}
	backends = slices.Clone(backends)
	for i, b := range backends {
		backends[i].Weight = uint32(uint64(max(b.Weight, 1)) * uint64(share) / total)
	}
	return backends
}

func (c choice) narrow(match route.Match) route.Match {
	if c.inCookie {
		match.Cookies = []route.ValueMatch{c.ValueMatch}
	} else {
		match.Headers = append(slices.Clip(match.Headers), c.ValueMatch)
	}
	return match
}

// canaryOf returns the rule as it is for a canary's backend alone.
func (r *rule) canaryOf(p ownedPath) route.Spec {
	spec := r.spec
	var main cluster.Name
	if r.isNginx() { // in Higress's dialect it would carry requests past the plugins of the main backend's service
		main = r.targetsOf(ownedPath{r.object, r.path})[0].name // a refusal has been reported
	}
	if own := r.balancingOf(p.owner); own != &r.settings.balancing {
		spec.Hash, spec.Filters.Configs = nil, slices.Clone(spec.Filters.Configs)
		r.applyAffinity(&spec, own)
	}
	spec.Backends = r.backendsOf(p, cmp.Or(main, r.fallback()))
	return spec
}

// balancingOf returns a canary's own, or else the main rule's.
func (r *rule) balancingOf(o *object) *balancing {
	if o.settings.balancing.own {
		return &o.settings.balancing
	}
	return &r.settings.balancing
}

// shareAffinity has a weighted rule hash what a canary needs too, and keep a client with a cookie on its side.
func (r *rule) shareAffinity(weighted, toCanary *route.Spec, p ownedPath) {
	if len(weighted.Hash) == 0 {
		weighted.Hash = toCanary.Hash
	}
	main := &r.settings.balancing
	if r.settings.canary.roams || p.owner.settings.canary.roams || !r.isNginx() || !main.byCookie || !r.balancingOf(p.owner).byCookie {
		return
	}
	weighted.HashBackends = true
	if main.persistent { // its cookie changes with the endpoint, so cannot pick the side
		side := r.cookieOf(main)
		side.Name += "-side"
		weighted.Hash = []route.HashKey{{Cookie: &side}}
	}
}
