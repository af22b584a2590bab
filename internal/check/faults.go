// Package check decides which values Envoy accepts and serves as written. Users'
// text enters a proto only after one of these checks.
package check

import (
	"errors"
	"slices"
	"strconv"
	"strings"
)

// Fault is one thing that is wrong with a value.
type Fault struct {
	// Field is a path such as "headers[0].name". It is empty for the value itself.
	Field   string
	Message string
}

// Faults is an error that lists all that is wrong with a value.
type Faults []Fault

// FaultsOf returns the faults in err. Any other error is one fault with no field.
func FaultsOf(err error) Faults {
	if err == nil {
		return nil
	}
	if faults, ok := errors.AsType[Faults](err); ok {
		return faults
	}
	return Faults{{Message: err.Error()}}
}

// Add records the faults of err, if any, under field.
func (f *Faults) Add(field string, err error) {
	for _, fault := range FaultsOf(err) {
		*f = append(*f, Fault{Field: Path(field, fault.Field), Message: fault.Message})
	}
}

// AddItem is Add for the item at index i of a list.
func (f *Faults) AddItem(list string, i int, err error) {
	if err != nil {
		f.Add(Item(list, i), err)
	}
}

// Require records message under field unless ok.
func (f *Faults) Require(ok bool, field, message string) {
	if !ok {
		*f = append(*f, Fault{Field: field, Message: message})
	}
}

// Err returns the faults as an error, or nil if there are none.
func (f Faults) Err() error {
	if len(f) == 0 {
		return nil
	}
	return f
}

func (f Faults) Error() string {
	lines := make([]string, len(f))
	for i, fault := range f {
		lines[i] = fault.Message
		if fault.Field != "" {
			lines[i] = fault.Field + ": " + fault.Message
		}
	}
	return strings.Join(lines, "; ")
}

// Path joins two field paths, either of which may be empty.
func Path(parent, child string) string {
	if parent == "" || child == "" || child[0] == '[' {
		return parent + child
	}
	return parent + "." + child
}

// Item returns the path of a list's item.
func Item(list string, i int) string { return list + "[" + strconv.Itoa(i) + "]" }

// Renamed returns faults under the names that another API has for their first fields.
// The names come in pairs, ours and then theirs.
func Renamed(err error, names ...string) error {
	faults := slices.Clone(FaultsOf(err))
	for i, fault := range faults {
		end := strings.IndexAny(fault.Field+".", ".[")
		for pair := range slices.Chunk(names, 2) {
			if pair[0] == fault.Field[:end] {
				faults[i].Field = pair[1] + fault.Field[end:]
			}
		}
	}
	return faults.Err()
}

// Unnamed returns faults without their fields, for a value that was checked in another form than it was written.
func Unnamed(err error) error {
	faults := slices.Clone(FaultsOf(err))
	for i := range faults {
		faults[i].Field = ""
	}
	return faults.Err()
}
