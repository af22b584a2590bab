package manifest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/xdskit/xdskit/model"
)

const brokenYAML = "a: b: c"

func namespaces(names ...string) string {
	var text strings.Builder
	for _, name := range names {
		fmt.Fprintf(&text, "---\napiVersion: v1\nkind: Namespace\nmetadata: {name: %s}\n", name)
	}
	return text.String()
}

// summary gives "NAME@FILE" for each object, and then "!FILE" for each error.
func summary(u Update) string {
	var words []string
	for key, object := range u.Set.All() {
		words = append(words, key.Name+"@"+object.Origin.File)
	}
	slices.Sort(words)
	for _, err := range u.Errors {
		file, _, _ := strings.Cut(err.Error(), ":")
		words = append(words, "!"+file)
	}
	return strings.Join(words, " ")
}

// steppedWatch is a watcher that scans only when told to.
type steppedWatch struct {
	*watcher
	t   *testing.T
	now time.Time
}

func watchInSteps(t *testing.T, files, links map[string]string, paths ...string) *steppedWatch {
	t.Helper()
	enterFolder(t, files, links)
	w := &steppedWatch{t: t, now: time.Now()}
	var err error
	w.watcher, err = newWatcher(&Loader{Stdin: strings.NewReader(namespaces("in"))}, paths, w.now)
	w.must(err)
	return w
}

func (w *steppedWatch) must(errs ...error) {
	w.t.Helper()
	if err := errors.Join(errs...); err != nil {
		w.t.Fatal(err)
	}
}

func (w *steppedWatch) write(path, text string) {
	w.t.Helper()
	w.must(os.WriteFile(path, []byte(text), 0o644))
}

func (w *steppedWatch) step() bool { return w.advance(w.scanner.scan(w.now)) }

func (w *steppedWatch) wantQuiet(scans int) {
	w.t.Helper()
	for range scans {
		if w.step() {
			w.t.Fatalf("unexpected update %q", summary(w.current()))
		}
	}
}

// wantUpdate expects one update, at the second scan.
func (w *steppedWatch) wantUpdate(want string) {
	w.t.Helper()
	w.wantQuiet(1)
	if updated, got := w.step(), summary(w.current()); !updated || got != want {
		w.t.Fatalf("updated = %t with %q, want %q", updated, got, want)
	}
	w.wantQuiet(2)
}

func twoFiles() map[string]string {
	return map[string]string{"d/a.yaml": namespaces("a"), "d/b.yaml": namespaces("b")}
}

func TestWatchEditsOnlyChangedFiles(t *testing.T) {
	w := watchInSteps(t, twoFiles(), nil, "d", "-")
	before := w.current().Set
	w.write("d/c.yaml", namespaces("a"))
	w.wantUpdate("a@d/c.yaml b@d/b.yaml in@<stdin>")
	w.must(os.Remove("d/c.yaml"))
	w.wantUpdate("a@d/a.yaml b@d/b.yaml in@<stdin>")
	for key, old := range before.All() {
		if now, _ := w.current().Set.Get(key); now.Object != old.Object {
			t.Errorf("%s was parsed again", key)
		}
	}
}

func TestWatchParsesOnlyTheEditedFile(t *testing.T) {
	files := map[string]string{}
	for i := range 20 {
		files[fmt.Sprintf("d/%d.yaml", i)] = namespaces(fmt.Sprint("a", i))
	}
	w := watchInSteps(t, files, nil, "d")
	before := w.contents
	w.write("d/7.yaml", namespaces("edited"))
	w.write("d/8.yaml", files["d/8.yaml"])
	w.must(os.Chtimes("d/9.yaml", time.Unix(1, 0), time.Unix(1, 0)))
	w.wantQuiet(1)
	w.step()
	var parsed []string
	for at, now := range w.contents {
		if now.good != before[at].good {
			parsed = append(parsed, at.path)
		}
	}
	if !slices.Equal(parsed, []string{"d/7.yaml"}) {
		t.Errorf("parsed %q again, want only d/7.yaml", parsed)
	}
}

func TestWatchKeepsWhatItCannotRead(t *testing.T) {
	const both = "a@d/a.yaml b@d/b.yaml"
	t.Run("broken file", func(t *testing.T) {
		w := watchInSteps(t, twoFiles(), nil, "d")
		w.write("d/a.yaml", brokenYAML)
		w.wantUpdate(both + " !d/a.yaml")
		w.write("d/a.yaml", namespaces("a"))
		w.wantUpdate(both)
		w.must(os.Remove("d/a.yaml"), os.Symlink("nowhere", "d/a.yaml"))
		w.write("d/b.yaml", namespaces("c"))
		w.wantUpdate("a@d/a.yaml c@d/b.yaml !d/a.yaml")
		w.must(os.Remove("d/a.yaml"))
		w.wantUpdate("c@d/b.yaml")
	})
	for errs, paths := range map[string][]string{" !./d/": {"./d/"}, " !d/a.yaml !d/b.yaml": {"d/a.yaml", "d/b.yaml", "d/b.yaml"}} {
		t.Run("vanished "+paths[0], func(t *testing.T) {
			w := watchInSteps(t, twoFiles(), nil, paths...)
			w.must(os.Rename("d", "away"))
			w.wantUpdate(both + errs)
			w.must(os.Rename("away", "d"))
			w.wantUpdate(both)
		})
	}
}

func TestWatchSeesChangesThatKeepSizeAndTime(t *testing.T) {
	t.Run("rewrite", func(t *testing.T) {
		w := watchInSteps(t, twoFiles(), nil, "d/a.yaml")
		info, err := os.Stat("d/a.yaml")
		w.must(err)
		w.write("d/a.yaml", namespaces("z"))
		w.must(os.Chtimes("d/a.yaml", info.ModTime(), info.ModTime()))
		w.wantUpdate("z@d/a.yaml")

		w.now = w.now.Add(time.Hour)
		w.wantQuiet(1)
		if !w.scanner.seen[place{0, "d/a.yaml"}].aged {
			t.Error("an old file is still read at every scan")
		}
	})
	t.Run("ConfigMap swap and rename", func(t *testing.T) {
		files := map[string]string{"m/..1/a.yaml": namespaces("a"), "m/..2/a.yaml": namespaces("b"), "new": namespaces("c")}
		w := watchInSteps(t, files, map[string]string{"m/..data": "..1", "m/a.yaml": "..data/a.yaml"}, "m")
		for path := range files {
			w.must(os.Chtimes(path, time.Unix(1, 0), time.Unix(1, 0)))
		}
		w.wantQuiet(3)
		w.must(os.Symlink("..2", "m/..new"), os.Rename("m/..new", "m/..data"))
		w.wantUpdate("b@m/a.yaml")
		w.must(os.Rename("new", "m/a.yaml"))
		w.wantUpdate("c@m/a.yaml")
	})
}

func TestWatchHidesTransientStates(t *testing.T) {
	w := watchInSteps(t, twoFiles(), nil, "d")
	w.write("d/a.yaml", "")
	w.wantQuiet(1)
	w.write("d/a.yaml", namespaces("a"))
	w.wantQuiet(3)

	w.must(os.Rename("d/a.yaml", "d/a.yaml~"))
	w.wantQuiet(1)
	w.write("d/a.yaml", namespaces("a", "c"))
	w.wantUpdate("a@d/a.yaml b@d/b.yaml c@d/a.yaml")

	w.write("d/a.yaml", namespaces("a"))
	w.wantQuiet(1)
	w.write("d/b.yaml", namespaces("b", "c"))
	w.wantUpdate("a@d/a.yaml b@d/b.yaml c@d/b.yaml")
}

func TestWatchIsNotStarved(t *testing.T) {
	t.Run("by one file", func(t *testing.T) {
		w := watchInSteps(t, twoFiles(), nil, "d")
		for i := 1; i <= restlessScans; i++ {
			w.write("d/a.yaml", namespaces(fmt.Sprint("a", i)))
			w.step()
		}
		w.write("d/a.yaml", "")
		w.wantQuiet(1)
		if got, want := summary(w.current()), "a4@d/a.yaml b@d/b.yaml"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
	t.Run("by ever new files", func(t *testing.T) {
		w := watchInSteps(t, twoFiles(), nil, "d")
		w.write("d/a.yaml", namespaces("z"))
		for i := 1; i <= maxUnsettledScans; i++ {
			w.write(fmt.Sprintf("d/%d.yaml", i), "")
			if i == maxUnsettledScans {
				w.must(os.Rename("d/b.yaml", "d/b.yaml~"))
			}
			w.step()
		}
		if got, want := summary(w.current()), "b@d/b.yaml z@d/a.yaml"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestWatchAgreesWithLoad(t *testing.T) {
	describe := func(set model.Set) map[model.Key][]any {
		objects := map[model.Key][]any{}
		for key, object := range set.All() {
			objects[key] = []any{object.Object, object.Origin.File, object.Origin.Line}
		}
		return objects
	}
	paths := []string{"d/a", "d"}
	files := []string{"d/a.yaml", "d/a/x.yaml", "d/a/y.yml", "d/a-b.yaml", "d/b.yaml", "d/.hidden.yaml"}
	w := watchInSteps(t, map[string]string{"d/a/x.yaml": ""}, nil, paths...)
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	published := w.current()
	for round := range 500 {
		for range 1 + random.IntN(3) {
			switch path := pick(files...); random.IntN(12) {
			case 0, 1:
				w.must(os.RemoveAll(path))
			case 2, 3:
				_ = os.Rename(path, pick(files...)) // it may not be there
			case 4:
				w.write(path, pick(brokenYAML, "replicas: 2", ""))
			default:
				w.write(path, namespaces(pick("a", "b", "c"), pick("c", "d", "e"))+"spec: {finalizers: ["+pick("x", "y")+"]}\n")
			}
			if random.IntN(2) == 0 && w.step() {
				published = w.current()
			}
		}
		for range 2 {
			if w.step() {
				published = w.current()
			}
		}
		set, problems, err := Load(paths...)
		if (err != nil) != (len(published.Errors) > 0) {
			t.Fatalf("round %d: errors = %v, but Load gives %v", round, published.Errors, err)
		}
		diff := cmp.Diff(describe(set), describe(published.Set)) + cmp.Diff(problems, published.Problems)
		if err == nil && diff != "" {
			t.Fatalf("round %d (-Load +Watch):\n%s", round, diff)
		}
	}
}

func TestWatch(t *testing.T) {
	enterFolder(t, twoFiles(), nil)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var got []string
	update := func(u Update) {
		if got = append(got, summary(u)); len(got) > 1 {
			cancel()
		} else if err := os.Remove("d/b.yaml"); err != nil {
			t.Fatal(err)
		}
	}
	if err := new(Loader).Watch(ctx, []string{"d", "missing"}, update); !errors.Is(err, fs.ErrNotExist) || len(got) > 0 {
		t.Fatalf("error = %v after the updates %q, want only one that wraps fs.ErrNotExist", err, got)
	}
	if err := new(Loader).Watch(ctx, []string{"d"}, update); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]string{"a@d/a.yaml b@d/b.yaml", "a@d/a.yaml"}, got); diff != "" {
		t.Errorf("updates (-want +got):\n%s", diff)
	}
}
