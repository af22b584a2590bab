package model

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/xdskit/xdskit/internal/check"
)

// Labels are written "KEY=VALUE,KEY=VALUE". As text they keep a [Proxy] comparable.
type Labels string

// LabelsOf returns Kubernetes labels as text, in the order of their keys.
func LabelsOf(labels map[string]string) Labels {
	pairs := make([]string, 0, len(labels))
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		pairs = append(pairs, key+"="+labels[key])
	}
	return Labels(strings.Join(pairs, ","))
}

// Map returns the labels by key.
func (l Labels) Map() map[string]string {
	if l == "" {
		return nil
	}
	labels := map[string]string{}
	for pair := range strings.SplitSeq(string(l), ",") {
		key, value, _ := strings.Cut(pair, "=")
		labels[key] = value
	}
	return labels
}

func (l Labels) validate() error {
	if l == "" {
		return nil
	}
	for pair := range strings.SplitSeq(string(l), ",") {
		if key, _, ok := strings.Cut(pair, "="); !ok || key == "" || check.Name(pair) != nil || strings.Contains(pair, " ") {
			return fmt.Errorf("%.80q is not KEY=VALUE", pair)
		}
	}
	return nil
}
