package hosts

import (
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

const ruleMark = "/rule/"

// RulePrefix returns what the names of all an object's routes start with.
func RulePrefix(object model.Key) string {
	return object.Kind + "/" + object.Namespace + "/" + object.Name + ruleMark
}

// CanaryMark returns what the names of the routes have that a canary Ingress adds to another's rule.
func CanaryMark(canary model.Key) string {
	return "/canary/" + canary.Namespace + "/" + canary.Name + "/"
}

// CanaryMarkIn returns that in the end of a route's name, or "".
func CanaryMarkIn(name string) string {
	if at := strings.Index(name, "/canary/"); at >= 0 {
		return name[at : strings.LastIndexByte(name, '/')+1]
	}
	return ""
}

// RuleName returns the name of the routes that come from a rule's first match.
// Those of its later matches end in "/match/N".
func RuleName(object model.Key, rule, match int) string {
	name := object.Kind + "/" + object.Namespace + "/" + object.Name + ruleMark + strconv.Itoa(rule)
	if match > 0 {
		name += "/match/" + strconv.Itoa(match)
	}
	return name
}

// Closed returns a rule that keeps its match and answers 500. Dropping a broken
// rule would hand its requests, unguarded, to a wider one.
func Closed(rule route.Spec) route.Spec {
	return route.Spec{Name: rule.Name, Match: rule.Match, Response: &route.Response{Status: http.StatusInternalServerError}}
}

// CompareAge puts the oldest first. An object with no creation time has yet to be
// created, so it is the youngest.
func CompareAge(a, b time.Time) int {
	if a.IsZero() || b.IsZero() {
		return b.Compare(a)
	}
	return a.Compare(b)
}
