package compare

import (
	"cmp"
	"slices"
)

// moves names the fewest items whose moving explains a list's new order, each with an
// item that it has passed. Passing one with which it does not compete is no change.
func moves(list string, pairs []pair, competes func(a, b *value) bool) []Change {
	kept := slices.DeleteFunc(slices.Clone(pairs), func(p pair) bool { return p.before == nil || p.after == nil })
	inPlace := longestRunInOrder(kept)
	var changes []Change
	for i, p := range kept {
		if inPlace[i] {
			continue
		}
		passed := slices.IndexFunc(kept, func(other pair) bool {
			return (other.from < p.from) != (other.to < p.to) && competes(p.after, other.after)
		})
		if passed < 0 {
			continue
		}
		where := "after "
		if i < passed {
			where = "before "
		}
		change := Change{Op: Changed, Path: itemPath(list, p.after), Detail: "moved " + where + kept[passed].after.briefName()}
		if p.after.label() == "" {
			change.Detail = p.after.briefName() + " " + change.Detail
		}
		changes = append(changes, change)
	}
	return changes
}

// longestRunInOrder marks a longest subsequence of the pairs whose old places rise.
func longestRunInOrder(pairs []pair) []bool {
	// ends[n] is the pair with the lowest old place that ends a run of n+1.
	var ends []int
	previous := make([]int, len(pairs))
	last := -1
	for i, p := range pairs {
		n, _ := slices.BinarySearchFunc(ends, p.from, func(end, from int) int { return cmp.Compare(pairs[end].from, from) })
		if previous[i] = -1; n > 0 {
			previous[i] = ends[n-1]
		}
		if n == len(ends) {
			ends, last = append(ends, i), i
		}
		ends[n] = i
	}
	inRun := make([]bool, len(pairs))
	for i := last; i >= 0; i = previous[i] {
		inRun[i] = true
	}
	return inRun
}
