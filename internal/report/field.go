package report

import "github.com/xdskit/xdskit/internal/check"

// Field is a path into an object. It becomes text only when there is a problem to
// report, so walking a sound object allocates nothing. Nil is the whole object.
type Field struct {
	parent *Field
	name   string
	// position is an index plus one, or zero outside a list.
	position int
}

// At returns a top-level field, whose name may have dots.
func At(name string) *Field { return &Field{name: name} }

// Child returns a field of f.
func (f *Field) Child(name string) *Field { return &Field{parent: f, name: name} }

// Item returns the item at index i of the list f.
func (f *Field) Item(i int) *Field { return &Field{parent: f.parent, name: f.name, position: i + 1} }

// String returns the path, such as "spec.rules[0].matches".
func (f *Field) String() string { return string(f.appendTo(nil)) }

func (f *Field) appendTo(path []byte) []byte {
	if f == nil {
		return path
	}
	if path = f.parent.appendTo(path); len(path) > 0 {
		path = append(path, '.')
	}
	path = append(path, f.name...)
	if f.position > 0 {
		path = append(path, check.Item("", f.position-1)...)
	}
	return path
}
