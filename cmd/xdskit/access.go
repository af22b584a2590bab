package main

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/xdskit/xdskit/ads"
)

// accessFlags say who may fetch which proxy's configuration.
type accessFlags struct {
	certFile, keyFile, clientCAFile string
	identities                      []string
	insecure                        bool
}

func (f *accessFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.certFile, "tls-cert", "", "the PEM `FILE` of the server's certificate, read again for each connection")
	flags.StringVar(&f.keyFile, "tls-key", "", "the PEM `FILE` of its key")
	flags.StringVar(&f.clientCAFile, "client-ca", "", "the PEM `FILE` of the authorities that sign proxies' certificates")
	flags.StringArrayVar(&f.identities, "client-identity", nil,
		"a URI or DNS name that a proxy's certificate must have, as a `TEMPLATE` with {namespace}, {name} and {cluster}; start it with sidecar= or grpc= for those")
	flags.BoolVar(&f.insecure, "insecure", false, "hand private keys to any client that can reach the address")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	cmd.MarkFlagsRequiredTogether("client-ca", "client-identity")
}

func (f *accessFlags) apply(config *ads.Config) error {
	config.Insecure = f.insecure
	if f.certFile == "" {
		if len(f.identities) > 0 {
			return errors.New("--client-ca and --client-identity need --tls-cert and --tls-key")
		}
		return nil
	}
	load := func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
		pair, err := tls.LoadX509KeyPair(f.certFile, f.keyFile)
		return &pair, err
	}
	if _, err := load(nil); err != nil {
		return fmt.Errorf("--tls-cert and --tls-key: %w", err)
	}
	config.TLS = &tls.Config{GetCertificate: load, MinVersion: tls.VersionTLS12}
	if len(f.identities) == 0 {
		return nil
	}
	authorities, err := os.ReadFile(f.clientCAFile)
	if err != nil {
		return fmt.Errorf("--client-ca: %w", err)
	}
	config.TLS.ClientAuth, config.TLS.ClientCAs = tls.RequireAndVerifyClientCert, x509.NewCertPool()
	if !config.TLS.ClientCAs.AppendCertsFromPEM(authorities) {
		return fmt.Errorf("--client-ca: %s has no PEM certificate", f.clientCAFile)
	}
	config.Authorize = ads.RequireIdentity(f.identities...)
	return nil
}
