package check

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"encoding/asn1"
	"encoding/pem"
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	minRSABits   = 2048
	minECDSABits = 256
)

// KeyPair accepts a PEM certificate chain with its leaf's key. It returns both
// written afresh, since Envoy refuses forms of PEM that Go reads. Its errors
// never quote the key.
func KeyPair(chainPEM, keyPEM []byte) (cleanChain, cleanKey []byte, err error) {
	if cleanChain, err = Certificates(chainPEM); err != nil {
		return nil, nil, err
	}
	pair, err := tls.X509KeyPair(cleanChain, keyPEM)
	if err != nil {
		return nil, nil, fmt.Errorf("the key cannot be used: %s", strings.TrimPrefix(err.Error(), "tls: "))
	}
	leaf, err := x509.ParseCertificate(pair.Certificate[0])
	if err != nil {
		return nil, nil, err
	}
	if err := servable(leaf); err != nil {
		return nil, nil, err
	}
	if key, ok := pair.PrivateKey.(*rsa.PrivateKey); ok && len(key.Primes) != 2 {
		return nil, nil, errors.New("the RSA key has more than two primes; issue a standard one")
	}
	der, err := x509.MarshalPKCS8PrivateKey(pair.PrivateKey)
	if err != nil {
		return nil, nil, fmt.Errorf("the key cannot be used: %w", err)
	}
	return cleanChain, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}), nil
}

// Certificates returns the certificates in text, written afresh, and nothing else that it holds.
func Certificates(text []byte) ([]byte, error) {
	var clean []byte
	count := 0
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		if block.Type != "CERTIFICATE" {
			continue
		}
		count++
		if _, err := x509.ParseCertificate(block.Bytes); err != nil {
			return nil, fmt.Errorf("certificate %d of the chain is corrupt: %w", count, err)
		}
		clean = append(clean, pem.EncodeToMemory(&pem.Block{Type: block.Type, Bytes: block.Bytes})...)
	}
	switch {
	case count != bytes.Count(text, []byte("-----BEGIN CERTIFICATE-----")): // pem.Decode skips such blocks
		return nil, errors.New("a certificate of the chain is cut short or is not valid PEM")
	case count == 0:
		return nil, errors.New("there is no PEM certificate")
	}
	return clean, nil
}

// RevocationLists is Certificates for lists of revoked ones.
func RevocationLists(text []byte) ([]byte, error) {
	var clean []byte
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		if _, err := x509.ParseRevocationList(block.Bytes); err != nil {
			return nil, fmt.Errorf("a revocation list is corrupt: %w", err)
		}
		clean = append(clean, pem.EncodeToMemory(&pem.Block{Type: "X509 CRL", Bytes: block.Bytes})...)
	}
	if clean == nil {
		return nil, errors.New("there is no PEM revocation list")
	}
	return clean, nil
}

func servable(leaf *x509.Certificate) error {
	switch key := leaf.PublicKey.(type) {
	case *rsa.PublicKey:
		if key.N.BitLen() < minRSABits {
			return fmt.Errorf("the RSA key has %d bits; use %d or more", key.N.BitLen(), minRSABits)
		}
	case *ecdsa.PublicKey:
		if key.Params().BitSize < minECDSABits {
			return fmt.Errorf("the key is on curve %s; use P-256, P-384 or P-521", key.Params().Name)
		}
		if _, limited := extension(leaf, 2, 5, 29, 15); limited && leaf.KeyUsage&x509.KeyUsageDigitalSignature == 0 {
			return errors.New("the ECDSA certificate's key usage lacks digitalSignature; issue one that has it")
		}
	}
	alternativeNames := len(leaf.DNSNames) + len(leaf.IPAddresses) + len(leaf.URIs)
	if leaf.Subject.CommonName == "" && alternativeNames == 0 {
		return errors.New("the certificate has neither a common name nor a DNS, IP or URI name; issue one that has")
	}
	if mustStaple(leaf) {
		return errors.New("the certificate demands an OCSP staple; issue one without must-staple")
	}
	return nil
}

// mustStaple looks for the status_request TLS feature of RFC 7633.
func mustStaple(leaf *x509.Certificate) bool {
	const statusRequest = 5
	value, found := extension(leaf, 1, 3, 6, 1, 5, 5, 7, 1, 24)
	var features []int
	_, err := asn1.Unmarshal(value, &features)
	return found && (err != nil || slices.Contains(features, statusRequest))
}

func extension(leaf *x509.Certificate, id ...int) (value []byte, found bool) {
	for _, candidate := range leaf.Extensions {
		if candidate.Id.Equal(id) {
			return candidate.Value, true
		}
	}
	return nil, false
}
