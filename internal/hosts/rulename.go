package hosts

import (
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/model"
)

const ruleMark = "/rule/"

// KindName returns a kind as the names of routes have it. It tells the two kinds of Ingress apart, since one proxy serves both.
func KindName(groupKind schema.GroupKind) string {
	if groupKind == kind.KnativeIngress {
		return "KnativeIngress"
	}
	return groupKind.Kind
}

// OwnerName returns an object as the names of its routes have it: "KIND/NAMESPACE/NAME".
func OwnerName(object model.Key) string {
	return KindName(object.GroupKind()) + "/" + object.Namespace + "/" + object.Name
}

// RulePrefix returns what the names of all an object's routes start with.
func RulePrefix(object model.Key) string { return OwnerName(object) + ruleMark }

// CanaryMark returns what the names of the routes have that a canary Ingress adds to another's rule.
func CanaryMark(canary model.Key) string {
	return "/canary/" + canary.Namespace + "/" + canary.Name + "/"
}

// CanaryMarkIn returns that in the end of a route's name, or "".
func CanaryMarkIn(name string) string {
	if at := strings.Index(name, "/canary/"); at >= 0 {
		return name[at : strings.LastIndexByte(name, '/')+1]
	}
	return ""
}

// RuleName returns the name of the routes that come from a rule's first match.
// Those of its later matches end in "/match/N".
func RuleName(object model.Key, rule, match int) string {
	name := KindName(object.GroupKind()) + "/" + object.Namespace + "/" + object.Name + ruleMark + strconv.Itoa(rule)
	if match > 0 {
		name += "/match/" + strconv.Itoa(match)
	}
	return name
}

// HasRules reports whether routes can be named after an object of a kind.
func HasRules(groupKind schema.GroupKind) bool { return slices.Contains(ruleKinds(), groupKind) }

func ruleKinds() []schema.GroupKind {
	return []schema.GroupKind{
		kind.HTTPRoute, kind.GRPCRoute, kind.Ingress, kind.KnativeIngress, kind.VirtualService, kind.NeutralRoute,
		kind.Service, kind.ServiceImport, kind.ServiceEntry, kind.NeutralService, kind.McpBridge,
	}
}

// OwnersOf returns the keys that a route's name may stand for: it has neither a group nor a cluster.
func OwnersOf(routeName string) []model.Key {
	owner, _, _ := strings.Cut(routeName, ruleMark)
	parts := strings.SplitN(owner, "/", 3)
	var keys []model.Key
	for _, groupKind := range ruleKinds() {
		if len(parts) == 3 && KindName(groupKind) == parts[0] {
			keys = append(keys, model.NewKey(groupKind, parts[1], parts[2]))
		}
	}
	return keys
}
