package compare

import (
	"cmp"
	"slices"
	"strings"
)

// ownerOf returns a route's name without its rule's number, which changes when another
// rule is inserted. Any other name is returned whole.
func ownerOf(item *value) string {
	owner, _, _ := strings.Cut(item.label(), "/rule/")
	return owner
}

// routeIdentities know a route by what it does before they know it by its number.
func routeIdentities() []identity {
	match := func(route *value) string { return route.get("match").digest() }
	ofOwner := func(identify identity) identity {
		return func(route *value) string { return ownerOf(route) + identify(route) }
	}
	return []identity{ofOwner(contentWithout("name")), ofOwner(match), match, ofOwner(contentWithout("name", "match")), (*value).label}
}

// mayShareRequests is false only if no request can match both routes, so that their
// order cannot matter.
func mayShareRequests(a, b *value) bool {
	first, second := a.get("match"), b.get("match")
	return (mayMatchStartOf(first, second) || mayMatchStartOf(second, first)) && !needOtherHeaders(first, second)
}

// mayMatchStartOf reports whether a match may take the shortest path that another takes.
func mayMatchStartOf(match, other *value) bool {
	own, path := literalPath(match), literalPath(other)
	if match.scalarAt("case_sensitive") == "false" || other.scalarAt("case_sensitive") == "false" {
		own, path = strings.ToLower(own), strings.ToLower(path)
	}
	switch {
	case match.get("path") != nil:
		return path == own
	case match.get("path_separated_prefix") != nil:
		return strings.HasPrefix(path+"/", own+"/")
	}
	return strings.HasPrefix(path, own)
}

// literalPath is empty for a regular expression, which so counts as matching everything.
func literalPath(match *value) string {
	return cmp.Or(match.scalarAt("path"), match.scalarAt("path_separated_prefix"), match.scalarAt("prefix"))
}

// needOtherHeaders reports whether two matches ask for different values of one header.
func needOtherHeaders(a, b *value) bool {
	exact := func(header *value) string {
		if header.get("invert_match") != nil || header.get("string_match", "ignore_case") != nil {
			return ""
		}
		return header.scalarAt("string_match", "exact")
	}
	return slices.ContainsFunc(a.get("headers").elements(), func(first *value) bool {
		return slices.ContainsFunc(b.get("headers").elements(), func(second *value) bool {
			return first.label() == second.label() && exact(first) != "" && exact(second) != "" && exact(first) != exact(second)
		})
	})
}
