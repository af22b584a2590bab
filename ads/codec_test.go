package ads

import (
	"bytes"
	"slices"
	"testing"

	discoveryv3 "github.com/envoyproxy/go-control-plane/envoy/service/discovery/v3"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"
)

func TestLargeResourcesAreLentAndDecodeTheSame(t *testing.T) {
	large, small := &anypb.Any{TypeUrl: "large", Value: bytes.Repeat([]byte("x"), 1<<20)}, &anypb.Any{TypeUrl: "empty"}
	for _, response := range []proto.Message{
		&discoveryv3.DiscoveryResponse{Nonce: "1", VersionInfo: "v", Resources: []*anypb.Any{large, small}},
		&discoveryv3.DeltaDiscoveryResponse{Nonce: "1", RemovedResources: []string{"gone"}, Resources: []*discoveryv3.Resource{
			{Name: "a", Version: "v", Resource: large}, {Name: "b", Resource: small}, {Name: "c"},
		}},
	} {
		codec, decoded := newLendingCodec(), response.ProtoReflect().New().Interface()
		buffers, err := codec.Marshal(response)
		if err != nil {
			t.Fatal(err)
		}
		if !slices.ContainsFunc(buffers, func(b mem.Buffer) bool { return b.Len() > 0 && &b.ReadOnlyData()[0] == &large.Value[0] }) {
			t.Errorf("%T: the resource was copied", response)
		}
		if err := codec.Unmarshal(buffers, decoded); err != nil || !proto.Equal(response, decoded) {
			t.Errorf("%T decodes to something else, with the error %v", response, err)
		}
	}
}
