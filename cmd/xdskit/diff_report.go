package main

import (
	"slices"
	"strings"

	"github.com/xdskit/xdskit/internal/compare"
	"github.com/xdskit/xdskit/internal/render"
	"github.com/xdskit/xdskit/model"
)

// diffReport is what diff prints.
type diffReport struct {
	palette        render.Palette
	sections       []diffSection
	gone, appeared []model.Problem
	// These count resources, once for each proxy that has them.
	drainedListeners, replacedClusters int
}

// A diffSection is shared by the proxies that change alike, as a mesh's often do.
type diffSection struct {
	proxies []string
	body    string
}

func (r *diffReport) add(proxy model.Proxy, resources []compare.Resource) {
	if len(resources) == 0 {
		return
	}
	var body strings.Builder
	for _, resource := range resources {
		r.writeChange(&body, resource.Change, "  ")
		switch impact := resource.Impact; impact.Scope {
		case compare.SomeChains, compare.WholeListener:
			r.drainedListeners++
		case compare.Upstream:
			r.replacedClusters++
		}
		if summary := resource.Impact.Summary; summary != "" {
			body.WriteString("    " + r.palette.Bold("! "+summary) + "\n")
		}
	}
	i := slices.IndexFunc(r.sections, func(section diffSection) bool { return section.body == body.String() })
	if i < 0 {
		i, r.sections = len(r.sections), append(r.sections, diffSection{body: body.String()})
	}
	r.sections[i].proxies = append(r.sections[i].proxies, proxy.String())
}

func (r *diffReport) writeChange(out *strings.Builder, change compare.Change, indent string) {
	line := change.Path
	if line != "" && change.Detail != "" {
		line += ": "
	}
	paint := r.palette.Yellow
	switch change.Op {
	case compare.Added:
		paint = r.palette.Green
	case compare.Removed:
		paint = r.palette.Red
	}
	out.WriteString(indent + paint(string(change.Op)+" "+line+change.Detail) + "\n")
	for _, inner := range change.Within {
		r.writeChange(out, inner, indent+"  ")
	}
}

func (r *diffReport) isEmpty() bool { return len(r.sections)+len(r.gone)+len(r.appeared) == 0 }

func (r *diffReport) String() string {
	if r.isEmpty() {
		return "No difference.\n"
	}
	var out strings.Builder
	for _, section := range r.sections {
		out.WriteString(r.palette.Bold(strings.Join(section.proxies, ", ")) + "\n" + section.body + "\n")
	}
	if len(r.gone)+len(r.appeared) > 0 {
		out.WriteString(r.palette.Bold("problems") + "\n")
		for _, problem := range r.gone {
			out.WriteString("  " + r.palette.Green("- "+problem.String()) + "\n")
		}
		for _, problem := range r.appeared {
			out.WriteString("  " + r.palette.Red("+ "+problem.String()) + "\n")
		}
		out.WriteString("\n")
	}
	return out.String() + r.verdict() + "\n"
}

func (r *diffReport) verdict() string {
	verdict := "No client's connection is drained."
	if r.drainedListeners > 0 {
		verdict = "Clients' connections are drained on " + render.Counted(r.drainedListeners, "listener", "listeners") + "."
	}
	if r.replacedClusters > 0 {
		verdict += " Upstream connections are replaced for " + render.Counted(r.replacedClusters, "cluster", "clusters") + "."
	}
	return verdict
}
