package cluster

import (
	"crypto/rand"
	"errors"
	"net"
	"os"
	"path/filepath"

	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/cert"

	"github.com/xdskit/xdskit/conformance/internal/network"
)

// credentialFiles are paths.
type credentialFiles struct {
	certificate, key, tokens, kubeconfig string
}

// writeCredentials makes the API server's key and certificate, and an administrator's token.
func writeCredentials(dir string) (credentialFiles, error) {
	certificate, key, err := cert.GenerateSelfSignedCertKey(network.NodeIP, nil, nil)
	if err != nil {
		return credentialFiles{}, err
	}
	const user = "admin"
	token := rand.Text()
	kubeconfig := api.Config{
		Clusters: map[string]*api.Cluster{user: {
			Server:                   "https://" + net.JoinHostPort(network.NodeIP, apiServerPort),
			CertificateAuthorityData: certificate,
		}},
		AuthInfos:      map[string]*api.AuthInfo{user: {Token: token}},
		Contexts:       map[string]*api.Context{user: {Cluster: user, AuthInfo: user}},
		CurrentContext: user,
	}
	files := credentialFiles{
		certificate: filepath.Join(dir, "apiserver.crt"),
		key:         filepath.Join(dir, "apiserver.key"),
		tokens:      filepath.Join(dir, "tokens.csv"),
		kubeconfig:  filepath.Join(dir, "kubeconfig"),
	}
	return files, errors.Join(
		os.WriteFile(files.certificate, certificate, 0o600),
		os.WriteFile(files.key, key, 0o600),
		os.WriteFile(files.tokens, []byte(token+","+user+","+user+",system:masters\n"), 0o600),
		clientcmd.WriteToFile(kubeconfig, files.kubeconfig),
	)
}
