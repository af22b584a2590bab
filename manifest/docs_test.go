package manifest_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xdskit/xdskit/manifest"
)

func TestDocumentedOptionsLoad(t *testing.T) {
	page, err := os.ReadFile("../docs/options.md")
	if err != nil {
		t.Fatal(err)
	}
	_, rest, _ := strings.Cut(string(page), "```yaml")
	example, _, _ := strings.Cut(rest, "```")
	file := filepath.Join(t.TempDir(), "options.yaml")
	if err := os.WriteFile(file, []byte(example), 0o600); err != nil {
		t.Fatal(err)
	}
	if options, err := manifest.LoadOptions(file); err != nil || options.Listeners.HTTP.Tracing == nil {
		t.Errorf("got %+v, %v", options, err)
	}
}
