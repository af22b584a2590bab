package explain_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/xdskit/xdskit/manifest"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

var (
	edge    = model.Proxy{Kind: model.Gateway, Namespace: "default", Name: "edge"}
	nginx   = model.Proxy{Kind: model.Ingress, Name: "nginx"}
	sidecar = model.Proxy{Kind: model.Sidecar, Namespace: "default"}
)

func fileOf(t testing.TB, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "in.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func translated(t testing.TB, proxy model.Proxy, path string) (model.Set, *translate.Result) {
	t.Helper()
	set, problems, err := manifest.Load(path)
	if err != nil || len(problems) > 0 {
		t.Fatal(err, problems)
	}
	result, err := translate.Build(set, proxy, model.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return set, result
}
