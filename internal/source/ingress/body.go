package ingress

import (
	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

func bodyFamily() Family {
	const tuning = "Envoy buffers by flow control, and has nothing to tune; remove it"
	return Family{Title: "Bodies and buffers", Annotations: []Annotation{
		{
			Name:   "proxy-body-size",
			Key:    "proxy-body-size",
			read:   func(s *settings, v *value) { s.body.MaxBytes = v.size() },
			Effect: "413 for a larger body; by default `1m`, and 0 for no limit. Websockets are not counted",
		},
		{
			Name:   "proxy-request-buffering",
			Grade:  Partly,
			Key:    "proxy-request-buffering",
			read:   func(s *settings, v *value) { s.body.Buffer = v.onOff() },
			Effect: "Bodies stream unless this is written `on`. They are then read first, into memory, so that needs a `proxy-body-size` other than 0",
		},
		{Name: "client-body-buffer-size", Grade: Ignored, Key: "client-body-buffer-size", Effect: tuning},
		{Name: "proxy-buffering", Grade: Ignored, Key: "proxy-buffering", Effect: tuning},
		{Name: "proxy-buffer-size", Grade: Ignored, Key: "proxy-buffer-size", Effect: "a response's headers may always be 60 KiB; remove it"},
		{Name: "proxy-buffers-number", Grade: Ignored, Key: "proxy-buffers-number", Effect: tuning},
		{Name: "proxy-busy-buffers-size", Grade: Ignored, Key: "proxy-busy-buffers-size", Effect: tuning},
		{Name: "proxy-max-temp-file-size", Grade: Ignored, Key: "proxy-max-temp-file-size", Effect: tuning},
	}}
}

type body struct {
	filter.Body
	// config is zero for no limit.
	config route.FilterConfig
}

func (r *reading) finishBody() {
	switch b := &r.settings.body; {
	case b.MaxBytes == 0:
		b.config = route.FilterConfig{}
		if b.Buffer && r.settings.has("proxy-request-buffering") {
			r.lose(r.settings.at("proxy-request-buffering"), model.Unsupported, Nothing,
				"a body of any size cannot be held in memory, so it streams; set proxy-body-size")
		}
	case b.Body != r.inherited.body.Body || b.config == (route.FilterConfig{}):
		b.config = b.Config()
	}
}

func (r *rule) applyBody() { r.override(r.config.defaults.body.config, r.settings.body.config) }
