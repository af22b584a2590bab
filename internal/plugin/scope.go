package plugin

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/model"
)

// Scope narrows the proxies and listeners that a plugin's kind and namespace give it. Zero fields do not.
type Scope struct {
	Selector map[string]string
	// Targets are Gateways and GatewayClasses.
	Targets []model.Key
	Traffic []Traffic
}

// Traffic is what some listeners carry. A gateway's is outbound.
type Traffic struct {
	Inbound, Outbound bool
	// Ports is empty for all.
	Ports []uint16
}

// Takes reports whether the plugin is in the chains of a port.
func (s Scope) Takes(inbound bool, port uint16) bool {
	return len(s.Traffic) == 0 || slices.ContainsFunc(s.Traffic, func(t Traffic) bool {
		return (inbound && t.Inbound || !inbound && t.Outbound) && (len(t.Ports) == 0 || slices.Contains(t.Ports, port))
	})
}

// Slots returns those of a class, in the order in which a request meets them. The caller must not modify them.
func (c *Catalog) Slots(run *memo.Run, class service.Viewer) []*Slot { return c.chosen.Get(run, class) }

// GuardSuffix returns "~" and a digest of which plugins of a class fail closed, or "" if none does.
func (c *Catalog) GuardSuffix(run *memo.Run, class service.Viewer) string {
	var guards []string
	for _, slot := range c.Slots(run, class) {
		if !slot.FailsOpen {
			guards = append(guards, fmt.Sprint(slot.Name, slot.ForAll, slot.Traffic))
		}
	}
	if len(guards) == 0 {
		return ""
	}
	slices.Sort(guards)
	digest := sha256.Sum256([]byte(strings.Join(guards, "\n")))
	return "~" + hex.EncodeToString(digest[:4])
}

// AlikeOutbound reports whether two classes have the same plugins on what they send.
func (c *Catalog) AlikeOutbound(run *memo.Run, a, b service.Viewer) bool {
	outbound := func(class service.Viewer) (keys []model.Key) {
		for _, slot := range c.Slots(run, class) {
			if len(slot.Traffic) == 0 || slices.ContainsFunc(slot.Traffic, func(t Traffic) bool { return t.Outbound }) {
				keys = append(keys, slot.Key)
			}
		}
		return keys
	}
	return slices.Equal(outbound(a), outbound(b))
}

// A subject is a class as plugins pick it.
type subject struct {
	homes  []home
	labels map[string]string
	// targets are its Gateway and GatewayClass, without their clusters.
	targets []model.Key
}

func (c *Catalog) subjectOf(run *memo.Run, class model.Proxy) subject {
	s := subject{labels: map[string]string{}}
	maps.Copy(s.labels, class.Labels.Map())
	namespace, higress := class.Namespace, c.options.Ingress.HigressNamespace()
	switch {
	case class.Dialect == model.Higress:
		namespace, s.homes = higress, []home{{kind.HigressPlugin, higress}}
	case class.Kind == model.Gateway && namespace == "":
		s.homes = []home{{kind.NeutralPlugin, class.Name}}
	case class.Kind == model.Gateway:
		described, _ := c.table.GatewayOf(run, class)
		key, className := model.NewKey(kind.Gateway, namespace, class.Name), ""
		inCluster := model.Key{ClusterID: described.ClusterID}.Sibling(kind.Gateway, namespace, class.Name)
		if written := input.Get[gatewayv1.Gateway](c.feed, run, inCluster).Value; written != nil {
			className = string(written.Spec.GatewayClassName)
		}
		s.targets = []model.Key{key, model.NewKey(kind.GatewayClass, "", className)}
		s.labels[gatewayv1.GatewayNameLabelKey] = class.Name // as its Pods have
		if namespace == higress || className == string(model.Higress) {
			s.homes = []home{{kind.HigressPlugin, higress}}
		}
	}
	for _, namespace := range slices.Compact([]string{namespace, c.services.RootNamespace()}) {
		s.homes = append(s.homes, home{kind.IstioPlugin, namespace})
	}
	return s
}

func (s subject) isIn(scope Scope) bool {
	return hosts.Selects(scope.Selector, s.labels) &&
		(len(scope.Targets) == 0 || slices.ContainsFunc(scope.Targets, func(target model.Key) bool { return slices.Contains(s.targets, target) }))
}

func (c *Catalog) choose(run *memo.Run, viewer service.Viewer) []*Slot {
	class := viewer.Value()
	s := c.subjectOf(run, class)
	byName := map[string]*Slot{}
	for _, at := range s.homes {
		for _, slot := range c.slots.Values(run, at) {
			// Of one plugin in several clusters, the proxy's own counts.
			if c.table.Counts(slot.Key, class.ClusterID) && (byName[slot.Name] == nil || slot.Key.ClusterID == class.ClusterID) {
				byName[slot.Name] = slot
			}
		}
	}
	maps.DeleteFunc(byName, func(_ string, slot *Slot) bool { return !s.isIn(slot.Scope) })
	return slices.SortedFunc(maps.Values(byName), compareSlots)
}

var phases = []model.PluginPhase{model.PhaseAuthn, model.PhaseAuthz, model.PhaseStats, ""}

func compareSlots(a, b *Slot) int {
	return cmp.Or(
		hosts.FalseFirst(a.Last, b.Last),
		cmp.Compare(slices.Index(phases, a.Phase), slices.Index(phases, b.Phase)),
		cmp.Compare(b.Priority, a.Priority),
		cmp.Compare(a.Key.Name, b.Key.Name), cmp.Compare(a.Key.Namespace, b.Key.Namespace), cmp.Compare(a.Name, b.Name),
	)
}
