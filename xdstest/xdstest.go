// Package xdstest tests what manifests translate to, with no Envoy. Start with [Golden] to compare
// the output with golden files, or with [Expect] to ask where a request goes.
//
// A golden case is a folder:
//
//	input/          manifests, read as "xdskit translate -f" reads them
//	options.yaml    optional, as for --config
//	proxies.yaml    optional: each [model.Proxy] by its folder, in place of those in the input
//	golden/
//	    problems.txt
//	    statuses.yaml
//	    gateway_NAMESPACE_NAME/     one folder for each proxy in the input
//	        listeners.yaml, routes.yaml, clusters.yaml, endpoints.yaml, secrets.yaml, names.yaml
//
// A file that would be empty is left out, and none holds a private key.
package xdstest

import (
	"os"
	"path/filepath"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/xdskit/xdskit/internal/selfsigned"
	"github.com/xdskit/xdskit/model"
)

// Golden runs golden cases, laid out as the package's comment shows. The zero value
// compares each with its golden files.
type Golden struct {
	// Options apply to a case that has no options.yaml. Their hooks apply to all.
	Options model.Options
	// Paths are manifests that every case reads before its own, which it then need not have.
	Paths []string
	// Objects join every case's input, unless it has its own of the same key. They
	// suit what files cannot hold: neutral kinds, and Secrets from [TLSSecret].
	Objects []model.Object
	// Update rewrites the golden files, and removes those that are no longer made.
	// Set it from a flag of your own.
	Update bool
}

// Run checks each folder in root as a case, in a subtest of its name. It fails the test if
// there is none.
func (g Golden) Run(t *testing.T, root string) {
	t.Helper()
	entries, err := os.ReadDir(root)
	if err != nil {
		t.Fatal(err)
	}
	found := false
	for _, entry := range entries {
		if entry.IsDir() {
			found = true
			t.Run(entry.Name(), func(t *testing.T) { g.Check(t, filepath.Join(root, entry.Name())) })
		}
	}
	if !found {
		t.Fatalf("%s has no case folders", root)
	}
}

// Check translates one case, runs Envoy's generated validation on the output, and
// reports each golden file that differs, is missing or is left over.
func (g Golden) Check(t testing.TB, dir string) {
	t.Helper()
	made, err := g.render(dir)
	if err != nil {
		t.Fatal(err)
	}
	golden := filepath.Join(dir, "golden")
	stored, err := readFiles(golden)
	if err != nil {
		t.Fatal(err)
	}
	if g.Update {
		if err := updateFiles(golden, stored, made); err != nil {
			t.Fatal(err)
		}
		return
	}
	for _, difference := range compareFiles(golden, stored, made) {
		t.Error(difference)
	}
}

// TLSSecret returns a Secret with a fresh key and a self-signed certificate for the
// given hosts. Golden files are the same whichever key it has.
func TLSSecret(t testing.TB, namespace, name string, hosts ...string) *corev1.Secret {
	t.Helper()
	pair, err := selfsigned.New(hosts...)
	if err != nil {
		t.Fatal(err)
	}
	return &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name},
		Type:       corev1.SecretTypeTLS,
		Data:       map[string][]byte{corev1.TLSCertKey: pair.Chain, corev1.TLSPrivateKeyKey: pair.Key},
	}
}
