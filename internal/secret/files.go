package secret

import (
	"cmp"
	"strings"

	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	tlsv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/transport_sockets/tls/v3"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/model"
)

// A secret that points at files has their paths in its name, as in Istio. Going by SDS
// keeps a missing file from failing a whole listener.
const (
	pairFiles      = "file-cert:"
	authorityFiles = "file-root:"
	pathSeparator  = check.PathSeparator
)

// KeyPairFiles returns the certificate in two files with checked paths.
func (s *Store) KeyPairFiles(chain, key string) cluster.Secret {
	return s.Named(pairFiles + chain + pathSeparator + key)
}

// AuthorityFiles returns the authorities in a file, or else the system's. Revoked may be empty.
func (s *Store) AuthorityFiles(authorities, revoked string) cluster.Secret {
	authorities = cmp.Or(authorities, s.options.Backends.SystemCAFile, model.DefaultSystemCAFile)
	return s.Named(strings.TrimSuffix(authorityFiles+authorities+pathSeparator+revoked, pathSeparator))
}

// IsFiles reports whether a name is that of a secret that only points at files.
func IsFiles(name string) bool {
	return strings.HasPrefix(name, pairFiles) || strings.HasPrefix(name, authorityFiles)
}

// Files returns the paths in the name of such a secret, and nothing for any other.
func Files(name string) []string {
	if !IsFiles(name) {
		return nil
	}
	_, paths, _ := strings.Cut(name, ":")
	return strings.Split(paths, pathSeparator)
}

func buildFiles(name string) *tlsv3.Secret {
	if !IsFiles(name) {
		return nil
	}
	file := func(path string) *corev3.DataSource {
		return &corev3.DataSource{Specifier: &corev3.DataSource_Filename{Filename: path}}
	}
	paths := append(Files(name), "")
	first, second := paths[0], paths[1]
	if strings.HasPrefix(name, authorityFiles) {
		return buildAuthorities(name, first, second, file)
	}
	return &tlsv3.Secret{Name: name, Type: &tlsv3.Secret_TlsCertificate{
		TlsCertificate: &tlsv3.TlsCertificate{CertificateChain: file(first), PrivateKey: file(second)},
	}}
}
