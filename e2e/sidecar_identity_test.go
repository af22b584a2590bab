//go:build e2e

package e2e

import (
	"crypto/tls"
	"os"
	"path/filepath"
	"testing"

	"github.com/xdskit/xdskit/internal/selfsigned"
	"github.com/xdskit/xdskit/model"
)

// A sidecarAuthority issues the identities of one mesh.
type sidecarAuthority struct{ *selfsigned.Authority }

func newSidecarAuthority(t *testing.T) sidecarAuthority {
	t.Helper()
	authority, err := selfsigned.NewAuthority()
	must(t, err)
	return sidecarAuthority{authority}
}

func sidecarSPIFFE(namespace, account string) string {
	return "spiffe://cluster.local/ns/" + namespace + "/sa/" + account
}

// files writes the identity of a name to disk.
func (a sidecarAuthority) files(t *testing.T, name string) *model.IdentityFiles {
	t.Helper()
	pair, err := a.Issue(name)
	must(t, err)
	dir := t.TempDir()
	write := func(file string, content []byte) string {
		path := filepath.Join(dir, file)
		must(t, os.WriteFile(path, content, 0o600))
		return path
	}
	return &model.IdentityFiles{Chain: write("chain.pem", pair.Chain), Key: write("key.pem", pair.Key), CA: write("ca.pem", a.Certificate)}
}

// config returns one that shows the certificate of a name.
func (a sidecarAuthority) config(t *testing.T, name string) *tls.Config {
	t.Helper()
	pair, err := a.Issue(name)
	must(t, err)
	certificate, err := tls.X509KeyPair(pair.Chain, pair.Key)
	must(t, err)
	return &tls.Config{Certificates: []tls.Certificate{certificate}}
}
