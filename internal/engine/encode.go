package engine

import (
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"github.com/xdskit/xdskit/internal/wire"
)

// These queue a message that is built already. Where there are thousands, the
// building goes into the queue too.

func (e *Engine) encodeResource(typeURL, name string, message proto.Message, children []*wire.Part) *wire.Resource {
	return e.queue.Resource(typeURL, name, func(encoder *wire.Encoder) wire.Part { return encoder.Message(message, children) })
}

func (e *Engine) encodeField(number protowire.Number, message proto.Message, children []*wire.Part) *wire.Part {
	return e.queue.Part(func(encoder *wire.Encoder) wire.Part { return encoder.Field(number, message, children) })
}
