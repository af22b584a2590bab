package listener

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"strings"

	tlsv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/transport_sockets/tls/v3"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/tlscontext"
)

// ClientCheck has a chain ask for clients' certificates.
type ClientCheck struct {
	// CA signs them.
	CA cluster.Secret
	// Optional also admits a client that shows none.
	Optional bool
	// Untrusted also admits one whose certificate fails the check, for routes to tell apart.
	Untrusted bool
	// MaxDepth is the most certificates below the root, the client's included. Zero means 100.
	MaxDepth uint32
	// Names are those of which a certificate must have one, if any. A URI that ends in
	// "/" stands for all below it.
	Names []string
	// Hashes of certificates in hexadecimal, and of their public keys in base64, are
	// SHA-256. If there are any, a certificate must have one.
	Hashes, KeyHashes []string
}

// Validate reports all that would make Envoy refuse the listener.
func (c ClientCheck) Validate() error {
	var faults check.Faults
	faults.Add("ca", cmp.Or(check.Name(c.CA.Name), c.CA.Validate()))
	for i, name := range c.Names {
		faults.AddItem("names", i, check.Name(name))
	}
	for i, hash := range c.Hashes {
		sum, err := hex.DecodeString(withoutColons(hash))
		faults.Require(err == nil && len(sum) == sha256.Size, check.Item("hashes", i), "must be a SHA-256 hash in hexadecimal")
	}
	for i, hash := range c.KeyHashes {
		sum, err := base64.StdEncoding.DecodeString(hash)
		isCanonical := err == nil && base64.StdEncoding.EncodeToString(sum) == hash
		faults.Require(isCanonical && len(sum) == sha256.Size, check.Item("keyHashes", i), "must be a SHA-256 hash in base64")
	}
	return faults.Err()
}

func withoutColons(hash string) string { return strings.ReplaceAll(hash, ":", "") }

func (c *ClientCheck) apply(context *tlsv3.DownstreamTlsContext) {
	if c == nil {
		return
	}
	rules := &tlsv3.CertificateValidationContext{MatchTypedSubjectAltNames: tlscontext.Names(c.Names), VerifyCertificateSpki: c.KeyHashes}
	for _, hash := range c.Hashes {
		rules.VerifyCertificateHash = append(rules.VerifyCertificateHash, withoutColons(hash))
	}
	rules.MaxVerifyDepth = countIfSet(c.MaxDepth)
	if c.Untrusted {
		rules.TrustChainVerification = tlsv3.CertificateValidationContext_ACCEPT_UNTRUSTED
		// Envoy does not remember the check's outcome for a session that is resumed.
		context.SessionTicketKeysType = &tlsv3.DownstreamTlsContext_DisableStatelessSessionResumption{DisableStatelessSessionResumption: true}
		context.DisableStatefulSessionResumption = true
	}
	context.RequireClientCertificate = wrapperspb.Bool(!c.Optional)
	tlscontext.Verify(context.CommonTlsContext, c.CA.Build(), rules)
}
