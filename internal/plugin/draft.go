package plugin

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

// Draft is a plugin while its source reads it. A fault breaks it, or one of its rules, and
// never removes it, since it may be a guard.
type Draft struct {
	Slot
	Problems report.Report

	catalog *Catalog
	run     *memo.Run
	wasm    filter.Wasm
	rules   []filter.PluginRule
	broken  bool
}

var families = map[schema.GroupKind]string{kind.NeutralPlugin: "neutral", kind.IstioPlugin: "istio", kind.HigressPlugin: "higress"}

// KeyOf returns the object whose plugin has a name, without its cluster.
func KeyOf(name string) (model.Key, bool) {
	for groupKind, family := range families {
		if rest, found := strings.CutPrefix(name, "plugin/"+family+"/"); found {
			namespace, name, _ := strings.Cut(rest, "/")
			return model.NewKey(groupKind, namespace, name), true
		}
	}
	return model.Key{}, false
}

// Begin returns the draft of an object. It must end in [Draft.Finish].
func (c *Catalog) Begin(run *memo.Run, key model.Key, unread []model.UnreadField, onFailure model.PluginFailure) *Draft {
	d := &Draft{catalog: c, run: run, Problems: report.Report{Object: key, Unread: unread}}
	d.Slot = Slot{Key: key, Name: "plugin/" + families[key.GroupKind()] + "/" + key.Namespace + "/" + key.Name, FailsOpen: onFailure == model.FailOpen}
	d.wasm.FailsOpen, d.wasm.Reloads = d.FailsOpen, onFailure == model.FailReload
	return d
}

// Effect returns that of a fault which keeps the plugin from running.
func (d *Draft) Effect() model.Effect {
	if d.FailsOpen {
		return model.Ignored
	}
	return model.AnswersError
}

// Break reports why the plugin cannot run, unless the refusal is nil.
func (d *Draft) Break(at *report.Field, refusal *report.Refusal) {
	d.broken = d.Problems.Refused(at, d.Effect(), refusal) || d.broken
}

// Check is Break for the faults of a validation.
func (d *Draft) Check(at *report.Field, err error) {
	d.broken = d.Problems.Invalid(at, d.Effect(), err) || d.broken
}

// Need breaks the plugin if any of some fields could not be read.
func (d *Draft) Need(at *report.Field, names ...string) {
	d.broken = d.Problems.TakeLost(at, d.Effect(), names...) || d.broken
}

// SetPhase takes a phase as it is written, with the names of all in their order.
func (d *Draft) SetPhase(at *report.Field, written string, names ...string) {
	if i := slices.Index(names, written); i >= 0 {
		d.Phase = phases[i]
	} else if written != "" {
		d.Break(at, report.Refuse(model.InvalidValue, "must be one of %s", strings.Join(names, ", ")))
	}
}

// SetRootID picks a plugin within the module.
func (d *Draft) SetRootID(at *report.Field, id string) {
	if d.wasm.RootID = id; id != "" {
		d.Check(at, check.Name(id))
	}
}

// AddVariable gives the module one, or with fromHost the proxy's own of that name.
func (d *Draft) AddVariable(at *report.Field, name, value string, fromHost bool) {
	_, isRepeat := d.wasm.Env[name]
	var faults check.Faults
	faults.Require(check.Name(name) == nil && !strings.Contains(name, "="), "", "its name must be printable text without =")
	faults.Require(!isRepeat && !slices.Contains(d.wasm.HostEnv, name), "", "its name is that of an earlier one")
	faults.Require(utf8.ValidString(value) && !strings.Contains(value, "\x00"), "", "its value must be text")
	switch d.Check(at, faults.Err()); {
	case fromHost:
		d.wasm.HostEnv = append(d.wasm.HostEnv, name)
	case d.wasm.Env == nil:
		d.wasm.Env = map[string]string{name: value}
	default:
		d.wasm.Env[name] = value
	}
}

// AddVariables is AddVariable for several, none from the host.
func (d *Draft) AddVariables(at *report.Field, values map[string]string) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		d.AddVariable(at, name, values[name], false)
	}
}

// AddRule appends one, unless an earlier one leaves it no requests.
func (d *Draft) AddRule(rule filter.PluginRule) {
	if !d.ForAll {
		d.rules, d.ForAll = append(d.rules, rule), rule.Match.TakesAll()
	}
}

// Finish emits the plugin, unless it has no rule, and its problems.
func (d *Draft) Finish() {
	c, run := d.catalog, d.run
	d.Problems.TakeUnread(nil, model.Ignored)
	c.table.ReportToAll(run, d.Problems.Problems)
	if len(d.rules) == 0 {
		return
	}
	matches := make([]filter.PluginMatch, len(d.rules))
	for i := range d.rules {
		matches[i], d.rules[i].Broken = d.rules[i].Match, d.rules[i].Broken || d.broken
	}
	c.table.AddSelector(run, d.Selector)
	c.slots.Emit(run, home{d.Key.GroupKind(), d.Key.Namespace}, new(d.Slot))
	c.matches.Emit(run, d.Key, matches)
	c.filters.Emit(run, d.Key, &filter.Plugin{Name: d.Name, Wasm: d.wasm, Rules: d.rules})
}
