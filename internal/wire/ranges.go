package wire

import (
	"net/netip"

	xdscorev3 "github.com/cncf/xds/go/xds/core/v3"
	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

// Range returns a range of addresses as an Envoy message.
func Range(prefix netip.Prefix) *corev3.CidrRange {
	return &corev3.CidrRange{AddressPrefix: prefix.Addr().String(), PrefixLen: wrapperspb.UInt32(uint32(prefix.Bits()))}
}

// MatcherRanges is Range for a matcher, which has a message of its own.
func MatcherRanges(prefixes []netip.Prefix) []*xdscorev3.CidrRange {
	ranges := make([]*xdscorev3.CidrRange, len(prefixes))
	for i, prefix := range prefixes {
		ranges[i] = &xdscorev3.CidrRange{AddressPrefix: prefix.Addr().String(), PrefixLen: wrapperspb.UInt32(uint32(prefix.Bits()))}
	}
	return ranges
}
