package route

import (
	"net/netip"

	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	matcherv3 "github.com/envoyproxy/go-control-plane/envoy/type/matcher/v3"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/wire"
)

// RateLimit gives a request the descriptor (rate: Rate, owner: Owner, remote_address: its
// client), for a rate limit filter of the listener.
type RateLimit struct {
	Rate, Owner string
	// Exempt clients get none.
	Exempt []netip.Prefix
}

func (l RateLimit) validate() error {
	var faults check.Faults
	faults.Add("rate", check.Name(l.Rate))
	faults.Add("owner", check.Name(l.Owner))
	for i, prefix := range l.Exempt {
		faults.Require(prefix.IsValid(), check.Item("exempt", i), "must be a range of addresses")
	}
	return faults.Err()
}

func (l RateLimit) build() *routev3.RateLimit {
	entry := func(key, value string) *routev3.RateLimit_Action {
		return &routev3.RateLimit_Action{ActionSpecifier: &routev3.RateLimit_Action_GenericKey_{
			GenericKey: &routev3.RateLimit_Action_GenericKey{DescriptorKey: key, DescriptorValue: escapeFormat(value)},
		}}
	}
	owner := entry("owner", l.Owner)
	if len(l.Exempt) > 0 {
		owner.ActionSpecifier = &routev3.RateLimit_Action_RemoteAddressMatch_{RemoteAddressMatch: &routev3.RateLimit_Action_RemoteAddressMatch{
			DescriptorKey:   "owner",
			DescriptorValue: escapeFormat(l.Owner),
			AddressMatcher:  &matcherv3.AddressMatcher{Ranges: wire.MatcherRanges(l.Exempt), InvertMatch: true},
		}}
	}
	client := &routev3.RateLimit_Action{ActionSpecifier: &routev3.RateLimit_Action_RemoteAddress_{RemoteAddress: &routev3.RateLimit_Action_RemoteAddress{}}}
	return &routev3.RateLimit{Actions: []*routev3.RateLimit_Action{entry("rate", l.Rate), owner, client}}
}
