// Package unsupported reports what a set says about traffic and no source reads,
// so that nothing is dropped in silence.
package unsupported

import (
	"slices"

	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/policy"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/model"
)

// Declare adds the units that report. Kinds that hooks read are left to them.
func Declare(feed *input.Feed, table *hosts.Table, hooksRead func(schema.GroupKind) bool) {
	isForeign := func(key model.Key, _ model.Located) bool {
		return !kind.IsRead(key.GroupKind()) && !hooksRead(key.GroupKind())
	}
	input.EachWhere(feed, hasUnclaimedUnread, func(run *memo.Run, key model.Key, object model.Located) {
		problems := report.Report{Object: key, Unread: object.Origin.Unread}
		if key.GroupKind() == kind.Pod || key.GroupKind() == kind.Node { // the rest is not about traffic
			problems.Unread = slices.DeleteFunc(slices.Clone(problems.Unread), func(u model.UnreadField) bool { return !report.Within(u.Field, "metadata") })
		}
		problems.TakeUnread(nil, model.Ignored)
		table.ReportToAll(run, problems.Problems)
	})
	input.EachWhere(feed, isForeign, func(run *memo.Run, key model.Key, object model.Located) {
		reportKind(run, table, key, object.Object)
	})
}

// The sources of the kinds left out here know better what an unread field costs.
func hasUnclaimedUnread(key model.Key, object model.Located) bool {
	if object.Origin == nil || len(object.Origin.Unread) == 0 {
		return false
	}
	if slice, ok := object.Object.(*discoveryv1.EndpointSlice); ok {
		return !service.ServesAService(slice)
	}
	claimed := []schema.GroupKind{kind.ReferenceGrant, kind.IstioPlugin, kind.HigressPlugin, kind.McpBridge, kind.HTTP2RPC}
	return key.GroupKind() == kind.GatewayClass ||
		key.Group != kind.IstioGroup && !slices.Contains(claimed, key.GroupKind()) && !kind.HasOwnStatus(key.GroupKind())
}

func reportKind(run *memo.Run, table *hosts.Table, key model.Key, object model.Object) {
	problems := report.Report{Object: key}
	if at := slices.IndexFunc(kind.Kubernetes(), func(read schema.GroupKind) bool { return read.Kind == key.Kind }); at >= 0 && key.Group == "" {
		problems.Addf(report.At("apiVersion"), model.InvalidValue, model.Ignored, "must start with %s/", kind.Kubernetes()[at].Group)
		table.ReportToAll(run, problems.Problems)
		return
	}
	targets, _ := policy.Targets(key, object) // in a foreign kind, fields of another form are no references
	targets = slices.DeleteFunc(targets, func(target policy.Target) bool {
		return target.Group != gatewayv1.GroupName && target.GroupKind() != kind.Service
	})
	if !kind.ShapesTraffic(key.GroupKind()) && len(targets) == 0 {
		return
	}
	problems.Addf(nil, model.Unsupported, model.Ignored, "the kind %s is not supported, so this object has no effect", key.GroupKind())
	if len(targets) == 0 || slices.ContainsFunc(targets, func(target policy.Target) bool { return target.GroupKind() != kind.Gateway || target.Name == "" }) {
		table.ReportToAll(run, problems.Problems)
		return
	}
	for _, gateway := range targets {
		table.Report(run, model.Proxy{Kind: model.Gateway, Namespace: gateway.Namespace, Name: gateway.Name, ClusterID: gateway.ClusterID}, problems.Problems)
	}
}
