package ingress

import (
	"cmp"
	"math"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

// A value is the text of an annotation or of a ConfigMap's key. Its methods parse it, and note the
// first fault. Their messages never quote it, as it may hold a credential.
type value struct {
	*reading
	text string
	// subject is the header or parameter that the annotation's name ends in.
	subject string
	at      *report.Field
	refusal *report.Refusal
}

func (v *value) fail(reason model.Reason, format string, args ...any) {
	v.refusal = cmp.Or(v.refusal, report.Refuse(reason, format, args...))
}

func (v *value) require(ok bool, format string, args ...any) {
	if !ok {
		v.fail(model.InvalidValue, format, args...)
	}
}

func (v *value) check(err error) {
	if err != nil {
		v.fail(model.InvalidValue, "%v", check.Unnamed(err))
	}
}

// differs reports a value that is carried out, but not quite as written.
func (v *value) differs(format string, args ...any) {
	v.problems.Addf(v.at, model.Unsupported, model.Approximated, format, args...)
}

// checked returns the text, if a check accepts it.
func (v *value) checked(accept func(string) error) string {
	v.check(accept(v.text))
	return v.text
}

func (v *value) flag() bool {
	on, err := strconv.ParseBool(v.text)
	v.require(err == nil, `must be "true" or "false"`)
	return on
}

func (v *value) onOff() bool { return v.oneOf("on", "off") == "on" }

// oneOf ignores case, and returns the choice as it is listed.
func (v *value) oneOf(choices ...string) string {
	at := slices.IndexFunc(choices, func(choice string) bool { return strings.EqualFold(choice, v.text) })
	v.require(at >= 0, "must be one of %s", strings.Join(choices, ", "))
	return choices[max(at, 0)]
}

func (v *value) number(lowest, highest uint32) uint32 {
	n, err := strconv.ParseUint(v.text, 10, 32)
	v.require(err == nil && uint32(n) >= lowest && uint32(n) <= highest, "must be a whole number from %d to %d", lowest, highest)
	return uint32(n)
}

func (v *value) count() uint32 { return v.number(0, math.MaxInt32) }

func (v *value) seconds() time.Duration {
	n, err := strconv.ParseUint(v.text, 10, 31)
	v.require(err == nil, "must be a whole number of seconds, with no unit")
	return time.Duration(n) * time.Second
}

// size reads bytes as nginx writes them, such as "8m".
func (v *value) size() uint64 {
	digits, shift := strings.ToLower(v.text), 0
	if unit := strings.IndexByte("bkmg", digits[len(digits)-1]); unit >= 0 {
		digits, shift = digits[:len(digits)-1], 10*unit
	}
	n, err := strconv.ParseUint(digits, 10, 63-shift)
	v.require(err == nil, "must be a number of bytes, which may end in k, m or g")
	return n << shift
}

// list splits at commas.
func (v *value) list() []string {
	var items []string
	for item := range strings.SplitSeq(v.text, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	v.require(len(items) > 0, "must list something")
	return items
}

// listOf is list for items that a check must accept.
func (v *value) listOf(accept func(string) error) []string {
	items := v.list()
	for _, item := range items {
		v.check(accept(item))
	}
	return items
}

func (v *value) ranges() []netip.Prefix {
	var prefixes []netip.Prefix
	for _, item := range v.list() {
		prefix, err := check.Prefix(item)
		v.check(err)
		prefixes = append(prefixes, prefix)
	}
	return prefixes
}

func (v *value) regex() string {
	_, err := check.Regex(v.text)
	v.check(err)
	return v.text
}

// containing returns an expression for the whole of each text in which a valid pattern finds a match.
func (v *value) containing() string {
	whole := ".*(?:" + v.regex() + ").*"
	_, err := check.Regex(whole)
	v.check(err)
	return whole
}

// reference reads "NAME" or "NAMESPACE/NAME".
func (v *value) reference(groupKind schema.GroupKind) model.Key {
	from := v.problems.Object
	namespace, name, qualified := strings.Cut(v.text, "/")
	if !qualified {
		namespace, name = from.Namespace, v.text
	}
	v.require(check.Label(namespace) == nil && check.Hostname(name) == nil, "must be the NAME or NAMESPACE/NAME of a %s", groupKind.Kind)
	if namespace != from.Namespace && !v.config.crossNamespace && from.GroupKind() == kind.Ingress {
		v.fail(model.RefNotPermitted, "the %s is in another namespace; move it, or set the option ingress.allowCrossNamespace", groupKind.Kind)
	}
	return from.Sibling(groupKind, namespace, name)
}

// needsLua fails where the options forbid scripts.
func (v *value) needsLua() {
	if v.Options.Ingress.DisableLua {
		v.fail(model.Unsupported, "it needs Lua, which the option ingress.disableLua forbids; remove one of the two")
	}
}
