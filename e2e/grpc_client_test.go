//go:build e2e

package e2e

import (
	"context"
	"net"
	"net/netip"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/grpc/xds"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/xdskit/xdskit/bootstrap"
	"github.com/xdskit/xdskit/model"
)

const (
	grpcMethod = "/shop.Catalog/Get"
	// grpcPatience is the deadline of each call. Only a failing test reaches it.
	grpcPatience = 10 * time.Second
)

func grpcProxy() model.Proxy { return model.Proxy{Kind: model.GRPC, Namespace: "shop"} }

// startGRPCPod runs a server that answers any method with its name, except that it
// never answers one called Hang.
func startGRPCPod(t *testing.T, name string, options ...grpc.ServerOption) sidecarPod {
	t.Helper()
	server := grpc.NewServer(append(options, grpc.UnknownServiceHandler(func(_ any, stream grpc.ServerStream) error {
		if method, _ := grpc.MethodFromServerStream(stream); strings.HasSuffix(method, "/Hang") {
			<-stream.Context().Done()
			return status.FromContextError(stream.Context().Err()).Err()
		}
		return stream.SendMsg(wrapperspb.String(name))
	}))...)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	go func() { _ = server.Serve(listener) }() // it ends only by Stop
	t.Cleanup(server.Stop)
	return sidecarPod{name: name, address: netip.MustParseAddrPort(listener.Addr().String())}
}

// grpcService returns one on port 80.
func grpcService(id string, pods ...sidecarPod) sidecarService {
	return sidecarService{id: id, port: 80, protocol: "grpc", pods: pods}
}

// A grpcClient has its own stream to the control plane.
type grpcClient struct{ *grpc.ClientConn }

func (m *sidecarMesh) grpcBootstrap(t *testing.T) []byte {
	t.Helper()
	config, err := bootstrap.GRPC(grpcProxy(), bootstrap.DynamicOptions{Server: m.address})
	must(t, err)
	return config
}

func (m *sidecarMesh) dialGRPC(t *testing.T, target string) grpcClient {
	t.Helper()
	return newGRPCClient(t, target, m.grpcBootstrap(t), insecure.NewCredentials())
}

func newGRPCClient(t *testing.T, target string, config []byte, security credentials.TransportCredentials) grpcClient {
	t.Helper()
	resolver, err := xds.NewXDSResolverWithConfigForTesting(config)
	must(t, err)
	conn, err := grpc.NewClient("xds:///"+target, grpc.WithResolvers(resolver), grpc.WithTransportCredentials(security))
	must(t, err)
	t.Cleanup(func() { must(t, conn.Close()) })
	return grpcClient{conn}
}

// call returns the name of the Pod that answers. Pairs are the keys and values of metadata.
func (c grpcClient) call(method string, pairs ...string) (string, error) {
	ctx, cancel := context.WithTimeout(metadata.AppendToOutgoingContext(context.Background(), pairs...), grpcPatience)
	defer cancel()
	var answer wrapperspb.StringValue
	err := c.Invoke(ctx, method, &emptypb.Empty{}, &answer)
	return answer.GetValue(), err
}

// reaches is a call that must succeed.
func (c grpcClient) reaches(t *testing.T, method string, pairs ...string) string {
	t.Helper()
	pod, err := c.call(method, pairs...)
	must(t, err)
	return pod
}

// sample repeats a call and counts each outcome, whose status is a gRPC code.
func (c grpcClient) sample(t *testing.T) map[outcome]int {
	t.Helper()
	counts := map[outcome]int{}
	for range sampleSize {
		start := time.Now()
		pod, err := c.call(grpcMethod)
		if time.Since(start) >= grpcPatience {
			t.Fatalf("a call hung: %v", err)
		}
		counts[outcome{status: int(status.Code(err)), backend: pod}]++
	}
	return counts
}
