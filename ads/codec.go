package ads

import (
	discoveryv3 "github.com/envoyproxy/go-control-plane/envoy/service/discovery/v3"
	"google.golang.org/grpc/encoding"
	grpcproto "google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/anypb"
)

// Below this average size, copying resources costs less than lending them.
const minLentSize = 16 << 10

// lendingCodec is gRPC's own, but does not copy large resources into each stream's
// response. A route configuration of a megabyte would else take a gigabyte while it
// goes out to a thousand proxies.
type lendingCodec struct{ encoding.CodecV2 }

func newLendingCodec() lendingCodec { return lendingCodec{encoding.GetCodecV2(grpcproto.Name)} }

func (c lendingCodec) Marshal(message any) (mem.BufferSlice, error) {
	switch r := message.(type) {
	case *discoveryv3.DiscoveryResponse:
		if areLarge(r.Resources, func(packed *anypb.Any) []byte { return packed.GetValue() }) {
			return lend(r.ProtoReflect(), "resources", "value")
		}
	case *discoveryv3.DeltaDiscoveryResponse:
		if areLarge(r.Resources, func(named *discoveryv3.Resource) []byte { return named.GetResource().GetValue() }) {
			return lend(r.ProtoReflect(), "resources", "resource", "value")
		}
	}
	return c.CodecV2.Marshal(message)
}

func areLarge[T any](resources []T, content func(T) []byte) bool {
	total := 0
	for _, resource := range resources {
		total += len(content(resource))
	}
	return total > minLentSize*len(resources)
}

// lend marshals a message as several buffers, among which the bytes at the end of a
// path of fields are the message's own.
func lend(message protoreflect.Message, path ...protoreflect.Name) (mem.BufferSlice, error) {
	field, rest := message.Descriptor().Fields().ByName(path[0]), message.New()
	for other, value := range message.Range {
		if other != field {
			rest.Set(other, value)
		}
	}
	head, err := proto.Marshal(rest.Interface())
	if err != nil {
		return nil, err
	}
	buffers := mem.BufferSlice{mem.SliceBuffer(head)}
	for _, value := range valuesOf(message, field) {
		var content mem.BufferSlice
		if len(path) == 1 {
			content = mem.BufferSlice{mem.SliceBuffer(value.Bytes())}
		} else if content, err = lend(value.Message(), path[1:]...); err != nil {
			return nil, err
		}
		prefix := protowire.AppendVarint(protowire.AppendTag(nil, field.Number(), protowire.BytesType), uint64(content.Len()))
		buffers = append(append(buffers, mem.SliceBuffer(prefix)), content...)
	}
	return buffers, nil
}

func valuesOf(message protoreflect.Message, field protoreflect.FieldDescriptor) []protoreflect.Value {
	if !message.Has(field) {
		return nil
	}
	value := message.Get(field)
	if !field.IsList() {
		return []protoreflect.Value{value}
	}
	values := make([]protoreflect.Value, value.List().Len())
	for i := range values {
		values[i] = value.List().Get(i)
	}
	return values
}
