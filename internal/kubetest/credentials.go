package kubetest

import (
	"fmt"
	"path/filepath"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// ServiceAccount returns the configuration of an account that has been applied. It may do
// only what roles grant it.
func (s *Server) ServiceAccount(t testing.TB, namespace, name string) *rest.Config {
	t.Helper()
	request := parse(t, fmt.Sprintf("{apiVersion: authentication.k8s.io/v1, kind: TokenRequest, metadata: {name: %q}}", name))[0]
	accounts := s.Client.Resource(corev1.SchemeGroupVersion.WithResource("serviceaccounts")).Namespace(namespace)
	response, err := accounts.Create(t.Context(), request, metav1.CreateOptions{}, "token")
	must(t, err)
	config := rest.AnonymousClientConfig(s.Config)
	config.BearerToken, _, err = unstructured.NestedString(response.Object, "status", "token")
	must(t, err)
	return config
}

// Kubeconfig writes [Server.Config], or that of a service account, to a file and returns its path.
func Kubeconfig(t testing.TB, config *rest.Config) string {
	t.Helper()
	const name = "kubetest"
	path := filepath.Join(t.TempDir(), "kubeconfig")
	must(t, clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{name: {Server: config.Host, CertificateAuthority: config.CAFile}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: {Token: config.BearerToken}},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name}},
		CurrentContext: name,
	}, path))
	return path
}
