package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/xdskit/xdskit/internal/plugin"
	"github.com/xdskit/xdskit/internal/render"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

const maxListedEndpoints = 8

// Printer writes explanations for people.
type Printer struct {
	Sources Sources
	// Cluster and Problems are the proxy's.
	Cluster  string
	Problems []model.Problem
	Palette  render.Palette
}

type row struct{ label, text string }

// Text returns a row for each step of the request's way.
func (p Printer) Text(e Explanation) string {
	rows := []row{{"listener", e.Listener}, {"certificate", e.Certificate}, {"scope", e.Scope}, {"host", e.Host}, {"cleaned to", e.Target}}
	var previous []row
	for _, o := range e.Outcomes {
		// The shares of one rule have most in common.
		shared := p.ruleRows(o)
		if !slices.Equal(shared, previous) {
			rows = append(rows, shared...)
		}
		previous, rows = shared, append(rows, p.outcomeRows(o)...)
		if e.IsGRPC && o.Status != 0 {
			rows = append(rows, row{"  in gRPC", "that is a 200 with the matching grpc-status"})
		}
	}
	for _, miss := range e.Misses {
		if miss.Route == "" {
			rows = append(rows, row{"nearest", miss.Name})
		} else {
			rows = append(rows, row{"nearest", p.describe(miss.Route) + ": " + miss.Why})
		}
	}
	var text strings.Builder
	for _, r := range rows {
		if r.text != "" {
			text.WriteString(p.Palette.Bold(fmt.Sprintf("%-13s", r.label)) + " " + r.text + "\n")
		}
	}
	return text.String()
}

func (p Printer) describe(route string) string {
	source, found := p.Sources.Of(route, p.Cluster)
	parts := routeName.FindStringSubmatch(route)
	switch {
	case parts != nil && strings.HasPrefix(parts[5], "/host/"):
		return "the host's own, " + strings.TrimPrefix(parts[5], "/host/")
	case !found:
		return route
	}
	if _, canary, isCanary := strings.Cut(parts[5], "/canary/"); isCanary {
		return source.String() + ", by its canary " + canary[:strings.LastIndexByte(canary, '/')]
	}
	return source.String()
}

func (p Printer) ruleRows(o Outcome) []row {
	rows := []row{{"rule", p.describe(o.Route)}}
	for _, policy := range o.Policies {
		rows = append(rows, row{"policy", strings.TrimSuffix(policy.Name+": "+policy.Detail, ": ")})
		if policy.Depends != "" {
			rows = append(rows, row{"  at run time", p.Palette.Yellow(policy.Depends)})
		}
	}
	return rows
}

func (p Printer) outcomeRows(o Outcome) []row {
	share := strings.TrimPrefix(formatShare(o.Share)+" ", "100% ")
	var rows []row
	switch o.Action {
	case Refuses:
		rows = []row{{"refuses", share + p.Palette.Red(cmp.Or(o.Cluster, "the connection"))}}
	case Answers:
		paint := p.Palette.Green
		if o.Status >= 400 {
			paint = p.Palette.Red
		}
		rows = []row{{"answers", share + paint(fmt.Sprint(o.Status))}}
	case Redirects:
		rows = []row{{"redirects", share + p.Palette.Green(fmt.Sprint(o.Status, " to ", o.Location))}}
	case Relays:
		rows = []row{{"relays to", share + p.Palette.Green(o.Cluster)}, {"  endpoints", listEndpoints(o.Endpoints)}}
	case Forwards:
		rows = []row{{"forwards to", share + p.Palette.Green(o.Cluster)}, {"  as", o.Host + o.Target}, {"  endpoints", listEndpoints(o.Endpoints)}}
		if o.Status != 0 {
			return append(rows, row{"  endpoints", p.Palette.Red(fmt.Sprint("none that are ready in this input, so it gets a ", o.Status))})
		}
	}
	rows = append(rows, row{"  because", o.Why})
	for _, problem := range p.causesOf(o) {
		rows = append(rows, row{"  because", problem.String()})
	}
	return rows
}

func listEndpoints(endpoints []string) string {
	if more := len(endpoints) - maxListedEndpoints; more > 0 {
		return fmt.Sprint(strings.Join(endpoints[:maxListedEndpoints], ", "), " and ", more, " more")
	}
	return strings.Join(endpoints, ", ")
}

// causesOf returns the problems that have closed a rule, its host or its plugin.
func (p Printer) causesOf(o Outcome) []model.Problem {
	if o.Action != Answers || o.Status < 500 {
		return nil
	}
	source, _ := p.Sources.Of(o.Route, p.Cluster)
	if key, isPlugin := plugin.KeyOf(o.Culprit); isPlugin {
		source = Source{Object: key}
	}
	list, _, _ := strings.Cut(source.Rule, "[")
	return slices.DeleteFunc(slices.Clone(p.Problems), func(problem model.Problem) bool {
		if strings.HasSuffix(o.Route, "/host/closed") {
			return !strings.Contains(problem.Message, "is closed")
		}
		ofAnotherRule := list != "" && report.Within(problem.Field, list) && !report.Within(problem.Field, source.Rule)
		return problem.Effect != model.AnswersError || problem.Object != source.Object || ofAnotherRule
	})
}
