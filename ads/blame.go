package ads

import (
	"slices"
	"strconv"
	"strings"

	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	"google.golang.org/protobuf/proto"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/plugin"
	"github.com/xdskit/xdskit/internal/secret"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/model"
)

// blame returns the objects behind what differs in some resources between two
// entries, the first of which may be nil. Names tell: each holds its source's identity.
func blame(proxy model.Proxy, refused []*wire.Resource, accepted, sent *cache.Entry) []model.Key {
	var suspects []model.Key
	for _, resource := range refused {
		switch name := resource.Name(); resource.TypeURL() {
		case wire.ClusterType, wire.EndpointType:
			suspects = append(suspects, servicesOf(name)...)
		case wire.SecretType:
			if secret.IsFiles(name) { // a DestinationRule's is found below
				suspects = append(suspects, listenersOf(proxy, name, sent.Set())...)
			} else {
				suspects = append(suspects, secret.SourcesOf(name)...)
			}
		case wire.ListenerType:
			suspects = append(suspects, listenersOf(proxy, name, sent.Set())...)
		case wire.ExtensionType:
			if key, isPlugin := plugin.KeyOf(name); isPlugin {
				suspects = append(suspects, key)
			}
		case wire.RouteType:
			suspects = append(suspects, changedRoutes(tableOf(accepted, wire.RouteType).Get(name), resource)...)
		}
	}
	for _, key := range suspects { // a name does not say which cluster has the object
		key.ClusterID = proxy.ClusterID
		suspects = append(suspects, key)
	}
	if accepted != nil {
		for key := range sent.Set().Changes(accepted.Set()) {
			if leavesNoName(key) {
				suspects = append(suspects, key)
			}
		}
	}
	suspects = slices.DeleteFunc(suspects, func(key model.Key) bool {
		_, exists := sent.Set().Get(key)
		return !exists
	})
	slices.SortFunc(suspects, model.Key.Compare)
	return slices.Compact(suspects)
}

// leavesNoName is true of the kinds that shape other objects' resources: Istio's policies, ConfigMaps,
// Higress's services, and those that hooks read.
func leavesNoName(key model.Key) bool {
	shaping := []schema.GroupKind{kind.DestinationRule, kind.ServiceEntry, kind.Sidecar, kind.ConfigMap, kind.McpBridge, kind.HTTP2RPC}
	return !kind.IsRead(key.GroupKind()) || slices.Contains(shaping, key.GroupKind())
}

func servicesOf(clusterName string) []model.Key {
	host := cluster.Named(clusterName).Host
	keys := []model.Key{model.NewKey(kind.NeutralService, "", host)}
	if labels := strings.Split(host, "."); len(labels) > 2 && labels[2] == "svc" {
		keys = append(keys, model.NewKey(serviceKindOf(host), labels[1], labels[0]))
	}
	return keys
}

func serviceKindOf(host string) schema.GroupKind {
	if strings.HasSuffix(host, service.ImportSuffix) {
		return kind.ServiceImport
	}
	return kind.Service
}

func listenersOf(proxy model.Proxy, name string, set model.Set) []model.Key {
	switch {
	case proxy.InMesh() || proxy.Kind == model.Ingress:
		return nil
	case proxy.Kind == model.IstioGateway:
		return []model.Key{model.NewKey(kind.IstioGateway, proxy.Namespace, proxy.Name)}
	case proxy.Namespace != "":
		return []model.Key{model.NewKey(kind.Gateway, proxy.Namespace, proxy.Name)}
	}
	var keys []model.Key
	for key, located := range set.All() {
		if l, ok := located.Object.(*model.Listener); ok && l.Gateway == proxy.Name && name == "tcp/"+strconv.Itoa(int(l.Port)) {
			keys = append(keys, key)
		}
	}
	return keys
}

// changedRoutes returns the sources of the routes that are new or different.
func changedRoutes(before, after *wire.Resource) []model.Key {
	known := nameSet{}
	for _, route := range routesIn(before) {
		known.add(string(wire.Pack(route).Value))
	}
	var keys []model.Key
	for _, route := range routesIn(after) {
		if !known.has(string(wire.Pack(route).Value)) {
			keys = append(keys, hosts.OwnersOf(route.Name)...)
		}
	}
	return keys
}

func routesIn(resource *wire.Resource) []*routev3.Route {
	var table routev3.RouteConfiguration
	if resource == nil || proto.Unmarshal([]byte(resource.Encoded()), &table) != nil {
		return nil
	}
	var routes []*routev3.Route
	for _, host := range table.VirtualHosts {
		routes = append(routes, host.Routes...)
	}
	return routes
}
