package istio

import (
	"math"
	"net/netip"
	"time"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/durationpb"
	"k8s.io/utils/ptr"

	"github.com/xdskit/xdskit/internal/check"
)

const million = 1_000_000

// values checks the fields of one section, which stands or falls as a whole.
type values struct{ check.Faults }

// timeout returns zero for an unset one.
func (v *values) timeout(field string, written *durationpb.Duration) time.Duration {
	return ptr.Deref(v.optionalTimeout(field, written), 0)
}

func (v *values) optionalTimeout(field string, written *durationpb.Duration) *time.Duration {
	if written == nil {
		return nil
	}
	duration := written.AsDuration()
	v.Add(field, check.Timeout(&duration))
	return &duration
}

func (v *values) count(field string, written int32) uint32 {
	v.Require(written >= 0, field, "must not be negative")
	return uint32(written)
}

func (v *values) port(field string, written uint32) uint16 {
	v.Add(field, check.Port(written))
	return uint16(written)
}

// optionalPort returns zero for an unset one.
func (v *values) optionalPort(field string, written uint32) uint16 {
	if written == 0 {
		return 0
	}
	return v.port(field, written)
}

func (v *values) perMillion(field string, percent float64) uint32 {
	if err := check.Percent(percent); err != nil {
		v.Add(field, err)
		return 0
	}
	return uint32(math.Round(percent * million / 100))
}

// prefix reads an IP address, with or without a prefix length.
func (v *values) prefix(field, written string) netip.Prefix {
	prefix, err := check.Prefix(written)
	v.Add(field, err)
	return prefix
}

// address returns zero for an unset one.
func (v *values) address(field, written string) netip.Addr {
	if written == "" {
		return netip.Addr{}
	}
	address, err := check.IP(written)
	v.Add(field, err)
	return address
}

// path accepts an unset one.
func (v *values) path(field, written string) string {
	if written != "" {
		v.Add(field, check.FilePath(written))
	}
	return written
}

func (v *values) names(field string, written []string) []string {
	for i, name := range written {
		v.AddItem(field, i, check.Name(name))
	}
	return written
}

// known requires an enum's value to have a name. One that is written as a number may not.
func (v *values) known(field string, written protoreflect.Enum) {
	v.Require(written.Descriptor().Values().ByNumber(written.Number()) != nil, field, "is not a known value")
}
