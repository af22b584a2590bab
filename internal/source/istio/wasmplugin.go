package istio

import (
	"encoding/json"
	"slices"

	extensions "istio.io/api/extensions/v1alpha1"
	typev1beta1 "istio.io/api/type/v1beta1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/plugin"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

var failures = map[extensions.FailStrategy]model.PluginFailure{
	extensions.FailStrategy_FAIL_OPEN: model.FailOpen, extensions.FailStrategy_FAIL_RELOAD: model.FailReload,
}

func (s *Source) addPlugin(run *memo.Run, object input.Object[api.IstioPlugin]) {
	spec, at := object.Value.Spec, report.At("spec")
	d := s.plugins.Begin(run, object.Key, object.Unread, failures[spec.FailStrategy])
	defer d.Finish()
	// Without these, it would apply to more than it was meant for.
	if d.Problems.TakeLost(at, model.Dropped, "selector", "targetRef", "targetRefs", "match") || !s.readTargets(run, d, spec) || !readTraffic(d, spec.Match) {
		return
	}
	d.Need(at, "url", "sha256", "pluginConfig", "pluginName", "phase", "priority", "vmConfig", "type")
	if spec.Type == extensions.PluginType_NETWORK {
		d.Break(at.Child("type"), report.Refuse(model.Unsupported, "a network plugin is not run, and traffic that is not HTTP passes without it; use an HTTP plugin"))
	}
	if spec.Phase != extensions.PluginPhase_UNSPECIFIED_PHASE {
		d.SetPhase(at.Child("phase"), spec.Phase.String(), "AUTHN", "AUTHZ", "STATS")
	}
	d.Priority = spec.Priority.GetValue()
	code := plugin.Code{URL: spec.Url, SHA256: spec.Sha256, PullSecret: spec.ImagePullSecret, VerificationKey: spec.VerificationKey}
	if spec.ImagePullPolicy != extensions.PullPolicy_UNSPECIFIED_POLICY {
		code.PullPolicy = spec.ImagePullPolicy.String()
	}
	d.Resolve(code)
	d.SetRootID(at.Child("pluginName"), spec.PluginName)
	for i, variable := range spec.VmConfig.GetEnv() {
		d.AddVariable(at.Child("vmConfig.env").Item(i), variable.GetName(), variable.GetValue(), variable.GetValueFrom() == extensions.EnvValueSource_HOST)
	}
	config, _ := json.Marshal(spec.PluginConfig.AsMap()) // protojson's bytes are not stable, and these values are JSON's
	d.AddRule(d.Configured(at.Child("pluginConfig"), filter.PluginMatch{}, config))
}

// readTargets reports whether the plugin can apply to any proxy.
func (s *Source) readTargets(run *memo.Run, d *plugin.Draft, spec *extensions.WasmPlugin) bool {
	at, refs := report.At("spec.targetRefs"), spec.TargetRefs
	if len(refs) == 0 && spec.TargetRef != nil {
		refs = []*typev1beta1.PolicyTargetReference{spec.TargetRef}
	}
	if len(refs) == 0 {
		d.Selector = spec.Selector.GetMatchLabels()
		return true
	}
	if len(spec.Selector.GetMatchLabels()) > 0 || len(spec.TargetRefs) > 0 && spec.TargetRef != nil {
		d.Problems.Addf(report.At("spec"), model.Conflict, model.Ignored, "of targetRefs, targetRef and selector only the first counts; keep one")
	}
	for i, ref := range refs {
		at := at.Item(i)
		if len(spec.TargetRefs) == 0 {
			at = report.At("spec.targetRef")
		}
		target, refusal := s.targetOf(d.Key, ref)
		if d.Problems.Refused(at, model.Dropped, refusal) {
			continue
		}
		if s.Feed.Lookup(run, d.Key.Sibling(target.GroupKind(), target.Namespace, target.Name)).Object == nil {
			d.Problems.Addf(at, model.NotAttached, model.Ignored, "its target %s is not found; add it, or correct the reference", target)
		}
		d.Targets = append(d.Targets, target)
	}
	return len(d.Targets) > 0
}

func (s *Source) targetOf(owner model.Key, ref *typev1beta1.PolicyTargetReference) (model.Key, *report.Refusal) {
	switch groupKind := (schema.GroupKind{Group: ref.GetGroup(), Kind: ref.GetKind()}); {
	case groupKind == kind.Gateway && slices.Contains([]string{"", owner.Namespace}, ref.Namespace):
		return model.NewKey(groupKind, owner.Namespace, ref.Name), nil
	case groupKind == kind.Gateway:
		return model.Key{}, report.Refuse(model.RefNotPermitted, "the Gateway is in another namespace; move the plugin there")
	case groupKind == kind.GatewayClass && owner.Namespace == s.Services.RootNamespace():
		return model.NewKey(groupKind, "", ref.Name), nil
	case groupKind == kind.GatewayClass:
		return model.Key{}, report.Refuse(model.RefNotPermitted, "only a plugin in %s may target a GatewayClass; move it there", s.Services.RootNamespace())
	}
	return model.Key{}, report.Refuse(model.UnsupportedKind,
		"a target must be a Gateway or GatewayClass of the group %s, as there are no waypoints; use a selector for sidecars", kind.Gateway.Group)
}

// readTraffic reports whether the plugin can apply to any listener.
func readTraffic(d *plugin.Draft, selectors []*extensions.WasmPlugin_TrafficSelector) bool {
	for i, selector := range selectors {
		mode := selector.GetMode()
		traffic := plugin.Traffic{Inbound: mode != typev1beta1.WorkloadMode_CLIENT, Outbound: mode != typev1beta1.WorkloadMode_SERVER}
		for j, port := range selector.GetPorts() {
			if !d.Problems.Invalid(report.At("spec.match").Item(i).Child("ports").Item(j), model.Dropped, check.Port(port.GetNumber())) {
				traffic.Ports = append(traffic.Ports, uint16(port.Number))
			}
		}
		if len(traffic.Ports) > 0 || len(selector.GetPorts()) == 0 {
			d.Traffic = append(d.Traffic, traffic)
		}
	}
	return len(d.Traffic) > 0 || len(selectors) == 0
}
