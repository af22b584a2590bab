package main

import (
	"flag"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite the record of flags, and the output that the manual shows")

var consoleBlock = regexp.MustCompile("(?s)```console\n.*?```")

func TestTheManualShowsWhatCommandsPrint(t *testing.T) {
	const page = "docs/cli.md"
	t.Chdir("../..")
	written, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	current := consoleBlock.ReplaceAllStringFunc(string(written), func(block string) string {
		var session []string
		for line := range strings.Lines(block) {
			if typed, isCommand := strings.CutPrefix(line, "$ "); isCommand {
				session = append(session, line+outputOf(t, strings.TrimSpace(typed)))
			}
		}
		return "```console\n" + strings.Join(session, "\n") + "```"
	})
	if *update {
		if err := os.WriteFile(page, []byte(current), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(string(written), current); diff != "" {
		t.Errorf("%s is out of date; run this test with -update (-page +now):\n%s", page, diff)
	}
	for _, name := range []string{"translate", "bootstrap", "explain", "check", "test", "diff"} {
		if !strings.Contains(current, "\n$ xdskit "+name+" ") {
			t.Errorf("%s does not show %s", page, name)
		}
	}
}

// outputOf knows as much of a shell as the manual uses: cat, and a pipe into head.
func outputOf(t *testing.T, typed string) string {
	typed, limit, isCut := strings.Cut(typed, " | head -n ")
	words := strings.Fields(typed)
	var output strings.Builder
	if words[0] == "cat" {
		text, err := os.ReadFile(words[1])
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	if run(t.Context(), words[1:], nil, &output, &output) == exitCannotRun {
		t.Errorf("%s: %s", typed, &output)
	}
	if n, _ := strconv.Atoi(limit); isCut {
		return strings.Join(strings.SplitAfter(output.String(), "\n")[:n], "")
	}
	return output.String()
}
