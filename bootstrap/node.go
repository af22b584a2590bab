package bootstrap

import (
	"cmp"
	"fmt"

	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/xdskit/xdskit/model"
)

// metadataKey holds the proxy in a node's metadata.
const metadataKey = "xdskit"

// Node returns a node that tells a server which proxy it is. The id only names it
// in logs, and is the proxy's own name if empty.
func Node(proxy model.Proxy, id string) *corev3.Node {
	fields := &structpb.Struct{Fields: map[string]*structpb.Value{
		"kind":      structpb.NewStringValue(string(proxy.Kind)),
		"namespace": structpb.NewStringValue(proxy.Namespace),
		"name":      structpb.NewStringValue(proxy.Name),
	}}
	name := cmp.Or(proxy.Name, string(proxy.Kind))
	return &corev3.Node{
		Id:       cmp.Or(id, name),
		Cluster:  name,
		Metadata: &structpb.Struct{Fields: map[string]*structpb.Value{metadataKey: structpb.NewStructValue(fields)}},
	}
}

// ProxyOf reads what [Node] wrote. The error wraps [model.ErrInvalidProxy].
func ProxyOf(node *corev3.Node) (model.Proxy, error) {
	fields := node.GetMetadata().GetFields()[metadataKey].GetStructValue().GetFields()
	if fields == nil {
		return model.Proxy{}, fmt.Errorf("%w: the node has no metadata.%s; start it from the output of \"xdskit bootstrap\"", model.ErrInvalidProxy, metadataKey)
	}
	proxy := model.Proxy{
		Kind:      model.ProxyKind(fields["kind"].GetStringValue()),
		Namespace: fields["namespace"].GetStringValue(),
		Name:      fields["name"].GetStringValue(),
	}
	return proxy, proxy.Validate()
}
