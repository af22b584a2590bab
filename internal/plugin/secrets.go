package plugin

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"strings"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"

	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/internal/secret"
	"github.com/xdskit/xdskit/model"
)

// maxConfigBytes bounds a configuration once its Secrets are filled in.
const maxConfigBytes = 4 << 20

var (
	// jsonString ends in ":" for a key.
	jsonString     = regexp.MustCompile(`"(?:[^"\\]|\\.)*":?`)
	secretTemplate = regexp.MustCompile(`\$\{secret\.([^}]*)\}?`)
)

// IsEmpty reports whether a configuration has no field.
func IsEmpty(config json.RawMessage) bool {
	text := strings.Join(strings.Fields(string(config)), "")
	return text == "" || text == "null" || text == "{}"
}

// Configured returns a rule whose configuration is a JSON object, with the Secrets that its strings name filled in.
func (d *Draft) Configured(at *report.Field, match filter.PluginMatch, config json.RawMessage) filter.PluginRule {
	rule := filter.PluginRule{Match: match}
	if IsEmpty(config) {
		return rule
	}
	var compact bytes.Buffer
	if json.Compact(&compact, config) != nil || compact.Bytes()[0] != '{' || !utf8.Valid(config) {
		d.Problems.Addf(at, model.InvalidValue, d.Effect(), "must be a mapping")
		return filter.PluginRule{Match: match, Broken: true}
	}
	room := maxConfigBytes - compact.Len()
	rule.Config = jsonString.ReplaceAllStringFunc(compact.String(), func(literal string) string {
		var text string
		if rule.Broken || json.Unmarshal([]byte(literal), &text) != nil || !secretTemplate.MatchString(text) { // a key is no JSON
			return literal
		}
		text, ok := d.Fill(at, text, room)
		rule.Broken, room = !ok, room-len(text)
		filled, _ := json.Marshal(text) // it is a string
		return filter.SecretMark + string(filled)
	})
	if rule.Broken {
		rule.Config = ""
	}
	return rule
}

// Fill replaces each ${secret.NAME.KEY} in a text, in one pass, to at most limit bytes. A
// text that is not ok must not be used: a template left in it would be a known password.
func (d *Draft) Fill(at *report.Field, text string, limit int) (_ string, ok bool) {
	ok = true
	text = secretTemplate.ReplaceAllStringFunc(text, func(template string) string {
		value, refusal := d.secretValue(template)
		if limit -= len(value); limit < 0 {
			value, refusal = "", report.Refuse(model.InvalidValue, "it is too long with its Secrets filled in; name smaller ones")
		}
		if refusal != nil && ok && (refusal.Reason != model.SecretNotFound || !d.catalog.options.AssumeRefs) {
			d.Problems.Refused(at, d.Effect(), refusal)
		}
		ok = ok && refusal == nil
		return value
	})
	return text, ok
}

func (d *Draft) secretValue(template string) (string, *report.Refusal) {
	path, isClosed := strings.CutSuffix(strings.TrimPrefix(template, "${secret."), "}")
	object, field, _ := strings.Cut(path, ".")
	namespace, name, isQualified := strings.Cut(object, "/")
	if !isQualified {
		namespace, name = d.Key.Namespace, object
	}
	if !isClosed || namespace == "" || name == "" || field == "" {
		return "", report.Refuse(model.InvalidValue, "a template must be ${secret.NAME.KEY} or ${secret.NAMESPACE/NAME.KEY}")
	}
	key := d.Key.Sibling(kind.Secret, namespace, name)
	if namespace != d.Key.Namespace && !d.catalog.options.Plugins.AllowCrossNamespace {
		return "", report.Refuse(model.RefNotPermitted, "%s is in another namespace; move it, or set the option plugins.allowCrossNamespace", key)
	}
	written := input.Get[corev1.Secret](d.catalog.feed, d.run, key).Value
	value, hasField := secret.DataOf(cmp.Or(written, &corev1.Secret{}))[field]
	switch {
	case written == nil:
		return "", report.Refuse(model.SecretNotFound, "%s is not found; add it, or correct the name", key)
	case !hasField:
		return "", report.Refuse(model.InvalidValue, "%s has no key %.80q; add it, or correct the name", key, field)
	case !utf8.ValidString(value):
		return "", report.Refuse(model.InvalidValue, "the key %.80q of %s is not text; store it in base64", field, key)
	}
	return value, nil
}
