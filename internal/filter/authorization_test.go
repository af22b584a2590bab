package filter

import (
	"regexp"
	"testing"

	"github.com/xdskit/xdskit/route"
)

func TestOnlyFramingHeadersAreHeldBack(t *testing.T) {
	copied := regexp.MustCompile("^" + allButFraming(route.Site{}).Patterns[0].GetSafeRegex().Regex + "$")
	for name, want := range map[string]bool{
		"x-user": true, "cookie": true, "con": true, "contents": true, "hos": true, "traceparent": true,
		":status": false, "host": false, "connection": false, "content-length": false, "transfer-encoding": false,
	} {
		if got := copied.MatchString(name); got != want {
			t.Errorf("%s is copied: %v, want %v", name, got, want)
		}
	}
}
