package compare

import "slices"

// An identity says which items of two lists are the same one: those for which it gives
// the same text, unless that is empty.
type identity func(*value) string

func contentWithout(keys ...string) identity {
	return func(item *value) string { return item.without(keys...).digest() }
}

// anyUnlabelled pairs, in order, the objects that have nothing else to go by.
func anyUnlabelled(item *value) string {
	if item.shape == object && item.label() == "" {
		return "unlabelled"
	}
	return ""
}

// pair is an item on both sides, or on one.
type pair struct {
	before, after *value
	// from and to are its places, on the sides that have it.
	from, to int
}

func (p pair) latest() *value {
	if p.after == nil {
		return p.before
	}
	return p.after
}

// oneSided returns the item if it only comes or only goes.
func (p pair) oneSided() (Op, *value) {
	switch {
	case p.before == nil:
		return Added, p.after
	case p.after == nil:
		return Removed, p.before
	}
	return Changed, nil
}

// pairUp tries each identity in turn on the items that are still single. It returns the
// removed items, and then the others in their new order.
func pairUp(before, after []*value, identities []identity) []pair {
	removed, kept := make([]pair, len(before)), make([]pair, len(after))
	for i, item := range before {
		removed[i] = pair{before: item, from: i}
	}
	for i, item := range after {
		kept[i] = pair{after: item, to: i}
	}
	for _, identify := range identities {
		waiting := map[string][]int{}
		for _, p := range removed {
			if id := identify(p.before); id != "" {
				waiting[id] = append(waiting[id], p.from)
			}
		}
		taken := map[int]bool{}
		for i, p := range kept {
			if p.before != nil {
				continue
			}
			if id := identify(p.after); len(waiting[id]) > 0 {
				from := waiting[id][0]
				kept[i].before, kept[i].from, taken[from], waiting[id] = before[from], from, true, waiting[id][1:]
			}
		}
		removed = slices.DeleteFunc(removed, func(p pair) bool { return taken[p.from] })
	}
	return append(removed, kept...)
}
