package main

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	discoveryv3 "github.com/envoyproxy/go-control-plane/envoy/service/discovery/v3"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"

	"github.com/xdskit/xdskit/bootstrap"
	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/internal/selfsigned"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

// serving is a running "xdskit serve". It keeps what is written to it as the log.
type serving struct {
	stop func() (exitCode int)

	mu      sync.Mutex
	written strings.Builder
}

func startServe(t *testing.T, args ...string) *serving {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	s, exited := &serving{}, make(chan int)
	s.stop = sync.OnceValue(func() int { cancel(); return <-exited })
	go func() { exited <- run(ctx, append([]string{"serve", "--listen", "127.0.0.1:0"}, args...), nil, s, s) }()
	t.Cleanup(func() {
		if code := s.stop(); code != 0 || t.Failed() {
			t.Errorf("the exit code is %d, and the log:\n%s", code, s.log())
		}
	})
	s.await(t, "loaded the (manifests|clusters)")
	return s
}

func (s *serving) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.written.Write(p)
}

func (s *serving) log() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.written.String()
}

// await returns the groups of the first match in the log.
func (s *serving) await(t *testing.T, pattern string) (groups []string) {
	t.Helper()
	expression := regexp.MustCompile(pattern)
	envoytest.Eventually(t, "the log has "+pattern, func() bool {
		groups = expression.FindStringSubmatch(s.log())
		return groups != nil
	})
	return groups
}

type adsStream = discoveryv3.AggregatedDiscoveryService_StreamAggregatedResourcesClient

// fetch connects as the Gateway default/edge, and returns the first response.
func (s *serving) fetch(t *testing.T, typeURL string, names ...string) (adsStream, *discoveryv3.DiscoveryResponse) {
	t.Helper()
	conn, err := grpc.NewClient(s.await(t, `"serving xDS" address=(\S+)`)[1], grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	t.Cleanup(func() { cancel(); _ = conn.Close() })
	stream, err := discoveryv3.NewAggregatedDiscoveryServiceClient(conn).StreamAggregatedResources(ctx)
	if err != nil {
		t.Fatal(err)
	}
	node := bootstrap.Node(model.Proxy{Kind: model.Gateway, Namespace: "default", Name: "edge"}, "")
	if err := stream.Send(&discoveryv3.DiscoveryRequest{Node: node, TypeUrl: typeURL, ResourceNames: names}); err != nil {
		t.Fatal(err)
	}
	response, err := stream.Recv()
	if err != nil || len(response.Resources) != 1 {
		t.Fatalf("got %d resources and the error %v, want one", len(response.GetResources()), err)
	}
	return stream, response
}

// save replaces a file in one step, so that a server never reads half of it.
func save(t *testing.T, dir, name, content string) (path string) {
	t.Helper()
	path = filepath.Join(dir, name)
	if err := os.WriteFile(path+".new", []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Rename(path+".new", path); err != nil {
		t.Fatal(err)
	}
	return path
}

func newKeyPair(t *testing.T) listener.KeyPair {
	t.Helper()
	pair, err := selfsigned.New("localhost")
	if err != nil {
		t.Fatal(err)
	}
	return pair
}

func TestServeRefusesBadFlagsAndInput(t *testing.T) {
	dir, pair := t.TempDir(), newKeyPair(t)
	t.Chdir(dir)
	save(t, dir, "edge.yaml", gatewayManifest("edge", httpListener))
	save(t, dir, "broken.yaml", "kind: [")
	save(t, dir, "tls.crt", string(pair.Chain))
	save(t, dir, "tls.key", string(pair.Key))
	const (
		valid   = "-f edge.yaml "
		withTLS = valid + "--tls-cert tls.crt --tls-key tls.key "
	)
	// The port is taken, so the wildcard could not be bound even if it were not refused.
	exposed := fmt.Sprintf("--listen :%d", envoytest.StartBackend(t, "squatter").Address.Port())
	for flags, message := range map[string]string{
		"":                              "-f PATH",
		"-f missing.yaml":               "missing.yaml",
		"-f broken.yaml":                "broken.yaml:1",
		valid + "--config missing.yaml": "missing.yaml",
		valid + "--listen no-port":      "--listen",
		valid + "--metrics-listen 80":   "--metrics-listen",
		valid + "--removal-grace -1s":   "must be positive",
		valid + "--removal-grace 0":     "must be positive",
		valid + "--log-format xml":      "use text or json",
		valid + "--log-level loud":      "--log-level",
		valid + "--tls-cert tls.crt":    "tls-key",
		withTLS + "--tls-key edge.yaml": "--tls-cert and --tls-key:",
		withTLS + "--client-ca tls.crt": "client-identity",
		valid + exposed:                 "or else --insecure",
		withTLS + exposed:               "or else --insecure",

		valid + "--client-ca tls.crt --client-identity {name}":     "need --tls-cert",
		withTLS + "--client-ca edge.yaml --client-identity {name}": "no PEM certificate",
	} {
		wantRefusal(t, message, strings.Fields("serve --listen 127.0.0.1:0 "+flags)...)
	}
}

func TestServeLogsEachFaultOnce(t *testing.T) {
	dir := t.TempDir()
	save(t, dir, "edge.yaml", gatewayManifest("edge", httpListener))
	route := save(t, dir, "route.yaml", routeManifest)
	s := startServe(t, "-f", dir)

	save(t, dir, "route.yaml", "# moves the problem down a line\n"+routeManifest+gatewayManifest("second", httpListener))
	s.await(t, "objects=3")
	save(t, dir, "edge.yaml", "kind: [")
	s.await(t, "last good content")
	save(t, dir, "third.yaml", gatewayManifest("third", httpListener))
	s.await(t, "objects=4")
	s.fetch(t, translate.ListenerType) // the broken file's Gateway is still served
	s.stop()

	for _, text := range []string{"HTTPRoute/default/shop", route + ":7: HTTPRoute/default/shop", "edge.yaml:1"} {
		if count := strings.Count(s.log(), text); count != 1 {
			t.Errorf("%q is logged %d times", text, count)
		}
	}
}

func TestServeKeepsKeysOutOfTheLog(t *testing.T) {
	pair, encode := newKeyPair(t), base64.StdEncoding.EncodeToString
	secret := fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: cert}, type: kubernetes.io/tls, data: {tls.crt: %s, tls.key: %s}}",
		encode(pair.Chain), encode(pair.Key))
	s := startServe(t, "--log-level", "debug", "-f", save(t, t.TempDir(), "edge.yaml", gatewayManifest("edge", httpsListener)+secret))

	names := []string{"default/cert"}
	stream, response := s.fetch(t, translate.SecretType, names...)
	// A proxy may quote what it refuses.
	refusal := status.New(codes.InvalidArgument, "cannot load "+string(pair.Key)).Proto()
	if err := stream.Send(&discoveryv3.DiscoveryRequest{
		TypeUrl: translate.SecretType, ResourceNames: names, ResponseNonce: response.Nonce, ErrorDetail: refusal,
	}); err != nil {
		t.Fatal(err)
	}
	s.await(t, "Secret/default/cert")
	s.stop()

	for _, form := range []string{strings.Split(string(pair.Key), "\n")[2], encode(pair.Key)} {
		if strings.Contains(s.log(), form) {
			t.Error("the log holds the private key")
		}
	}
}

func TestServeReportsHealthAndMetrics(t *testing.T) {
	s := startServe(t, "--metrics-listen", "127.0.0.1:0", "-f", save(t, t.TempDir(), "edge.yaml", gatewayManifest("edge", httpListener)+routeManifest))
	s.fetch(t, translate.ListenerType)
	address := netip.MustParseAddrPort(s.await(t, `health" address=(\S+)`)[1])
	for _, c := range []struct{ path, want string }{
		{"/healthz", ""}, {"/readyz", ""}, {"/metrics", "xdskit_proxies 1"}, {"/metrics", "xdskit_problems 1"},
	} {
		if got := envoytest.Send(t, address, envoytest.Request{Host: "localhost", Target: c.path}); got.Status != 200 || !matches(got.Body, c.want) {
			t.Errorf("%s gave %d %q, want 200 and %q", c.path, got.Status, got.Body, c.want)
		}
	}
}

func TestServeStopsGracefully(t *testing.T) {
	s := startServe(t, "-f", save(t, t.TempDir(), "edge.yaml", gatewayManifest("edge", httpListener)))
	stream, _ := s.fetch(t, translate.ListenerType)
	if code := s.stop(); code != 0 || !strings.HasSuffix(s.log(), "msg=stopped\n") {
		t.Errorf("the exit code is %d, want 0 and a last line that says so", code)
	}
	if response, err := stream.Recv(); status.Code(err) != codes.Unavailable {
		t.Errorf("the stream got %v and the error %v, want only its end", response, err)
	}
}

func TestServeLogsJSONIfAsked(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var log strings.Builder
	path := save(t, t.TempDir(), "edge.yaml", gatewayManifest("edge", httpListener))
	run(ctx, []string{"serve", "--listen", "127.0.0.1:0", "--log-format", "json", "-f", path}, nil, &log, &log)
	if !strings.Contains(log.String(), `"level":"INFO","msg":"serving xDS"`) {
		t.Errorf("the log is not JSON:\n%s", &log)
	}
}
