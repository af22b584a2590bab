// Package wire turns Envoy messages into deterministic bytes with a content hash.
package wire

import (
	"fmt"

	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"
)

const typeURLPrefix = "type.googleapis.com/"

// Pack returns message as an Any with deterministic bytes, which anypb.New does
// not promise.
//
// Marshalling fails only on text that is not UTF-8, which validation excludes.
// Should a caller skip validation, the Any has no type and Envoy rejects it.
func Pack(message proto.Message) *anypb.Any {
	packed := new(anypb.Any)
	if err := anypb.MarshalFrom(packed, message, proto.MarshalOptions{Deterministic: true}); err != nil {
		return &anypb.Any{Value: fmt.Append(nil, err)}
	}
	return packed
}

// TypeURL returns the type URL of a message.
func TypeURL(message proto.Message) string {
	return typeURLPrefix + string(proto.MessageName(message))
}

// Extension returns a message as the settings of an extension.
func Extension(name string, config proto.Message) *corev3.TypedExtensionConfig {
	return &corev3.TypedExtensionConfig{Name: name, TypedConfig: Pack(config)}
}
