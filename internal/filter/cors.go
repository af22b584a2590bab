package filter

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	corsv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/cors/v3"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/route"
)

const corsName = "envoy.filters.http.cors"

// CORS answers preflight requests, and marks responses, for some origins.
type CORS struct {
	// Origins have no name.
	Origins                         []route.ValueMatch
	Methods, Headers, ExposeHeaders []string
	MaxAge                          *time.Duration
	Credentials                     bool
	// AnswerUnmatched keeps the preflight requests of other origins from the backend.
	AnswerUnmatched bool
}

func corsFilter() listener.HTTPFilter {
	return listener.HTTPFilter{Name: corsName, Config: &corsv3.Cors{}, Disabled: true}
}

// Config returns the settings of a route, or why Envoy would refuse them.
func (c CORS) Config(site route.Site) (route.FilterConfig, error) {
	policy := &corsv3.CorsPolicy{
		AllowMethods:                 strings.Join(c.Methods, ","),
		AllowHeaders:                 strings.Join(c.Headers, ","),
		ExposeHeaders:                strings.Join(c.ExposeHeaders, ","),
		AllowCredentials:             wrapperspb.Bool(c.Credentials),
		ForwardNotMatchingPreflights: wrapperspb.Bool(!c.AnswerUnmatched),
	}
	if err := check.HeaderValue(policy.AllowMethods + policy.AllowHeaders + policy.ExposeHeaders); err != nil {
		return route.FilterConfig{}, fmt.Errorf("a list of methods or headers %w", err)
	}
	for _, origin := range c.Origins {
		if err := origin.Type.Validate(origin.Value); err != nil {
			return route.FilterConfig{}, fmt.Errorf("an origin: %w", err)
		}
		policy.AllowOriginStringMatch = append(policy.AllowOriginStringMatch, origin.Type.Build(origin.Value, site))
	}
	if c.MaxAge != nil {
		policy.MaxAge = strconv.FormatInt(int64(*c.MaxAge/time.Second), 10)
	}
	return route.NewFilterConfig(corsName, policy)
}
