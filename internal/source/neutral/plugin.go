package neutral

import (
	"slices"
	"unicode/utf8"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/plugin"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

func (s *Source) addPlugin(run *memo.Run, object input.Object[model.Plugin]) {
	written := object.Value
	d := s.plugins.Begin(run, object.Key, nil, written.OnFailure)
	defer d.Finish()
	if len(s.Table.ParentClusters(run, proxyOf(object.Key))) == 0 {
		d.Problems.Addf(report.At("gateway"), model.GatewayNotFound, model.Dropped, "no Listener has the gateway %q; add one", written.Gateway)
	}
	if !slices.Contains([]model.PluginFailure{"", model.FailClosed, model.FailOpen, model.FailReload}, written.OnFailure) {
		d.Break(report.At("onFailure"), report.Refuse(model.InvalidValue, "must be FailClosed, FailOpen or FailReload"))
	}
	d.Priority = written.Priority
	d.SetPhase(report.At("phase"), string(written.Phase), string(model.PhaseAuthn), string(model.PhaseAuthz), string(model.PhaseStats))
	d.SetModule(report.At("module"), written.Module)
	d.SetRootID(report.At("rootID"), written.RootID)
	d.AddVariables(report.At("env"), written.Env)
	for i, name := range written.HostEnv {
		d.AddVariable(report.At("hostEnv").Item(i), name, "", true)
	}
	for i, rule := range written.Rules {
		addPluginRule(d, report.At("rules").Item(i), rule)
	}
	if len(written.Rules) == 0 {
		d.AddRule(filter.PluginRule{})
	}
}

func addPluginRule(d *plugin.Draft, at *report.Field, written model.PluginRule) {
	rule := filter.PluginRule{Config: written.Config}
	for i, name := range written.Routes {
		if !d.Problems.Invalid(at.Child("routes").Item(i), model.Dropped, check.Name(name)) {
			rule.Match.Routes = append(rule.Match.Routes, hosts.RulePrefix(d.Key.Sibling(kind.NeutralRoute, d.Key.Namespace, name)))
		}
	}
	var hasHostnames, hasServices bool
	rule.Match.Hostnames, hasHostnames = d.Hostnames(at.Child("hostnames"), written.Hostnames)
	rule.Match.Services, hasServices = d.Services(at.Child("services"), written.Services)
	if !utf8.ValidString(written.Config) {
		d.Problems.Addf(at.Child("config"), model.InvalidValue, d.Effect(), "must be UTF-8 text")
		rule.Config, rule.Broken = "", true
	}
	if hasHostnames && hasServices && (len(rule.Match.Routes) > 0 || len(written.Routes) == 0) {
		d.AddRule(rule)
	}
}
