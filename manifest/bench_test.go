package manifest

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/xdskit/xdskit/internal/workload"
)

// BenchmarkWatch measures the work for an edit of one file in 5,000: the scan that
// finds it, the scan that confirms it, and the update. Its yardstick is a new load.
func BenchmarkWatch(b *testing.B) {
	must := func(err error) {
		b.Helper()
		if err != nil {
			b.Fatal(err)
		}
	}
	documents, err := workload.Documents(workload.Hosts, 5000)
	must(err)
	folder := b.TempDir()
	var path string
	var text []byte
	for i, chunk := range slices.Collect(slices.Chunk(documents, 3)) {
		path, text = filepath.Join(folder, fmt.Sprint(i, ".yaml")), bytes.Join(chunk, nil)
		must(os.WriteFile(path, text, 0o600))
	}
	later := time.Now().Add(time.Hour) // when no file is too new to trust its time stamp
	w, err := newWatcher(new(Loader), []string{folder}, later)
	must(err)

	b.Run("load", func(b *testing.B) {
		for b.Loop() {
			_, _, err := Load(folder)
			must(err)
		}
	})
	b.Run("scan", func(b *testing.B) {
		for b.Loop() {
			w.advance(w.scanner.scan(later))
		}
	})
	b.Run("edit", func(b *testing.B) {
		for b.Loop() {
			text = append(text, "# edited\n"...)
			must(os.WriteFile(path, text, 0o600))
			if w.advance(w.scanner.scan(later)) || !w.advance(w.scanner.scan(later)) {
				b.Fatal("want an update at the second scan")
			}
		}
	})
}
