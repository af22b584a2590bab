package ingress

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// A reading turns the annotations of an Ingress, or the keys of a ConfigMap, into settings.
type reading struct {
	work
	settings *settings
	// inherited are the settings that it began with.
	inherited *settings
}

const annotationsField = "metadata.annotations"

func annotationField(key string) *report.Field { return report.At(annotationsField + "." + key) }

// readAnnotations takes them in order. So of two spellings the one under nginx's prefix wins, as in Higress.
func (r *reading) readAnnotations(written map[string]string) {
	r.settings, r.inherited = r.config.defaults, r.config.defaults
	var keys []string
	for key, text := range written {
		if strings.TrimSpace(text) != "" && mayShapeTraffic(key) { // both controllers take an empty one for absent
			keys = append(keys, key)
		}
	}
	if len(keys) == 0 && len(r.problems.Unread) == 0 {
		return
	}
	r.settings = new(*r.inherited)
	r.settings.written = map[string]writing{}
	r.takeUnreadAnnotations()
	slices.Sort(keys)
	for _, key := range keys {
		if e, subject := r.recognize(key); e != nil {
			r.read(e, &value{reading: r, text: strings.TrimSpace(written[key]), subject: subject, at: annotationField(key)})
		} else {
			r.suspect(key)
		}
	}
	r.finish()
}

// takeUnreadAnnotations deals with those whose value is no string, such as an unquoted true.
func (r *reading) takeUnreadAnnotations() {
	for _, unread := range r.problems.Unread {
		if key, ok := strings.CutPrefix(unread.Field, annotationsField+"."); ok {
			scope := guessScope(key)
			r.problems.TakeUnread(annotationField(key), effectOf(scope))
			r.close(scope)
			r.suspect(key)
		}
	}
	if r.problems.TakeLost(report.At("metadata"), model.AnswersError, "annotations") || r.problems.TakeUnread(report.At("annotations"), model.AnswersError) {
		r.close(Paths)
	}
}

// read leaves the settings as they were if the value is invalid.
func (r *reading) read(e *entry, v *value) {
	if e.read == nil {
		r.lose(v.at, model.Unsupported, e.Guards, "%s", e.Effect)
		return
	}
	changed := *r.settings
	e.read(&changed, v)
	if v.refusal != nil {
		r.lose(v.at, v.refusal.Reason, e.Guards, "%s", v.refusal.Message)
		r.suspect(NginxPrefix + e.Name)
		return
	}
	*r.settings = changed
	r.settings.written[e.Name+v.subject] = writing{v.text, v.at}
}

// suspect takes a key that could not be read. Some would have changed which requests the Ingress claims.
func (r *reading) suspect(key string) {
	if meantPrefix(key) == "" {
		return
	}
	switch _, name := splitKey(key); nearestName(name) {
	case "canary":
		r.settings.canary.suspected = true
	case "use-regex", "full-path-regex", "rewrite-target":
		r.settings.matching.suspected = true
	}
}

// lose reports what is not carried out, and closes what it guards.
func (r *reading) lose(at *report.Field, reason model.Reason, scope Scope, format string, args ...any) {
	if scope == Hosts {
		format += "; until then its whole host is closed"
	}
	r.problems.Addf(at, reason, effectOf(scope), format, args...)
	r.close(scope)
}

// refuse is lose for a refusal, which may be nil. It reports whether there was one.
func (r *reading) refuse(at *report.Field, scope Scope, refusal *report.Refusal) bool {
	if refusal != nil {
		r.lose(at, refusal.Reason, scope, "%s", refusal.Message)
	}
	return refusal != nil
}

func (r *reading) close(scope Scope) { r.settings.closed = max(r.settings.closed, scope) }

func effectOf(scope Scope) model.Effect {
	if scope == Nothing {
		return model.Ignored
	}
	return model.AnswersError
}

// built returns a filter's settings, or reports why there are none.
func (r *reading) built(at *report.Field, scope Scope, config route.FilterConfig, err error) route.FilterConfig {
	if err != nil {
		r.lose(at, model.InvalidValue, scope, "%v", err)
	}
	return config
}

// dataOf returns that of a ConfigMap that an annotation names.
func (r *reading) dataOf(key model.Key) (map[string]string, *report.Refusal) {
	written := input.Get[corev1.ConfigMap](r.Feed, r.run, key)
	switch {
	case written.Value == nil:
		return nil, report.Refuse(model.ConfigMapNotFound, "%s is not found; add it, or correct the name", key)
	case len(written.Unread) > 0:
		return nil, report.Refuse(model.UnreadableField, "%s has a field that cannot be read; mend that", key)
	}
	return written.Value.Data, nil
}
