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

// Node returns a node that tells a server which proxy it is, for a bootstrap of your own. It belongs
// to the caller. The id only names the node in logs; if empty, it is the proxy's name, or else its kind.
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

// ProxyOf returns the proxy that [Node] wrote in a node's metadata. The error, for a node with no
// valid one, wraps [model.ErrInvalidProxy].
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
