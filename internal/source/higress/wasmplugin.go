package higress

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/xdskit/xdskit/internal/api"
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

var failures = map[string]model.PluginFailure{"": model.FailClosed, "FAIL_CLOSE": model.FailClosed, "FAIL_OPEN": model.FailOpen, "FAIL_RELOAD": model.FailReload}

// A pluginReading lowers one WasmPlugin.
type pluginReading struct {
	*source
	*plugin.Draft
	run *memo.Run
	// servesTools says that its configurations are for Higress's MCP server.
	servesTools bool
}

func (s *source) addPlugin(run *memo.Run, object input.Object[api.HigressPlugin]) {
	if !s.isAtHome(run, object.Key) {
		return
	}
	spec, at := &object.Value.Spec, report.At("spec")
	r := pluginReading{source: s, run: run, servesTools: toolServerURL.MatchString(spec.URL)}
	onFailure := failures[spec.FailStrategy]
	if r.servesTools { // skipping it would expose the backend's whole API
		onFailure = model.FailClosed
	}
	r.Draft = s.plugins.Begin(run, object.Key, object.Unread, onFailure)
	defer r.Finish()

	if onFailure == "" {
		r.Break(at.Child("failStrategy"), report.Refuse(model.InvalidValue, "must be FAIL_CLOSE, FAIL_OPEN or FAIL_RELOAD"))
	}
	r.Need(at, "url", "sha256", "pluginConfig", "defaultConfig", "pluginName", "phase", "priority", "vmConfig")
	if r.Last = r.servesTools; !r.servesTools { // the bridge answers by itself, so every guard must come first
		r.readModule(spec)
	}
	r.readRules(spec)
}

func (r *pluginReading) readModule(spec *api.HigressPluginSpec) {
	at := report.At("spec")
	r.Priority = spec.Priority
	r.SetPhase(at.Child("phase"), spec.Phase, "AUTHN", "AUTHZ", "STATS", "UNSPECIFIED_PHASE")
	r.Resolve(plugin.Code{
		URL: spec.URL, SHA256: spec.SHA256, VerificationKey: spec.VerificationKey,
		PullPolicy: strings.TrimPrefix(spec.ImagePullPolicy, "UNSPECIFIED_POLICY"), PullSecret: spec.ImagePullSecret,
	})
	r.SetRootID(at.Child("pluginName"), spec.PluginName)
	for i, variable := range spec.VMConfig.Env {
		at := at.Child("vmConfig.env").Item(i)
		if !slices.Contains([]string{"", "INLINE", "HOST"}, variable.ValueFrom) {
			r.Break(at.Child("valueFrom"), report.Refuse(model.InvalidValue, "must be INLINE or HOST"))
		}
		r.AddVariable(at, variable.Name, variable.Value, variable.ValueFrom == "HOST")
	}
}

func (r *pluginReading) readRules(spec *api.HigressPluginSpec) {
	at := report.At("spec")
	if !plugin.IsEmpty(spec.PluginConfig) {
		if len(spec.MatchRules) > 0 || !plugin.IsEmpty(spec.DefaultConfig) {
			r.Problems.Addf(at.Child("pluginConfig"), model.Conflict, model.Ignored, "it replaces defaultConfig and matchRules; keep either")
		}
		r.addRule(at.Child("pluginConfig"), filter.PluginMatch{}, spec.PluginConfig)
		return
	}
	hasRules := false
	for i := range spec.MatchRules {
		if rule := &spec.MatchRules[i]; !rule.ConfigDisable {
			r.readRule(at.Child("matchRules").Item(i), rule)
			hasRules = true
		}
	}
	// With these lost, a plugin for some routes would take them all.
	mayBeNarrow := r.Problems.TakeUnread(at.Child("matchRules"), model.Dropped)
	mayBeNarrow = r.Problems.TakeLost(at, model.Dropped, "matchRules", "defaultConfigDisable") || mayBeNarrow
	if !spec.DefaultConfigDisable && (!plugin.IsEmpty(spec.DefaultConfig) || !hasRules && !mayBeNarrow && !r.servesTools) {
		r.addRule(at.Child("defaultConfig"), filter.PluginMatch{}, spec.DefaultConfig)
	}
}

func (r *pluginReading) readRule(at *report.Field, written *api.MatchRule) {
	isSound := !r.Problems.TakeUnread(at, r.Effect())
	var match filter.PluginMatch
	var ok bool
	switch {
	case len(written.Ingress) > 0:
		match.Services, ok = r.Services(at.Child("service"), written.Service)
		match.Routes = r.routesOf(at, written)
		ok = ok && len(match.Routes) > 0
	case len(written.Domain) > 0:
		match.Hostnames, ok = r.Hostnames(at.Child("domain"), written.Domain)
	case len(written.Service) > 0:
		match.Services, ok = r.Services(at.Child("service"), written.Service)
	default:
		r.Problems.Addf(at, model.InvalidValue, model.Dropped, "it matches nothing; give it an ingress, a domain or a service")
		return
	}
	switch {
	case ok && isSound:
		r.addRule(at.Child("config"), match, written.Config)
	case ok:
		r.AddRule(filter.PluginRule{Match: match, Broken: true})
	}
}

// routesOf returns what the names of a rule's routes start with.
func (r *pluginReading) routesOf(at *report.Field, written *api.MatchRule) (starts []string) {
	kinds := []schema.GroupKind{kind.Ingress, kind.KnativeIngress, kind.HTTPRoute}
	if written.RouteType == "GRPC" {
		kinds = []schema.GroupKind{kind.GRPCRoute}
	} else if written.RouteType != "" && written.RouteType != "HTTP" {
		r.Problems.Addf(at.Child("routeType"), model.InvalidValue, model.Approximated, "must be HTTP or GRPC; until then it means both")
		kinds = append(kinds, kind.GRPCRoute)
	}
	for i, text := range written.Ingress {
		namespace, name, isQualified := strings.Cut(text, "/")
		if !isQualified {
			namespace, name = r.Key.Namespace, text
		}
		at, exists := at.Child("ingress").Item(i), r.options.AssumeRefs
		if check.Label(namespace) != nil || check.Name(name) != nil {
			r.Problems.Addf(at, model.InvalidValue, model.Dropped, "must be NAME or NAMESPACE/NAME")
			continue
		}
		for _, groupKind := range kinds {
			key := r.Key.Sibling(groupKind, namespace, name)
			starts, exists = append(starts, hosts.RulePrefix(key)), exists || r.feed.Lookup(r.run, key).Object != nil
		}
		if !exists {
			r.Problems.Addf(at, model.NotAttached, model.Ignored, "no Ingress or route is called %s/%s; add it, or correct the name", namespace, name)
		}
	}
	return slices.Compact(starts)
}

func (r *pluginReading) addRule(at *report.Field, match filter.PluginMatch, config json.RawMessage) {
	switch {
	case r.servesTools:
		tools := r.readTools(at, config)
		r.AddRule(filter.PluginRule{Match: match, Tools: tools, Broken: tools == nil})
	case bytes.Contains(config, []byte(`"_match_route_"`)):
		r.Problems.Addf(at, model.Unsupported, r.Effect(), "_match_route_ counts on the names of Higress's routes, and would never match; use matchRules")
		r.AddRule(filter.PluginRule{Match: match, Broken: true})
	default:
		r.AddRule(r.Configured(at, match, config))
	}
}
