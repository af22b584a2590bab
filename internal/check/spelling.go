package check

import "strings"

// UnknownField returns the message for a field that is none of some sorted names. It
// suggests the nearest, or else lists them all.
func UnknownField(written string, names []string) string {
	if nearest := Nearest(written, names...); nearest != "" {
		return "is not a known field" + DidYouMean(nearest)
	}
	return "is not a known field; those here are " + strings.Join(names, ", ")
}

// DidYouMean returns the end of a message that suggests a name, or nothing without one.
func DidYouMean(name string) string {
	if name == "" {
		return ""
	}
	return "; did you mean " + name + "?"
}

// Nearest returns the name of which written is most likely a slip, if any.
func Nearest(written string, names ...string) string {
	nearest, limit := "", min(len(written)/3+1, 3)
	for _, name := range names {
		if max(len(name)-len(written), len(written)-len(name)) > limit {
			continue
		}
		if distance := editDistance(strings.ToLower(written), strings.ToLower(name)); distance <= limit {
			nearest, limit = name, distance-1
		}
	}
	return nearest
}

// editDistance counts the bytes to add, remove or replace to turn a into b.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
