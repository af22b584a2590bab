package translate

import (
	"cmp"
	"slices"
)

// Delta is the difference between two results, by type URL. A type with no
// difference has no entry.
type Delta map[string]Changes

// Changes is the difference within one type. Both lists are sorted by name.
type Changes struct {
	// Changed are the resources that are new, or whose content differs.
	Changed []*Resource
	Removed []string
}

// Diff returns what turns one result into another. For two results of one cache it
// takes time in proportion to the difference.
//
// A server must also resend the load assignment of a changed cluster, even if that
// is not in the delta: Envoy keeps the cluster warming until it arrives.
func Diff(from, to *Result) Delta {
	delta := Delta{}
	for typeURL := range to.output().ChangedTypes(from.output()) {
		if changes := diffType(from, to, typeURL); len(changes.Changed)+len(changes.Removed) > 0 {
			delta[typeURL] = changes
		}
	}
	return delta
}

func diffType(from, to *Result, typeURL string) Changes {
	var changes Changes
	for name, stored := range to.output().Table(typeURL).Changes(from.output().Table(typeURL)) {
		if stored == nil {
			changes.Removed = append(changes.Removed, name)
		} else {
			changes.Changed = append(changes.Changed, (*Resource)(stored))
		}
	}
	changes.sort()
	return changes
}

func (c Changes) sort() {
	slices.SortFunc(c.Changed, func(a, b *Resource) int { return cmp.Compare(a.Name(), b.Name()) })
	slices.Sort(c.Removed)
}
