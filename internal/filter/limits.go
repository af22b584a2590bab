package filter

import (
	"cmp"
	"fmt"
	"math"
	"net/http"
	"time"

	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	ratelimitv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/common/ratelimit/v3"
	localratelimitv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/local_ratelimit/v3"
	typev3 "github.com/envoyproxy/go-control-plane/envoy/type/v3"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/route"
)

// ClientLimitsName is that of the filter which limits rates, and of the resource with its
// settings. A bucket in a route's own settings would refill at each change to its table.
const ClientLimitsName = "xdskit/limits"

// maxClients is how many have a bucket at one rate. The least recent is forgotten.
const maxClients = 100_000

// Rate lets Requests pass in each Period, and Burst at once.
type Rate struct {
	Requests uint32
	Period   time.Duration
	Burst    uint32
}

// String returns the name by which a [route.RateLimit] asks for the rate.
func (r Rate) String() string { return fmt.Sprintf("%d/%s+%d", r.Requests, r.Period, r.Burst) }

// Compare orders rates.
func (r Rate) Compare(other Rate) int {
	return cmp.Or(cmp.Compare(r.Period, other.Period), cmp.Compare(r.Requests, other.Requests), cmp.Compare(r.Burst, other.Burst))
}

func (r Rate) bucket() *typev3.TokenBucket {
	return &typev3.TokenBucket{MaxTokens: r.Burst, TokensPerFill: wrapperspb.UInt32(r.Requests), FillInterval: durationpb.New(r.Period)}
}

func clientLimitsFilter() listener.HTTPFilter {
	return listener.HTTPFilter{Name: ClientLimitsName, Config: &localratelimitv3.LocalRateLimit{}, Disabled: true, Discovered: true}
}

// ClientLimits returns the resource that gives each client of each owner a bucket at each of some rates.
func ClientLimits(rates []Rate, status int) *corev3.TypedExtensionConfig {
	settings := limitTo(Rate{Requests: math.MaxUint32, Period: time.Second, Burst: math.MaxUint32}) // for the exempt
	settings.Status = &typev3.HttpStatus{Code: typev3.StatusCode(status)}
	settings.AlwaysConsumeDefaultTokenBucket, settings.MaxDynamicDescriptors = wrapperspb.Bool(false), wrapperspb.UInt32(maxClients)
	for _, rate := range rates {
		entries := []*ratelimitv3.RateLimitDescriptor_Entry{{Key: "rate", Value: rate.String()}, {Key: "owner"}, {Key: "remote_address"}}
		settings.Descriptors = append(settings.Descriptors, &ratelimitv3.LocalRateLimitDescriptor{Entries: entries, TokenBucket: rate.bucket()})
	}
	return wire.Extension(ClientLimitsName, settings)
}

// IsLimitStatus reports whether Envoy can answer a request over its limit with a status.
func IsLimitStatus(status int) bool {
	return status >= http.StatusBadRequest && status <= math.MaxInt32 && typev3.StatusCode_name[int32(status)] != ""
}

// PerClient returns the settings of a route that has a [route.RateLimit].
func PerClient() route.FilterConfig { return mustConfig(ClientLimitsName, nil) }

// PerRoute returns the settings of a route with one bucket for all its clients. It answers 429.
func PerRoute(rate Rate) route.FilterConfig { return mustConfig(ClientLimitsName, limitTo(rate)) }

func limitTo(rate Rate) *localratelimitv3.LocalRateLimit {
	always := &corev3.RuntimeFractionalPercent{DefaultValue: &typev3.FractionalPercent{Numerator: 100}} // unset means never
	return &localratelimitv3.LocalRateLimit{StatPrefix: "limits", TokenBucket: rate.bucket(), FilterEnabled: always, FilterEnforced: always}
}
