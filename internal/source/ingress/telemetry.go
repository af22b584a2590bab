package ingress

import (
	"strings"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

func telemetryFamily() Family {
	return Family{Title: "Logs and traces", Annotations: []Annotation{
		{
			Name:   "enable-access-log",
			read:   func(s *settings, v *value) { s.telemetry.unlogged = !v.flag() },
			Effect: "With `false`, its requests stay out of the access log that the option `listeners.http.accessLog` sets",
		},
		{
			Name:   "enable-opentelemetry",
			Key:    "enable-opentelemetry",
			read:   func(s *settings, v *value) { s.telemetry.traced = v.flag() },
			Effect: "Whether its requests start traces. The ConfigMap or the options must name a collector",
		},
		{Name: "opentelemetry-operation-name", Key: "opentelemetry-operation-name", read: readOperation, Effect: "The name of their spans, without variables"},
		{
			Name:   "opentelemetry-trust-incoming-span",
			Grade:  Ignored,
			Key:    "opentelemetry-trust-incoming-span",
			Effect: "a caller's trace is always continued; remove it",
		},
		{Name: "enable-rewrite-log", Grade: Ignored, Effect: "Envoy has no log of rewrites; remove it"},
	}}
}

type telemetry struct {
	unlogged, traced bool
	operation        string
}

func readOperation(s *settings, v *value) {
	s.telemetry.operation = v.checked(check.HeaderValue)
	v.require(!strings.Contains(v.text, "$"), "cannot hold variables; write it out")
}

func (r *rule) applyTelemetry() {
	t, frame := &r.settings.telemetry, r.config.frame
	if t.unlogged && frame.Filters.Logs {
		r.use(filter.Unlogged())
	}
	switch differs := t.traced != r.config.defaults.telemetry.traced; {
	case frame.HTTP.Tracing == nil && differs && t.traced:
		r.skip("enable-opentelemetry", report.Refuse(model.ServiceNotFound, "there is no collector; set otlp-collector-host in the controller's ConfigMap"))
	case frame.HTTP.Tracing == nil:
	case differs && t.traced:
		r.spec.Tracing = &route.Tracing{SamplePercent: &r.config.samplePercent, Operation: t.operation}
	case differs:
		r.spec.Tracing = &route.Tracing{SamplePercent: new(0.0)}
	case t.operation != "":
		r.spec.Tracing = &route.Tracing{Operation: t.operation}
	}
}
