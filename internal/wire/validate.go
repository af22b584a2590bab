package wire

import (
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
)

// Validate runs Envoy's generated validation on a message and on each message that
// is packed inside it, which the generated code does not open.
func Validate(message proto.Message) error {
	if err := validateOne(message); err != nil {
		return err
	}
	return protorange.Range(message.ProtoReflect(), func(values protopath.Values) error {
		if last := values.Index(-1); last.Step.Kind() == protopath.AnyExpandStep {
			return validateOne(last.Value.Message().Interface())
		}
		return nil
	})
}

func validateOne(message proto.Message) error {
	if generated, ok := message.(interface{ Validate() error }); ok {
		return generated.Validate()
	}
	return nil
}
