package secret

import (
	"crypto/x509"
	"encoding/pem"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
)

// Istio keeps the authorities of the Secret NAME in it, or in one with this suffix.
const authoritiesSuffix = "-cacert"

// KeyPair returns the certificate that a Kubernetes Secret holds.
func (s *Store) KeyPair(run *memo.Run, key model.Key) (cluster.Secret, *report.Refusal) {
	return s.Named(pairName(key)), s.check(run, s.pairs, key)
}

// Authorities returns those that a Kubernetes Secret holds, or its companion.
func (s *Store) Authorities(run *memo.Run, key model.Key) (cluster.Secret, *report.Refusal) {
	if companion := key.Sibling(kind.Secret, key.Namespace, key.Name+authoritiesSuffix); s.authorities.Get(run, companion).found {
		key = companion
	}
	return s.Named(authoritiesName(key)), s.check(run, s.authorities, key)
}

func (s *Store) check(run *memo.Run, verdicts *memo.Unit[model.Key, verdict], key model.Key) *report.Refusal {
	if check.Label(key.Namespace) != nil || check.Name(key.Name) != nil || strings.ContainsAny(key.Name, "/@") {
		return report.Refuse(model.InvalidValue, "no %s can be called %q; correct the name", key.Kind, key.Namespace+"/"+key.Name)
	}
	switch read := verdicts.Get(run, key); {
	case !read.found && !s.options.AssumeRefs && key.GroupKind() == kind.ConfigMap:
		return report.Refuse(model.ConfigMapNotFound, "%s is not found; add it, or correct the name", key)
	case !read.found && !s.options.AssumeRefs:
		return report.Refuse(model.SecretNotFound, "%s is not found; add it, or correct the name", key)
	case read.fault != "":
		return report.Refuse(model.InvalidCertificate, "%s cannot be served: %s", key, read.fault)
	}
	return nil
}

func (s *Store) readKeyPair(run *memo.Run, object input.Object[corev1.Secret]) verdict {
	pair := listener.KeyPair{Chain: valueOf(object.Value, corev1.TLSCertKey, "cert"), Key: valueOf(object.Value, corev1.TLSPrivateKeyKey, "key")}
	if len(pair.Chain) == 0 || len(pair.Key) == 0 {
		return verdict{found: true, fault: "it needs both tls.crt and tls.key"}
	}
	chain, _, err := check.KeyPair(pair.Chain, pair.Key)
	if err != nil {
		return verdict{found: true, fault: err.Error()}
	}
	s.AddKeyPair(run, pairName(object.Key), pair)
	return verdict{found: true, hosts: HostsOf(chain)}
}

// HostsOf returns those that the first certificate in a chain is for.
func HostsOf(chain []byte) []string {
	block, _ := pem.Decode(chain)
	if block == nil {
		return nil
	}
	leaf, err := x509.ParseCertificate(block.Bytes)
	switch {
	case err != nil:
		return nil
	case len(leaf.DNSNames) == 0 && check.HostPattern(leaf.Subject.CommonName) == nil:
		return []string{leaf.Subject.CommonName}
	}
	return leaf.DNSNames
}

// Covers reports whether a Kubernetes Secret holds a certificate for a host.
func (s *Store) Covers(run *memo.Run, key model.Key, host string) bool {
	_, parent, _ := strings.Cut(host, ".")
	return slices.ContainsFunc(s.pairs.Get(run, key).hosts, func(name string) bool {
		return strings.EqualFold(name, host) || strings.EqualFold(name, "*."+parent)
	})
}

func (s *Store) readAuthorities(run *memo.Run, object input.Object[corev1.Secret]) verdict {
	authorities, err := check.Certificates(valueOf(object.Value, "ca.crt", "cacert"))
	if err != nil {
		return verdict{found: true, fault: "ca.crt: " + err.Error()}
	}
	revoked := valueOf(object.Value, "ca.crl", "crl")
	if len(revoked) > 0 {
		if revoked, err = check.RevocationLists(revoked); err != nil {
			return verdict{found: true, fault: "ca.crl: " + err.Error()}
		}
	}
	s.values.Emit(run, authoritiesName(object.Key), value{authorities: string(authorities), revoked: string(revoked)})
	return verdict{found: true}
}

// valueOf takes a key's spellings: Kubernetes' own, and then Istio's.
func valueOf(secret *corev1.Secret, spellings ...string) []byte {
	for _, key := range spellings {
		if text, ok := secret.StringData[key]; ok { // an API server would move it over data
			return []byte(text)
		}
		if data, ok := secret.Data[key]; ok {
			return data
		}
	}
	return nil
}

// DataOf returns all of a Secret's keys, as an API server would store them.
func DataOf(secret *corev1.Secret) map[string]string {
	data := make(map[string]string, len(secret.Data))
	for key, value := range secret.Data {
		data[key] = string(value)
	}
	maps.Copy(data, secret.StringData)
	return data
}
