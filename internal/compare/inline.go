package compare

import (
	"strconv"
	"strings"
)

// abridgedLength bounds, in characters, a value that comes or goes as a whole.
const abridgedLength = 240

// inline returns a value on one line, much as YAML's flow style has it.
func (v *value) inline() string {
	var parts []string
	for _, child := range v.children {
		if v.shape == list {
			parts = append(parts, child.inline())
		} else if child.key != "@type" { // the filter's name says as much
			parts = append(parts, printable(child.key)+": "+child.inline())
		}
	}
	switch {
	case v.shape == object:
		return "{" + strings.Join(parts, ", ") + "}"
	case v.shape == list:
		return "[" + strings.Join(parts, ", ") + "]"
	case v.shape == text && isAmbiguous(v.scalar):
		return strconv.Quote(v.scalar)
	}
	return printable(v.scalar)
}

// isAmbiguous reports whether a text without quotes could be taken for something else.
func isAmbiguous(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil || text == "" || text == "true" || text == "false" || text != strings.TrimSpace(text) || strings.ContainsAny(text, ",{}")
}

func (v *value) abridged() string {
	whole := []rune(v.inline())
	if len(whole) <= abridgedLength {
		return string(whole)
	}
	return string(whole[:abridgedLength]) + "..."
}

func (v *value) briefName() string {
	if label := v.label(); label != "" {
		return printable(label)
	}
	return v.abridged()
}

// printable keeps line breaks and a terminal's escapes in a manifest out of the output.
func printable(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(text)
	}
	return text
}
