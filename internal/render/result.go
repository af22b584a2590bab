// Package render writes results and statuses for people to read. Nothing that it
// makes of a result holds a private key.
package render

import (
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"strings"

	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	tlsv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/transport_sockets/tls/v3"
	"google.golang.org/protobuf/proto"

	"github.com/xdskit/xdskit/internal/secret"
	"github.com/xdskit/xdskit/translate"
)

// Resources is a result as JSON, in the order in which a request meets each type.
type Resources struct {
	Listeners []json.RawMessage     `json:"listeners"`
	Routes    []json.RawMessage     `json:"routes"`
	Clusters  []json.RawMessage     `json:"clusters"`
	Endpoints []json.RawMessage     `json:"endpoints"`
	Secrets   []json.RawMessage     `json:"secrets"`
	NameTable []translate.NameEntry `json:"nameTable,omitempty"`
}

// Result returns a result's resources, with its secrets redacted.
func Result(result *translate.Result) (Resources, error) {
	shown := result.Secrets()
	for i, stored := range shown {
		shown[i] = redacted(stored)
	}
	var errs []error
	resources := Resources{
		Listeners: messages(result.Listeners(), &errs),
		Routes:    messages(result.Routes(), &errs),
		Clusters:  messages(result.Clusters(), &errs),
		Endpoints: messages(result.Endpoints(), &errs),
		Secrets:   messages(shown, &errs),
		NameTable: result.NameTable(),
	}
	return resources, errors.Join(errs...)
}

func messages[M proto.Message](list []M, errs *[]error) []json.RawMessage {
	encoded := make([]json.RawMessage, len(list))
	for i, message := range list {
		var err error
		if encoded[i], err = Message(message); err != nil {
			*errs = append(*errs, err)
		}
	}
	return encoded
}

// redacted copies only what is safe to show. A certificate becomes the hosts that
// it is for, which stay the same when it is renewed.
func redacted(stored *tlsv3.Secret) *tlsv3.Secret {
	if secret.IsFiles(stored.Name) {
		return stored // it has only paths
	}
	shown := &tlsv3.Secret{Name: stored.Name}
	text := func(s string) *corev3.DataSource {
		return &corev3.DataSource{Specifier: &corev3.DataSource_InlineString{InlineString: s}}
	}
	if pair := stored.GetTlsCertificate(); pair != nil {
		shown.Type = &tlsv3.Secret_TlsCertificate{TlsCertificate: &tlsv3.TlsCertificate{
			CertificateChain: text(describeCertificate(pair.GetCertificateChain().GetInlineString())),
			PrivateKey:       text("(redacted)"),
		}}
	}
	if stored.GetValidationContext() != nil {
		shown.Type = &tlsv3.Secret_ValidationContext{ValidationContext: &tlsv3.CertificateValidationContext{TrustedCa: text("(authorities)")}}
	}
	return shown
}

func describeCertificate(chain string) string {
	if block, _ := pem.Decode([]byte(chain)); block != nil {
		if leaf, err := x509.ParseCertificate(block.Bytes); err == nil && len(leaf.DNSNames) > 0 {
			return "(a certificate for " + strings.Join(leaf.DNSNames, ", ") + ")"
		}
	}
	return "(a certificate)"
}
