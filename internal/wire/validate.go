package wire

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	matcherv3 "github.com/envoyproxy/go-control-plane/envoy/type/matcher/v3"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/anypb"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/xdskit/xdskit/internal/check"
)

// Validate checks a message that no builder made, and each that is packed inside it.
// It runs Envoy's generated validation, and the checks that this is known to lack.
func Validate(message proto.Message) error {
	if message == nil || !message.ProtoReflect().IsValid() {
		return errors.New("the message is nil")
	}
	if _, err := proto.Marshal(message); err != nil {
		return errors.New("the message holds text that is not UTF-8")
	}
	return protorange.Options{Stable: true}.Range(message.ProtoReflect(), func(values protopath.Values) error {
		last := values.Index(-1)
		inner, ok := last.Value.Interface().(protoreflect.Message)
		if !ok {
			return nil
		}
		// Generated validation covers all that is inside, but stops at an Any.
		generated, ok := inner.Interface().(interface{ Validate() error })
		if step := last.Step.Kind(); ok && (step == protopath.RootStep || step == protopath.AnyExpandStep) {
			if err := generated.Validate(); err != nil {
				return err
			}
		}
		if err := checkBeyondGenerated(inner.Interface()); err != nil {
			return fmt.Errorf("%s: %w", values.Path, err)
		}
		return nil
	}, nil)
}

func checkBeyondGenerated(message proto.Message) error {
	switch m := message.(type) {
	case *matcherv3.RegexMatcher:
		_, err := check.Regex(m.Regex)
		return err
	case *durationpb.Duration:
		if m.CheckValid() != nil || m.AsDuration() < 0 || m.AsDuration() == math.MaxInt64 {
			return errors.New("the duration is negative or too long")
		}
	case *routev3.Route:
		return checkHeaderEdits(m)
	case *routev3.VirtualHost:
		return checkHeaderEdits(m)
	case *routev3.WeightedCluster_ClusterWeight:
		return checkHeaderEdits(m)
	case *routev3.WeightedCluster:
		var total uint64
		for _, c := range m.Clusters {
			total += uint64(c.GetWeight().GetValue())
		}
		if total == 0 || total > math.MaxUint32 {
			return errors.New("the weights must add up to between 1 and 4294967295")
		}
	case *routev3.DirectResponseAction:
		if len(m.GetBody().GetInlineBytes())+len(m.GetBody().GetInlineString()) > check.MaxResponseBody {
			return fmt.Errorf("the body is longer than %d bytes", check.MaxResponseBody)
		}
	case *corev3.HeaderValueOption:
		return check.HeaderFormat(m.GetHeader().GetValue())
	}
	return nil
}

func checkHeaderEdits(m interface {
	GetRequestHeadersToAdd() []*corev3.HeaderValueOption
	GetResponseHeadersToAdd() []*corev3.HeaderValueOption
	GetRequestHeadersToRemove() []string
	GetResponseHeadersToRemove() []string
}) (err error) {
	for _, name := range slices.Concat(m.GetRequestHeadersToRemove(), m.GetResponseHeadersToRemove()) {
		err = cmp.Or(err, check.EditableHeader(name))
	}
	for _, added := range slices.Concat(m.GetRequestHeadersToAdd(), m.GetResponseHeadersToAdd()) {
		err = cmp.Or(err, check.EditableHeader(added.GetHeader().GetKey()))
	}
	return err
}

// Adopt checks a message that no builder made, and returns a copy that is
// deterministic and shares nothing with it.
func Adopt[M proto.Message](message M) (M, error) {
	if err := Validate(message); err != nil {
		return message, err
	}
	message = proto.CloneOf(message)
	repack(message)
	return message, nil
}

// repack marshals again, deterministically, each message that is packed inside one
// that no builder made. anypb.New orders the entries of maps at random.
func repack(message proto.Message) {
	_ = protorange.Options{}.Range(message.ProtoReflect(), nil, func(values protopath.Values) error { // only this could fail
		if last := values.Index(-1); last.Step.Kind() == protopath.AnyExpandStep {
			if packed, ok := values.Index(-2).Value.Message().Interface().(*anypb.Any); ok {
				packed.Value = Pack(last.Value.Message().Interface()).Value
			}
		}
		return nil
	})
}
