package ingress

import (
	"crypto/md5"
	"crypto/sha1"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/route"
)

// A template's text must never become one of Envoy's commands.
func FuzzTemplate(f *testing.F) {
	for _, seed := range []string{"", "$scheme://${host}$request_uri", "100%$http_x_a%REQ(b)%", "$arg_a$cookie_b", "${", "$remote_addr%"} {
		f.Add(seed)
	}
	commands := regexp.MustCompile(`%%|%REQ\([\w:-]+\)%|` + clientAddressFormat)
	f.Fuzz(func(t *testing.T, text string) {
		template, err := parseTemplate(text)
		if len(template)%2 != 1 {
			t.Fatalf("%q does not alternate between text and parts", template)
		}
		if err != nil {
			return
		}
		var literal string
		for i := 0; i < len(template); i += 2 {
			literal += template[i]
		}
		if strings.Contains(literal, "$") || len(template)/2 != strings.Count(text, "$") {
			t.Fatalf("%q gives %q", text, template)
		}
		if header, err := headerOf("x-a", template); err == nil && header.Format {
			sent := commands.ReplaceAllStringFunc(header.Value, func(command string) string { return map[string]string{"%%": "%"}[command] })
			if sent != literal {
				t.Errorf("%q gives the format %q", text, header.Value)
			}
		}
	})
}

// What stands in for a guarded expression must take each path that this does.
func FuzzGuardedRegex(f *testing.F) {
	f.Add(`/admin(/|$)(.*)`, "/admin/a")
	f.Add(`^/ab?`, "/a")
	f.Add(`/a[|/]\Q/\E|/b`, "/b")
	f.Add(`/a\/+[[:alpha:]/]{2}`, "/a//b/")
	f.Fuzz(func(t *testing.T, pattern, path string) {
		if _, err := check.Regex(pattern); err != nil || check.URLPath(path) != nil || strings.ContainsFunc(pattern, func(c rune) bool { return c > unicode.MaxASCII }) {
			return
		}
		takes := func(pattern string) bool {
			compiled := regexp.MustCompile(pattern)
			compiled.Longest()
			return compiled.FindString(path) == path
		}
		if !takes(pattern) {
			return
		}
		if start := literalStart(pattern); !strings.HasPrefix(path, start) {
			t.Errorf("%q takes %q, which does not start with %q", pattern, path, start)
		}
		if widened := withEscapedSlashes(route.Path{Type: route.PathRegex, Value: pattern}); !takes(widened.Value) {
			t.Errorf("%q takes %q, but %q does not", pattern, path, widened.Value)
		}
	})
}

func FuzzPasswordLine(f *testing.F) {
	for _, seed := range []string{"ann:{PLAIN}word:note", "ann:{SSHA}" + strings.Repeat("A", 32), "ann:$apr1$salt$" + strings.Repeat("a", 22), "ann:$2y$", ":"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		user, ok := parseUser(line)
		size := sha1.Size
		if user.Magic != "" {
			size = md5.Size
		}
		if ok && (len(user.Digest) != size || !strings.HasPrefix(line, user.Name+":") || strings.ContainsAny(user.Name, ":\r\n")) {
			t.Errorf("%q gives %+v", line, user)
		}
	})
}
