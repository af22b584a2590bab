package compare

import (
	"slices"
	"strconv"
)

// isSet reports whether the order of the list in a field means nothing to Envoy.
func isSet(key string) bool {
	return slices.Contains([]string{
		"filter_chains", "server_names", "prefix_ranges", "virtual_hosts", "domains", "headers", "query_parameters",
		"clusters", "endpoints", "lb_endpoints", "names", "addresses",
	}, key)
}

func listDifferences(path, key string, before, after []*value) []Change {
	identities, competes := []identity{(*value).digest, (*value).label, anyUnlabelled}, func(_, _ *value) bool { return true }
	switch key {
	case "routes":
		identities, competes = routeIdentities(), mayShareRequests
	case "filter_chains":
		identities = append(identities, contentWithout("name", "filters")) // by its match
	}
	pairs := pairUp(before, after, identities)
	var changes []Change
	for _, p := range pairs {
		changes = append(changes, itemDifferences(path, p)...)
	}
	if !isSet(key) {
		changes = append(changes, moves(path, pairs, competes)...)
	}
	return changes
}

func itemDifferences(list string, p pair) []Change {
	if op, only := p.oneSided(); only != nil {
		return wholeItem(op, list, only)
	}
	if p.before.digest() == p.after.digest() {
		return nil
	}
	if p.after.label() == "" {
		return differences(list+"["+strconv.Itoa(p.to)+"]", p.before, p.after)
	}
	change := changeWithin(itemPath(list, p.after), p, ownerOf(p.before) != ownerOf(p.after))
	if change.Detail == "" && len(change.Within) == 0 {
		return nil
	}
	return []Change{change}
}

func itemPath(list string, item *value) string {
	if label := item.label(); label != "" {
		return list + "[" + printable(label) + "]"
	}
	return list + "[]"
}

// wholeItem describes an item that comes or goes.
func wholeItem(op Op, list string, item *value) []Change {
	change := Change{Op: op, Path: itemPath(list, item)}
	switch item.key {
	case "filter_chains", "filters", "http_filters", "listener_filters", "lb_endpoints": // the name says enough
	case "virtual_hosts", "endpoints":
		change.Within = namedItems(op, item)
		if item.label() == "" {
			return change.Within
		}
	case "routes":
		for _, field := range item.without("name").children {
			change.Within = append(change.Within, Change{Op: op, Path: field.key, Detail: field.abridged()})
		}
	default:
		if item.label() != "" {
			item = item.without("name")
		}
		change.Detail = item.abridged()
	}
	return []Change{change}
}

// namedItems describes the hosts, routes or endpoints of an object that comes or goes.
func namedItems(op Op, owner *value) []Change {
	var changes []Change
	for _, key := range []string{"virtual_hosts", "routes", "endpoints", "lb_endpoints"} {
		for _, item := range owner.get(key).elements() {
			changes = append(changes, wholeItem(op, key, item)...)
		}
	}
	return changes
}
