// Package kubetest runs a real Kubernetes API server in tests, on loopback, with RBAC
// and without controllers or nodes. A start takes seconds, so prefer [Shared] to [Start].
package kubetest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"testing"
	"time"

	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/xdskit/xdskit/internal/envoytest"
)

// Server is an API server with an etcd of its own. Its methods are safe for concurrent
// use, but for Stop and Resume.
type Server struct {
	// Config is an administrator's. Copy it before changing it.
	Config *rest.Config
	// Client is an administrator's too.
	Client dynamic.Interface

	discovery       *discovery.DiscoveryClient
	dir             string
	flags           []string
	etcd, apiServer *process
}

// Start runs a server until the test ends, and returns once it is ready.
func Start(t testing.TB) *Server {
	t.Helper()
	s := &Server{dir: t.TempDir()}
	t.Cleanup(s.close)
	s.start(t)
	return s
}

func (s *Server) start(t testing.TB) {
	t.Helper()
	clients, peers, address := freeAddress(t), freeAddress(t), freeAddress(t)
	s.etcd = launch(t, s.dir, "etcd",
		"--data-dir="+filepath.Join(s.dir, "etcd"),
		"--listen-client-urls=http://"+clients.String(),
		"--advertise-client-urls=http://"+clients.String(),
		"--listen-peer-urls=http://"+peers.String(),
		"--unsafe-no-fsync",
	)

	token, key := rand.Text(), s.write(t, "accounts.key", signingKey(t))
	s.Config = &rest.Config{Host: "https://" + address.String(), BearerToken: token, QPS: -1, WarningHandler: rest.NoWarnings{}}
	s.flags = []string{
		"--etcd-servers=http://" + clients.String(),
		"--bind-address=" + address.Addr().String(),
		"--advertise-address=" + address.Addr().String(),
		"--endpoint-reconciler-type=none", // it would refuse a loopback address
		fmt.Sprint("--secure-port=", address.Port()),
		"--permit-address-sharing", // a free port is in TIME_WAIT
		"--cert-dir=" + s.dir,
		"--token-auth-file=" + s.write(t, "tokens.csv", []byte(token+",admin,admin,system:masters\n")),
		"--authorization-mode=RBAC",
		"--service-account-issuer=kubetest",
		"--service-account-key-file=" + key,
		"--service-account-signing-key-file=" + key,
		"--service-cluster-ip-range=10.96.0.0/16",
		"--disable-admission-plugins=ServiceAccount", // no controller makes a Pod's default account
		"--enable-priority-and-fairness=false",
		"--etcd-readycheck-timeout=30s", // a busy machine would make it unready
	}
	s.Config.CAFile = filepath.Join(s.dir, "apiserver.crt")
	s.Resume(t)

	var err error
	s.Client, err = dynamic.NewForConfig(s.Config)
	must(t, err)
	s.discovery, err = discovery.NewDiscoveryClientForConfig(s.Config)
	must(t, err)
}

// Stop kills the API server. Its data stays.
func (s *Server) Stop() { s.apiServer.kill() }

// Resume starts a stopped API server at the same address, and returns once it is ready.
func (s *Server) Resume(t testing.TB) {
	t.Helper()
	s.apiServer = launch(t, s.dir, "kube-apiserver", s.flags...)
	retry(t, "the API server is ready", func() error {
		s.etcd.mustBeRunning(t)
		s.apiServer.mustBeRunning(t)
		client, err := discovery.NewDiscoveryClientForConfig(s.Config) // fails until the certificate is written
		if err != nil {
			return err
		}
		return client.RESTClient().Get().AbsPath("/readyz").Timeout(5 * time.Second).Do(t.Context()).Error()
	})
}

func (s *Server) close() {
	s.apiServer.kill()
	s.etcd.kill()
}

func (s *Server) write(t testing.TB, name string, content []byte) (path string) {
	t.Helper()
	path = filepath.Join(s.dir, name)
	must(t, os.WriteFile(path, content, 0o600))
	return path
}

func freeAddress(t testing.TB) netip.AddrPort {
	t.Helper()
	return netip.AddrPortFrom(envoytest.Loopback(), envoytest.FreePort(t))
}

func signingKey(t testing.TB) []byte {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	der, err := x509.MarshalECPrivateKey(key)
	must(t, err)
	return pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: der})
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// retry is more patient than [envoytest.Eventually], since a start needs seconds of a core.
func retry(t testing.TB, goal string, attempt func() error) {
	t.Helper()
	const patience = 2 * time.Minute
	deadline := time.Now().Add(patience)
	for err := attempt(); err != nil; err = attempt() {
		if time.Now().After(deadline) {
			t.Fatalf("waited %s in vain until %s: %v", patience, goal, err)
		}
		time.Sleep(100 * time.Millisecond)
	}
}
