package model

import (
	"slices"

	"github.com/xdskit/xdskit/internal/check"
)

// Located is an object with the place that it came from.
type Located struct {
	Object
	// Origin is what problems cite. It may be nil.
	Origin *Origin
	// ClusterID names the Kubernetes cluster or the registry that has the object, where a
	// set holds those of several. It is part of the object's key.
	ClusterID string
}

// Origin is where an object was written.
type Origin struct {
	File string
	// Line is that of the object's start.
	Line int
	// FieldLine, if set, returns the line of a field such as "spec.rules[0].matches",
	// or of its nearest parent that is written. It must be safe for concurrent use.
	FieldLine func(field string) int
	// Unread lists what was written but is not in the object. Each becomes a problem,
	// and a rule or listener that lost a field is not served as if it were whole.
	Unread []UnreadField
}

// UnreadField is a field that is unknown, repeated or of the wrong type.
type UnreadField struct {
	// Field is a path such as "spec.rules[0].filtres".
	Field   string
	Message string
}

func (o *Origin) unread() []UnreadField {
	if o == nil {
		return nil
	}
	return o.Unread
}

func (o *Origin) withUnread(faults check.Faults) *Origin {
	if len(faults) == 0 {
		return o
	}
	var extended Origin
	if o != nil {
		extended = *o
	}
	extended.Unread = slices.Clone(extended.Unread)
	for _, fault := range faults {
		extended.Unread = append(extended.Unread, UnreadField(fault))
	}
	return &extended
}
