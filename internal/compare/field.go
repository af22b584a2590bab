package compare

import (
	"slices"
	"strings"
)

const redactedChange = "changed (redacted)"

// differences returns the changes in and below the value at a path.
func differences(path string, before, after *value) []Change {
	if before.digest() == after.digest() {
		return nil
	}
	p := pair{before: before, after: after}
	op, only := p.oneSided()
	switch {
	case only != nil && (only.shape != list || len(only.children) == 0):
		return []Change{{Op: op, Path: path, Detail: only.abridged()}}
	case only == nil && before.shape != after.shape:
		return []Change{replacement(path, before, after)}
	case p.latest().shape == list: // an empty list is not rendered
		return listDifferences(path, p.latest().key, before.elements(), after.elements())
	case after.shape == object:
		return fieldDifferences(path, before, after)
	}
	return scalarDifferences(path, before, after)
}

func fieldDifferences(path string, before, after *value) []Change {
	var changes []Change
	if before.hidden != after.hidden {
		changes = append(changes, Change{Op: Changed, Path: path, Detail: redactedChange})
	}
	byKey := func(field *value) string { return "." + field.key }
	for _, p := range pairUp(before.children, after.children, []identity{byKey}) {
		changes = append(changes, differences(fieldPath(path, p.latest().key), p.before, p.after)...)
	}
	return changes
}

func fieldPath(path, key string) string {
	if path == "" {
		return printable(key)
	}
	return path + "." + printable(key)
}

// scalarDifferences looks into the long texts: a plugin's JSON, and a script.
func scalarDifferences(path string, before, after *value) []Change {
	if from, to := before.embeddedObject(), after.embeddedObject(); from != nil && to != nil {
		if changes := differences(path, from, to); len(changes) > 0 {
			return changes
		}
	}
	if before.scalar == after.scalar {
		return []Change{{Op: Changed, Path: path, Detail: redactedChange}}
	}
	if strings.Contains(before.scalar, "\n") && strings.Contains(after.scalar, "\n") {
		return []Change{{Op: Changed, Path: path, Within: lineDifferences(before.scalar, after.scalar)}}
	}
	return []Change{replacement(path, before, after)}
}

// lineDifferences returns what lies between the lines that two texts start and end with.
func lineDifferences(before, after string) []Change {
	from, to := strings.Split(before, "\n"), strings.Split(after, "\n")
	for len(from) > 0 && len(to) > 0 && from[0] == to[0] {
		from, to = from[1:], to[1:]
	}
	for len(from) > 0 && len(to) > 0 && from[len(from)-1] == to[len(to)-1] {
		from, to = from[:len(from)-1], to[:len(to)-1]
	}
	var changes []Change
	for i, line := range slices.Concat(from, to) {
		change := Change{Op: Added, Detail: printable(line)}
		if i < len(from) {
			change.Op = Removed
		}
		changes = append(changes, change)
	}
	return changes
}

func replacement(path string, before, after *value) Change {
	return Change{Op: Changed, Path: path, Detail: before.inline() + " -> " + after.inline()}
}

// changeWithin compares two objects but for their names, of which it tells if asked to.
func changeWithin(path string, p pair, renamed bool) Change {
	change := Change{Op: Changed, Path: path, Within: differences("", p.before.without("name", "cluster_name"), p.after.without("name", "cluster_name"))}
	if renamed {
		change.Detail = "renamed from " + printable(p.before.label())
	}
	return change
}
