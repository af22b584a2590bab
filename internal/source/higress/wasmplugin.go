package higress

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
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

var failures = map[string]model.PluginFailure{
	"":            model.FailClosed,
	"FAIL_CLOSE":  model.FailClosed,
	"FAIL_OPEN":   model.FailOpen,
	"FAIL_RELOAD": model.FailReload,
}

// A pluginReading lowers one WasmPlugin.
type pluginReading struct {
	*Source
	*plugin.Draft
	run *memo.Run
	// servesTools says that its configurations are for Higress's MCP server.
	servesTools bool
}

func (s *Source) addPlugin(run *memo.Run, object input.Object[api.HigressPlugin]) {
	if !s.isAtHome(run, object.Key) {
		return
	}
	spec, at := &object.Value.Spec, report.At("spec")
	r := pluginReading{Source: s, run: run, servesTools: toolServerURL.MatchString(spec.URL)}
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
	hasDefault, effect := !plugin.IsEmpty(spec.DefaultConfig), model.Dropped
	if hasDefault {
		effect = model.Ignored
	}
	mayBeNarrow := r.Problems.TakeUnread(at.Child("matchRules"), model.Dropped)
	mayBeNarrow = r.Problems.TakeLost(at, effect, "matchRules", "defaultConfigDisable") || mayBeNarrow
	switch {
	case spec.DefaultConfigDisable || !hasDefault && (hasRules || mayBeNarrow):
	case r.servesTools && !hasDefault:
		r.Problems.Addf(at, model.NotAttached, model.Ignored, "it is taken for Higress's MCP server, and has no tools; add matchRules")
	default:
		r.addRule(at.Child("defaultConfig"), filter.PluginMatch{}, spec.DefaultConfig)
	}
}

func (r *pluginReading) readRule(at *report.Field, written *api.MatchRule) {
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
	}
	switch {
	case !ok:
	case r.Problems.TakeUnread(at, r.Effect()):
		r.AddRule(filter.PluginRule{Match: match, Broken: true})
	default:
		r.addRule(at.Child("config"), match, written.Config)
	}
}

// routesOf returns the parts by which the names of a rule's routes are known.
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
		at, exists := at.Child("ingress").Item(i), r.Options.AssumeRefs
		if check.Label(namespace) != nil || check.Name(name) != nil {
			r.Problems.Addf(at, model.InvalidValue, model.Dropped, "must be NAME or NAMESPACE/NAME")
			continue
		}
		for _, groupKind := range kinds {
			key := r.Key.Sibling(groupKind, namespace, name)
			starts, exists = append(starts, hosts.RulePrefix(key)), exists || r.Feed.Lookup(r.run, key).Object != nil
		}
		if canary := r.Key.Sibling(kind.Ingress, namespace, name); written.RouteType != "GRPC" && r.isCanary(at, canary) {
			starts = append(starts, hosts.CanaryMark(canary))
		}
		if !exists {
			r.Problems.Addf(at, model.NotAttached, model.Ignored, "no Ingress or route is called %s/%s; add it, or correct the name", namespace, name)
		}
	}
	return slices.Compact(starts)
}

// isCanary reports the share that goes by weight, which has no route of its own.
func (r *pluginReading) isCanary(at *report.Field, key model.Key) (isCanary bool) {
	written := input.Get[networkingv1.Ingress](r.Feed, r.run, key).Value
	if written == nil {
		return false
	}
	annotation := func(name string) string {
		return cmp.Or(written.Annotations["nginx.ingress.kubernetes.io/"+name], written.Annotations["higress.io/"+name])
	}
	if isCanary, _ = strconv.ParseBool(strings.TrimSpace(annotation("canary"))); isCanary && annotation("canary-weight") != "" {
		r.Problems.Addf(at, model.Unsupported, model.Ignored, "what %s gets by weight counts as its main Ingress's; name that one, with this one's service", key)
	}
	return isCanary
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
