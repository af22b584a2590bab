package bootstrap

import (
	"cmp"
	"encoding/json"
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
	fields := &structpb.Struct{}
	encoded, _ := json.Marshal(proxy) // it is only strings
	_ = fields.UnmarshalJSON(encoded)
	name := cmp.Or(proxy.Name, string(proxy.Kind))
	return &corev3.Node{
		Id:       cmp.Or(id, name),
		Cluster:  name,
		Metadata: &structpb.Struct{Fields: map[string]*structpb.Value{metadataKey: structpb.NewStructValue(fields)}},
	}
}

// ProxyOf reads what [Node] wrote. The error wraps [model.ErrInvalidProxy].
func ProxyOf(node *corev3.Node) (proxy model.Proxy, err error) {
	fields := node.GetMetadata().GetFields()[metadataKey].GetStructValue()
	if fields == nil {
		return proxy, fmt.Errorf("%w: the node has no metadata.%s; start it from the output of \"xdskit bootstrap\"", model.ErrInvalidProxy, metadataKey)
	}
	encoded, err := fields.MarshalJSON()
	if err != nil || json.Unmarshal(encoded, &proxy) != nil {
		return proxy, fmt.Errorf("%w: each field of the node's metadata.%s must be a string", model.ErrInvalidProxy, metadataKey)
	}
	return proxy, proxy.Validate()
}
