//go:build e2e

package e2e

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/listener"
)

func accessLog(format string) *listener.AccessLog { return &listener.AccessLog{Format: format} }

func (g gateway) awaitLog(t *testing.T, text string) {
	t.Helper()
	envoytest.Eventually(t, "the log has "+text, func() bool { return strings.Contains(g.Log(t), text) })
}

// logOneRequest serves GET /logged.
func logOneRequest(t *testing.T, log *listener.AccessLog) gateway {
	t.Helper()
	s := scenario{backends: []string{"a"}, manifests: []string{httpRoute("web", "", allTo("a"))}}
	s.options.Listeners.HTTP.AccessLog = log
	g := s.serve(t)
	g.check(t, []exchange{{url: "http://h/logged", backend: "a"}})
	return g
}

func TestDefaultAccessLog(t *testing.T) {
	t.Parallel()
	logOneRequest(t, &listener.AccessLog{}).awaitLog(t, `"GET /logged HTTP/1.1" 200`)
}

func TestTextAccessLogTakesEveryCommand(t *testing.T) {
	t.Parallel()
	var format strings.Builder
	for commands, suffixes := range map[string][]string{
		check.PlainLogCommands:  {""},
		check.TimeLogCommands:   {"", "()", "(%Y-%m-%dT%H:%M:%S.%3f)", "(%s)", "(%%)"},
		check.HeaderLogCommands: {"(:path)", "(X-A?X-B)", "(x_a):10", "(x):0"},
		check.KeyLogCommands:    {"(a)", "(a.b:c:d)", "(a):10", "(:)"},
	} {
		for name := range strings.FieldsSeq(commands) {
			for _, suffix := range suffixes {
				format.WriteString("%" + name + suffix + "% ")
			}
		}
	}
	logOneRequest(t, accessLog(format.String()+"| %REQ(:PATH)% %RESPONSE_CODE% 100%%")).awaitLog(t, "| /logged 200 100%\n")
}

func TestJSONAccessLogInFile(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "access.log")
	logOneRequest(t, &listener.AccessLog{Path: path, JSON: map[string]string{"status": "%RESPONSE_CODE%", "request": `"%REQ(:METHOD)% %PATH%"`}})
	var line []byte
	envoytest.Eventually(t, "the file has a line", func() bool {
		line, _ = os.ReadFile(path) // Envoy may not have made it yet
		return bytes.HasSuffix(line, []byte("\n"))
	})
	type entry struct {
		Status  int
		Request string
	}
	var got entry
	must(t, json.Unmarshal(line, &got))
	equal(t, "entry", got, entry{200, `"GET /logged"`})
}
