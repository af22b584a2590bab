package xdstest_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/xdstest"
)

const gateway = `apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec:
  listeners: [{name: https, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: cert}]}}]
`

// A recorder keeps the errors that would fail a user's test.
type recorder struct {
	testing.TB
	errors []string
}

func (r *recorder) Error(args ...any) { r.errors = append(r.errors, fmt.Sprint(args...)) }

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
		t.Fatal(err)
	}
}

// withFreshKey returns a Golden whose Secret differs from that of every other.
func withFreshKey(t *testing.T, update bool) xdstest.Golden {
	t.Helper()
	return xdstest.Golden{Update: update, Objects: []model.Object{xdstest.TLSSecret(t, "default", "cert", "a.test")}}
}

// updatedCase returns the folder of a case whose golden files are current.
func updatedCase(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	write(t, filepath.Join(dir, "input/gateway.yaml"), gateway)
	withFreshKey(t, true).Check(t, dir)
	return dir
}

func TestCheckReportsAndUpdateRepairs(t *testing.T) {
	tests := []struct {
		name, file string
		// text replaces the file. Without any, the file is removed.
		text, want string
	}{
		{"wrong", "golden/statuses.yaml", "[]\n", "statuses.yaml differs"},
		{"missing", "golden/gateway_default_edge/routes.yaml", "", "routes.yaml is missing"},
		{"orphaned", "golden/gateway_default_gone/routes.yaml", "[]\n", "routes.yaml is no longer made"},
		{"new options", "options.yaml", "listeners: {portMap: {443: 8443}}\n", "listeners.yaml differs"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			dir := updatedCase(t)
			if test.text != "" {
				write(t, filepath.Join(dir, test.file), test.text)
			} else if err := os.Remove(filepath.Join(dir, test.file)); err != nil {
				t.Fatal(err)
			}
			user := &recorder{TB: t}
			withFreshKey(t, false).Check(user, dir)
			if len(user.errors) != 1 || !strings.Contains(user.errors[0], test.want) {
				t.Errorf("got %q, want one error with %q", user.errors, test.want)
			}
			withFreshKey(t, true).Check(t, dir)
			withFreshKey(t, false).Check(t, dir)
		})
	}
}

func TestUpdateRemovesOnlyWhatItCouldHaveWritten(t *testing.T) {
	dir := updatedCase(t)
	readme, orphan := filepath.Join(dir, "golden/README.md"), filepath.Join(dir, "golden/gateway_default_gone")
	write(t, readme, "Notes.\n")
	write(t, filepath.Join(orphan, "routes.yaml"), "[]\n")
	withFreshKey(t, true).Check(t, dir)
	if _, err := os.Stat(readme); err != nil {
		t.Error(err)
	}
	if _, err := os.Stat(orphan); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the folder of a proxy that is gone remains: %v", err)
	}
}

func TestNoGoldenFileHoldsAKey(t *testing.T) {
	golden := os.DirFS(filepath.Join(updatedCase(t), "golden"))
	var all []byte
	err := fs.WalkDir(golden, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(golden, name)
		all = append(all, text...)
		return err
	})
	if text := string(all); err != nil || strings.Contains(text, "PRIVATE KEY") || !strings.Contains(text, "(redacted)") {
		t.Errorf("want the key redacted, got the error %v and:\n%s", err, text)
	}
}
