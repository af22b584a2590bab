package ingress

import (
	"fmt"
	"slices"
	"strings"

	"github.com/xdskit/xdskit/route"
)

func matchingFamily() Family {
	condition := func(valueType route.ValueType, pseudo string, inQuery bool) func(*settings, *value) {
		return func(s *settings, v *value) {
			s.matching.add(v, route.ValueMatch{Name: pseudo + v.subject, Type: valueType, Value: v.text}, inQuery)
		}
	}
	return Family{Title: "Matching", Annotations: []Annotation{
		{
			Name:   "use-regex",
			Of:     Both,
			Grade:  Partly,
			Guards: Paths,
			read:   func(s *settings, v *value) { s.matching.regex = v.flag() },
			Effect: "Paths are regular expressions, anchored at the start. " +
				"In the nginx dialect that goes for every path of the host, and case is ignored. " +
				"They are RE2: one with lookaround or backreferences closes all below its literal start",
		},
		{
			Name:   "full-path-regex",
			Of:     Higress,
			Guards: Paths,
			read:   func(s *settings, v *value) { s.matching.wholeRegex = v.flag() },
			Effect: "Paths are regular expressions for the whole path",
		},
		{
			Name:   "ignore-path-case",
			Of:     HigressEitherPrefix,
			read:   func(s *settings, v *value) { s.matching.ignoreCase = v.flag() },
			Effect: "Paths match in any case",
		},
		{Name: "match-method", Of: Higress, Guards: Paths, read: readMethods, Effect: "Only requests with one of these methods match"},
		{Name: "exact-match-header-", Of: Higress, Guards: Paths, read: condition(route.ValueExact, "", false), Effect: "The header must have this value"},
		{Name: "prefix-match-header-", Of: Higress, Guards: Paths, read: condition(route.ValuePrefix, "", false), Effect: "The header must start so"},
		{Name: "regex-match-header-", Of: Higress, Guards: Paths, read: condition(route.ValueRegex, "", false), Effect: "All of the header must match"},
		{
			Name:   "exact-match-pseudo-header-",
			Of:     Higress,
			Guards: Paths,
			read:   condition(route.ValueExact, ":", false),
			Effect: "`authority`, `method`, `path` or `scheme` must have this value",
		},
		{Name: "prefix-match-pseudo-header-", Of: Higress, Guards: Paths, read: condition(route.ValuePrefix, ":", false), Effect: "It must start so"},
		{Name: "regex-match-pseudo-header-", Of: Higress, Guards: Paths, read: condition(route.ValueRegex, ":", false), Effect: "All of it must match"},
		{Name: "exact-match-query-", Of: Higress, Guards: Paths, read: condition(route.ValueExact, "", true), Effect: "The query parameter must have this value"},
		{Name: "prefix-match-query-", Of: Higress, Guards: Paths, read: condition(route.ValuePrefix, "", true), Effect: "The query parameter must start so"},
		{Name: "regex-match-query-", Of: Higress, Guards: Paths, read: condition(route.ValueRegex, "", true), Effect: "All of the query parameter must match"},
	}}
}

type matching struct {
	regex, wholeRegex, ignoreCase bool
	// suspected says that an annotation which may have made the paths expressions could not be read.
	suspected      bool
	methods        []string
	headers, query []route.ValueMatch
	// conditions is all of the last three as one text.
	conditions string
}

func (m *matching) add(v *value, condition route.ValueMatch, inQuery bool) {
	if inQuery {
		m.query = append(slices.Clip(m.query), condition)
	} else {
		m.headers = append(slices.Clip(m.headers), condition)
	}
	v.check(route.Match{Headers: m.headers, QueryParams: m.query}.Validate())
}

func readMethods(s *settings, v *value) {
	known := []string{"CONNECT", "DELETE", "GET", "HEAD", "OPTIONS", "PATCH", "POST", "PUT", "TRACE"}
	written := strings.Fields(strings.ToUpper(v.text))
	s.matching.methods = slices.DeleteFunc(slices.Clone(known), func(method string) bool { return !slices.Contains(written, method) })
	v.require(len(s.matching.methods) > 0, "must list some of %s, with spaces between them", strings.Join(known, " "))
	if v.refusal == nil && slices.ContainsFunc(written, func(method string) bool { return !slices.Contains(known, method) }) {
		v.differs("only %s are methods, and the rest is left out; correct it", strings.Join(s.matching.methods, " and "))
	}
}

func (r *reading) finishMatching() {
	if m := &r.settings.matching; len(m.methods)+len(m.headers)+len(m.query) > 0 {
		m.conditions = fmt.Sprintf("%q %#v %#v", m.methods, m.headers, m.query)
	}
}
