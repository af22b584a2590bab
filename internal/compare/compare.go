// Package compare says what differs between two translations, for people to read, and
// what the change does to open connections. Start with [Results].
//
// It shows only what package render shows, so a change holds no private key, password's
// hash or token.
package compare

import (
	"errors"

	"github.com/xdskit/xdskit/internal/render"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

// Op is the sign of a change.
type Op string

const (
	Added   Op = "+"
	Removed Op = "-"
	Changed Op = "~"
)

// Change is a difference in a resource, in a named item of a list, or in a field.
type Change struct {
	Op Op
	// Path is relative to the enclosing change, such as "routes[NAME]" or "route.timeout".
	Path string
	// Detail is one line, such as "10s -> 30s". It may be empty.
	Detail string
	Within []Change
}

// Resource is the change of one xDS resource. Its path is its type and name.
type Resource struct {
	Change
	Impact Impact
}

// Results returns what differs between two results for a proxy, in the order in which a
// request meets each type. It is empty only if the proxy would be sent nothing.
func Results(proxy model.Proxy, before, after *translate.Result) ([]Resource, error) {
	delta := translate.Diff(before, after)
	if len(delta) == 0 {
		return nil, nil
	}
	shownBefore, errBefore := render.Result(before)
	shownAfter, errAfter := render.Result(after)
	if err := errors.Join(errBefore, errAfter); err != nil {
		return nil, err
	}
	var resources []Resource
	for _, t := range resourceTypes() {
		changes, differs := delta[t.url]
		if !differs {
			continue
		}
		from, errBefore := t.read(before, shownBefore, changes)
		to, errAfter := t.read(after, shownAfter, changes)
		if err := errors.Join(errBefore, errAfter); err != nil {
			return nil, err
		}
		for _, p := range pairUp(from, to, t.identities) {
			resource := Resource{Change: t.change(p)}
			if t.impact != nil && p.before != nil && proxy.Kind != model.GRPC { // the rules are Envoy's
				resource.Impact = t.impact(p.before, p.after)
			}
			resources = append(resources, resource)
		}
	}
	return resources, nil
}
