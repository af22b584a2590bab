// Package secret has the certificates and authorities that listeners and clusters name.
//
// Those who name one learn only whether it is valid, so a rotation reruns nothing but the
// secret itself.
package secret

import (
	"bytes"
	"slices"

	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	tlsv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/transport_sockets/tls/v3"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
)

// Store holds the secrets of one graph.
type Store struct {
	options model.Options
	values  *memo.Index[string, value]
	// bundles has the names of the authorities that each is made of.
	bundles *memo.Index[string, []string]
	// These are by the key of a Kubernetes Secret, or for the last of a ConfigMap.
	pairs, authorities, publicAuthorities *memo.Unit[model.Key, verdict]
}

// A value is a checked key pair, or else checked authorities.
type value struct {
	pair                 listener.KeyPair
	authorities, revoked string
}

type verdict struct {
	found bool
	fault string
	// hosts are those that a certificate is for.
	hosts []string
}

// New declares the store's units.
func New(graph *memo.Graph, feed *input.Feed, options model.Options) *Store {
	s := &Store{options: options}
	s.values = memo.NewIndex[string](graph, func(a, b value) int { return bytes.Compare(a.pair.Chain, b.pair.Chain) })
	s.pairs = input.Derive(feed, kind.Secret, s.readKeyPair)
	s.authorities = input.Derive(feed, kind.Secret, s.readAuthorities)
	s.publicAuthorities = input.Derive(feed, kind.ConfigMap, s.readPublicAuthorities)
	s.bundles = memo.NewIndex[string](graph, slices.Compare[[]string])
	return s
}

// Named returns the reference to a secret that this store builds.
func (s *Store) Named(name string) cluster.Secret {
	return cluster.Secret{Name: name, Source: s.options.Bootstrap.ConfigSource}
}

// AddKeyPair emits a valid pair that no Kubernetes Secret holds.
func (s *Store) AddKeyPair(run *memo.Run, name string, pair listener.KeyPair) {
	s.values.Emit(run, name, value{pair: pair})
}

// Build returns the secret with a name. It is nil for one that is only assumed to
// exist, or is somebody else's to serve.
func (s *Store) Build(run *memo.Run, name string) *tlsv3.Secret {
	if built := buildFiles(name); built != nil {
		return built
	}
	v, found := s.values.First(run, name)
	if !found {
		v, found = s.joinBundle(run, name)
	}
	switch {
	case !found:
		return nil
	case v.authorities != "":
		inline := func(text string) *corev3.DataSource {
			return &corev3.DataSource{Specifier: &corev3.DataSource_InlineString{InlineString: text}}
		}
		return buildAuthorities(name, v.authorities, v.revoked, inline)
	}
	built, _ := listener.BuildSecret(name, v.pair) // only checked pairs are emitted
	return built
}

func buildAuthorities(name, authorities, revoked string, source func(string) *corev3.DataSource) *tlsv3.Secret {
	context := &tlsv3.CertificateValidationContext{TrustedCa: source(authorities)}
	if revoked != "" {
		context.Crl = source(revoked)
	}
	return &tlsv3.Secret{Name: name, Type: &tlsv3.Secret_ValidationContext{ValidationContext: context}}
}
