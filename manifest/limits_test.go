package manifest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"runtime/metrics"
	"strings"
	"testing"
	"time"
)

const (
	childVariable = "XDSKIT_TEST_CAPPED"
	allocationCap = 1 << 30
	timeCap       = time.Minute
)

// inCappedProcess runs the test again in a process that ends once it is past a cap.
// It reports whether this is that process.
func inCappedProcess(t *testing.T) bool {
	t.Helper()
	if os.Getenv(childVariable) == "" {
		ctx, cancel := context.WithTimeout(t.Context(), timeCap)
		defer cancel()
		child := exec.CommandContext(ctx, os.Args[0], "-test.v", "-test.run=^"+strings.ReplaceAll(t.Name(), "/", "$/^")+"$")
		child.Env = append(os.Environ(), childVariable+"=1", "GOMAXPROCS=2")
		if output, err := child.CombinedOutput(); err != nil || !strings.Contains(string(output), "--- PASS: "+t.Name()) {
			t.Errorf("%v, %v:\n%.2000s", err, ctx.Err(), output)
		}
		return false
	}
	go func() {
		allocated := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
		for range time.Tick(time.Millisecond) {
			if metrics.Read(allocated); allocated[0].Value.Uint64() > allocationCap {
				panic("past the cap on allocation")
			}
		}
	}()
	return true
}

// numbered repeats a format with one verb.
func numbered(format string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func TestInputPastALimitIsRefused(t *testing.T) {
	repeat := strings.Repeat
	aliases := "a: &a [" + repeat("x,", 100) + "]\nb: &b [" + repeat("*a,", 100) + "]\n"
	for _, test := range []struct {
		name string
		text func() string
		want string
		// everyWay adds standard input and options, which share the code.
		everyWay bool
	}{
		{"documents", func() string { return repeat("---\n", 500_001) }, "more than 500000 documents", false},
		{"YAML document", func() string { return "a: [" + repeat("a,", 4_000_000) + "]" }, "document has more than 4000000 values", false},
		{"JSON document", func() string { return `{"a": [` + repeat("1,", 4_000_000) + "1]}" }, "document has more than 4000000 values", false},
		{"nesting", func() string { return repeat("- ", 5000) + "a" }, "more than 200 deep", true},
		{"key", func() string { return `{"` + repeat("k", 1<<20) + `": 1}` }, "key is longer than 1024 bytes", true},
		{"aliases", func() string {
			return aliases + "c: &c [" + repeat("*b,", 1000) + "]\nd: [" + repeat("*c,", 1000) + "]"
		}, "aliases stand for more than 1000000 values", true},
		{"aliases of a long text", func() string { return "a: &a " + repeat("x", 1<<20) + "\nb: [" + repeat("*a,", 10_000) + "]" }, "aliases stand for more than 1000000 values", false},
		{"merged aliases", func() string {
			return "a: &a {" + numbered("k%d: 1,", 1000) + "}\nb: [" + repeat("{<<: *a},", 10_000) + "]"
		}, "aliases stand for more than 1000000 values", false},
		{"merges within merges", func() string { return repeat("{<<: ", 190) + "{" + numbered("k%d: 1,", 10_000) + repeat("}", 191) }, "aliases stand for more than 1000000 values", false},
	} {
		t.Run(test.name, func(t *testing.T) {
			if !inCappedProcess(t) {
				return
			}
			text := test.text()
			enterFolder(t, map[string]string{"in.yaml": text}, nil)
			_, _, err := Load("in.yaml")
			wantRefusal(t, err, "in.yaml", test.want)
			if test.everyWay {
				_, _, err = (&Loader{Stdin: strings.NewReader(text)}).Load("-")
				wantRefusal(t, err, stdinName, test.want)
				_, err = LoadOptions("in.yaml")
				wantRefusal(t, err, "in.yaml", test.want)
			}
		})
	}
}

func TestAHugeFileIsRefused(t *testing.T) {
	if !inCappedProcess(t) {
		return
	}
	enterFolder(t, map[string]string{"in.yaml": ""}, nil)
	if err := os.Truncate("in.yaml", 4*allocationCap); err != nil { // it takes no room on disk
		t.Fatal(err)
	}
	_, _, err := Load("in.yaml")
	wantRefusal(t, err, "in.yaml", "larger than 64 MiB")
	_, err = LoadOptions("in.yaml")
	wantRefusal(t, err, "in.yaml", "larger than 64 MiB")
}

func wantRefusal(t *testing.T, err error, place, cause string) {
	t.Helper()
	if _, ok := errors.AsType[*Error](err); !ok || !strings.HasPrefix(err.Error(), place+":") || !strings.Contains(err.Error(), cause) {
		t.Errorf("error = %.300v, want %q at %s", err, cause, place)
	}
}

func TestCostlyManifestsAreRefused(t *testing.T) {
	repeat := strings.Repeat
	const virtualService = "apiVersion: networking.istio.io/v1\nkind: VirtualService\nmetadata: {name: a}\nspec: "
	for _, test := range []struct{ name, text, place, cause string }{
		// Each document is within the limit, and the fifth takes the file past it.
		{"aliases in many documents", repeat("---\na: &a ["+repeat("x,", 1000)+"]\nb: ["+repeat("*a,", 200)+"]\n", 2000), "in.yaml:13", "aliases stand for more than 1000000 values"},
		{"problems with long paths", virtualService + repeat("{"+repeat("k", 1000)+": ", 10) + "[" + repeat("{a, a},", 20_000) + "]" + repeat("}", 10), "in.yaml:1", "problems fill more than 32 MiB"},
		{"a tag's prefix", "%TAG ! " + repeat("x", 100_000) + "\n---\n[" + repeat("!a b,", 100_000) + "]", "in.yaml:1", "%TAG"},
		{"a kind that items inherit", "apiVersion: v1\nkind: " + repeat("A", 1<<20) + "List\nitems: [" + repeat("{},", 20_000) + "]", "in.yaml:1", "too long"},
		{"a late syntax error", repeat(repeat(" ", 999)+"\n", 2000) + "a: b: c\n", "in.yaml:2001", "mapping values"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if inCappedProcess(t) {
				enterFolder(t, map[string]string{"in.yaml": test.text}, nil)
				_, _, err := Load("in.yaml")
				wantRefusal(t, err, test.place, test.cause)
			}
		})
	}
}

func TestALargeSpecLosesOnlyItself(t *testing.T) {
	parsed := mustParse(t, `{"apiVersion": "networking.istio.io/v1", "kind": "VirtualService", "metadata": {"name": "a"},
		"spec": {"hosts": ["`+strings.Repeat("a", 4<<20)+`"]}}`+shopJSON)
	if unread := parsed.objects[0].Origin.Unread; len(parsed.objects) != 2 || len(unread) != 1 || unread[0].Message != "is larger than 4 MiB; split the object" {
		t.Errorf("got %d objects, and the first lacks %v", len(parsed.objects), unread)
	}
}

func TestWorkGrowsWithTheInput(t *testing.T) {
	for name, text := range map[string]func(n int) string{
		"keys":           func(n int) string { return serviceHeader + "spec:\n  selector:\n" + numbered("    k%d: v\n", n) },
		"unknown fields": func(n int) string { return serviceHeader + "spec:\n" + numbered("  port%d: v\n", n) },
		"documents":      func(n int) string { return strings.Repeat("---\n"+serviceHeader+"spek: 1\n", n) },
		"skipped items":  func(n int) string { return "apiVersion: v1\nkind: ServiceList\nitems:\n" + numbered("- a: %d\n", n) },
		"items with faults": func(n int) string {
			return "apiVersion: v1\nkind: ServiceList\nitems:\n" + numbered("- {metadata: {name: a%d}, spek: 1}\n", n)
		},
	} {
		allocated := func(n int) uint64 {
			var before, after runtime.MemStats
			input := text(n)
			runtime.ReadMemStats(&before)
			for _, object := range mustParse(t, input).objects {
				for _, unread := range object.Origin.Unread {
					object.Origin.FieldLine(unread.Field)
				}
			}
			runtime.ReadMemStats(&after)
			return after.TotalAlloc - before.TotalAlloc
		}
		if small, large := allocated(200), allocated(2000); large > 20*small {
			t.Errorf("ten times the %s take %d bytes in place of %d", name, large, small)
		}
	}
}
