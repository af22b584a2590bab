package audit

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/xdskit/xdskit/internal/render"
	"github.com/xdskit/xdskit/model"
)

// Document is findings as JSON.
type Document struct {
	Proxies     []model.Proxy `json:"proxies"`
	Problems    []problem     `json:"problems"`
	Annotations *Annotations  `json:"annotations,omitempty"`
}

type problem struct {
	File    string       `json:"file,omitempty"`
	Line    int          `json:"line,omitempty"`
	Object  string       `json:"object,omitempty"`
	Group   string       `json:"group,omitempty"`
	Field   string       `json:"field,omitempty"`
	Reason  model.Reason `json:"reason"`
	Effect  model.Effect `json:"effect"`
	Message string       `json:"message"`
}

// Document returns one whose lists are never null.
func (f Findings) Document() Document {
	d := Document{Proxies: append([]model.Proxy{}, f.Proxies...), Problems: []problem{}, Annotations: f.Annotations}
	for _, p := range f.Problems {
		shown := problem{File: p.File, Line: p.Line, Group: p.Object.Group, Field: p.Field, Reason: p.Reason, Effect: p.Effect, Message: p.Message}
		if p.Object != (model.Key{}) {
			shown.Object = p.Object.String()
		}
		d.Problems = append(d.Problems, shown)
	}
	return d
}

// Text returns the problems and then the counts, for people.
func (f Findings) Text(palette render.Palette) string {
	var text strings.Builder
	for _, problem := range f.Problems {
		text.WriteString(problem.String() + "\n")
	}
	verdict := palette.Green("No problems")
	if len(f.Problems) > 0 {
		verdict = palette.Red(render.Counted(len(f.Problems), "problem", "problems"))
	}
	fmt.Fprintf(&text, "%s in %s\n", verdict, render.Counted(len(f.Proxies), "proxy", "proxies"))
	if a := f.Annotations; a != nil && a.Ingresses > 0 {
		for _, group := range []struct {
			label string
			uses  map[string]int
		}{{palette.Yellow("approximated"), a.Approximated}, {palette.Red("refused     "), a.Refused}} {
			for _, key := range slices.Sorted(maps.Keys(group.uses)) {
				fmt.Fprintf(&text, "%s %4d  %s\n", group.label, group.uses[key], strings.Trim(strconv.Quote(key), `"`))
			}
		}
		fmt.Fprintf(&text, "Annotations of %s: %d carried, %d approximated, %d refused\n",
			render.Counted(a.Ingresses, "Ingress", "Ingresses"), sum(a.Carried), sum(a.Approximated), sum(a.Refused))
	}
	return text.String()
}

func sum(uses map[string]int) (total int) {
	for _, n := range uses {
		total += n
	}
	return total
}
