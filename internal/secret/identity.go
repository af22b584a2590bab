package secret

import (
	"cmp"
	"time"

	"k8s.io/utils/ptr"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/model"
)

// Identity is what a proxy shows, and checks, in the mesh's mutual TLS.
type Identity struct {
	Certificate, Authority cluster.Secret
	// Domain starts the name of every workload, as in "spiffe://cluster.local/".
	Domain string
}

// Identity returns the mesh's, and whether the options give one. If they do not, nobody
// serves its secrets, and connections that need them fail.
func (s *Store) Identity() (_ Identity, configured bool) {
	given := ptr.Deref(s.options.Mesh.Identity, model.Identity{})
	source := cmp.Or(given.Source, s.options.Bootstrap.ConfigSource)
	identity := Identity{
		Certificate: cluster.Secret{Name: cmp.Or(given.Certificate, "default"), Source: source},
		Authority:   cluster.Secret{Name: cmp.Or(given.CA, "ROOTCA"), Source: source},
		Domain:      "spiffe://" + cmp.Or(given.TrustDomain, model.DefaultClusterDomain) + "/",
	}
	switch {
	case s.options.Mesh.Identity == nil: // waiting would only hold up the proxy's start
		identity.Certificate.InitialFetchTimeout, identity.Authority.InitialFetchTimeout = time.Millisecond, time.Millisecond
	case given.Files != nil:
		identity.Certificate, identity.Authority = s.KeyPairFiles(given.Files.Chain, given.Files.Key), s.AuthorityFiles(given.Files.CA, "")
	}
	return identity, s.options.Mesh.Identity != nil
}
