package main

import (
	"fmt"
	"time"

	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	ratelimitv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/local_ratelimit/v3"
	typev3 "github.com/envoyproxy/go-control-plane/envoy/type/v3"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/wrapperspb"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

const (
	rateLimitFilter = "envoy.filters.http.local_ratelimit"
	rateLimitStats  = "rate_limit"
)

var rateLimitPolicyKind = schema.GroupKind{Group: "example.com", Kind: "RateLimitPolicy"}

// RateLimitPolicy limits the requests to an HTTPRoute. Each Envoy counts for itself,
// and for each match of the route apart.
type RateLimitPolicy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec struct {
		TargetRefs []gatewayv1.LocalPolicyTargetReference `json:"targetRefs"`
		Requests   uint32                                 `json:"requests"`
		Per        metav1.Duration                        `json:"per"`
	} `json:"spec"`
}

// rateLimitFilterConfig has no bucket, so the filter limits only the routes that bring one.
func rateLimitFilterConfig(model.HookContext) (proto.Message, error) {
	return &ratelimitv3.LocalRateLimit{StatPrefix: rateLimitStats}, nil
}

// applyRateLimit runs again only when the route or its policies change. If it fails,
// the route answers 500 rather than go unlimited.
func applyRateLimit(ctx model.HookContext, built *routev3.Route) error {
	policies := ctx.Policies(rateLimitPolicyKind, ctx.Sources()[0])
	if len(policies) == 0 {
		return nil
	}
	policy, err := model.As[RateLimitPolicy](policies[0]) // the oldest wins, as is usual in Gateway API
	if err != nil {
		return err
	}
	config, err := rateLimitConfig(policy)
	if err != nil {
		return model.Problem{Object: model.NewKey(rateLimitPolicyKind, policy.Namespace, policy.Name), Field: "spec", Message: err.Error()}
	}
	config.AddTo(built)
	return nil
}

func rateLimitConfig(policy *RateLimitPolicy) (route.FilterConfig, error) {
	requests, per := policy.Spec.Requests, policy.Spec.Per.Duration
	if requests == 0 || per < time.Second {
		return route.FilterConfig{}, fmt.Errorf("%d per %s is no limit; set requests, and a per of 1s or more", requests, per)
	}
	always := &corev3.RuntimeFractionalPercent{DefaultValue: &typev3.FractionalPercent{Numerator: 100}}
	return route.NewFilterConfig(rateLimitFilter, &ratelimitv3.LocalRateLimit{
		StatPrefix:     rateLimitStats,
		FilterEnabled:  always,
		FilterEnforced: always,
		TokenBucket: &typev3.TokenBucket{
			MaxTokens:     requests,
			TokensPerFill: wrapperspb.UInt32(requests),
			FillInterval:  durationpb.New(per),
		},
	})
}
