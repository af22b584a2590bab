package ingress

import (
	"cmp"
	"math"
	"net/netip"
	"time"

	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

func limitFamily() Family {
	exempt := func(s *settings, v *value) { s.limits.exempt = v.ranges() }
	rate := func(field func(*limits) *uint32) func(*settings, *value) {
		return func(s *settings, v *value) { *field(&s.limits) = v.count() }
	}
	multiplier := func(s *settings, v *value) { s.limits.multiplier = v.count() }
	return Family{Title: "Rate limits", Protects: true, Annotations: []Annotation{
		{
			Name:   "limit-rps",
			Grade:  Partly,
			Guards: Paths,
			read:   rate(func(l *limits) *uint32 { return &l.perSecond }),
			Effect: "Requests a second for each client of the Ingress; more get 503. " +
				"Plain HTTP, each TLS server name, and websockets count apart. " +
				"Buckets refill when a rate that no Ingress had appears, or the last use of one goes",
		},
		{Name: "limit-rpm", Grade: Partly, Guards: Paths, read: rate(func(l *limits) *uint32 { return &l.perMinute }), Effect: "The same, a minute"},
		{
			Name:   "limit-burst-multiplier",
			Grade:  Partly,
			Guards: Paths,
			read:   multiplier,
			Effect: "That many times the rate, and one more, pass at once; by default 5",
		},
		{Name: "limit-allowlist", Grade: Partly, Guards: Paths, read: exempt, Effect: "The clients that those limits leave alone"},
		{Name: "limit-whitelist", Grade: Partly, Guards: Paths, read: exempt, Effect: "Its older name"},
		{
			Name:   "limit-rate",
			Grade:  Partly,
			Key:    "limit-rate",
			read:   func(s *settings, v *value) { s.limits.throttle = readThrottle(v) },
			Effect: "KiB a second for each response, where nginx counted a connection",
		},
		{
			Name:   "route-limit-rps",
			Of:     Higress,
			Guards: Paths,
			read:   rate(func(l *limits) *uint32 { return &l.routePerSecond }),
			Effect: "Requests a second for each route, from all clients; more get 429",
		},
		{
			Name:   "route-limit-rpm",
			Of:     Higress,
			Guards: Paths,
			read:   rate(func(l *limits) *uint32 { return &l.routePerMinute }),
			Effect: "The same, a minute. It wins over the other",
		},
		{Name: "route-limit-burst-multiplier", Of: Higress, Guards: Paths, read: multiplier, Effect: "That many times the rate pass at once; by default 5"},
		{Name: "limit-connections", Grade: Ignored, Effect: "Envoy cannot count one client's connections; use limit-rps against overload"},
		{Name: "limit-rate-after", Grade: Ignored, Key: "limit-rate-after", Effect: "limit-rate applies from the first byte; remove it"},
	}}
}

type limits struct {
	perSecond, perMinute           uint32
	routePerSecond, routePerMinute uint32
	multiplier                     uint32
	exempt                         []netip.Prefix
	throttle                       route.FilterConfig
}

func readThrottle(v *value) route.FilterConfig {
	rate := v.count()
	if rate == 0 {
		return route.FilterConfig{}
	}
	config, err := filter.Fault{KiBPerSecond: uint64(rate)}.Config()
	v.check(err)
	return config
}

func (l *limits) rate(requests uint32, period time.Duration, extra uint64) filter.Rate {
	burst := uint64(requests)*uint64(cmp.Or(l.multiplier, 5)) + extra
	return filter.Rate{Requests: requests, Period: period, Burst: uint32(min(burst, math.MaxUint32))}
}

func (r *rule) applyLimits() {
	l := &r.settings.limits
	r.use(l.throttle)
	switch {
	case l.routePerMinute+l.routePerSecond > 0 && l.perSecond+l.perMinute > 0:
		r.fail("route-limit-rps", report.Refuse(model.Conflict, "a rule cannot have both a limit for each client and one for all; remove one"))
	case l.routePerMinute > 0:
		r.use(filter.PerRoute(l.rate(l.routePerMinute, time.Minute, 0)))
	case l.routePerSecond > 0:
		r.use(filter.PerRoute(l.rate(l.routePerSecond, time.Second, 0)))
	case l.perSecond+l.perMinute > 0:
		r.use(filter.PerClient())
		r.limitClients(l.rate(l.perSecond, time.Second, 1))
		r.limitClients(l.rate(l.perMinute, time.Minute, 1))
	}
}

func (r *rule) limitClients(rate filter.Rate) {
	if rate.Requests > 0 {
		r.rates.Emit(r.run, r.id, rate)
		r.spec.RateLimits = append(r.spec.RateLimits, route.RateLimit{Rate: rate.String(), Owner: r.object.Key.String(), Exempt: r.settings.limits.exempt})
	}
}
