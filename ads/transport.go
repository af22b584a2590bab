package ads

import (
	"unsafe"

	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	discoveryv3 "github.com/envoyproxy/go-control-plane/envoy/service/discovery/v3"
	"google.golang.org/protobuf/types/known/anypb"

	"github.com/xdskit/xdskit/internal/wire"
)

// A transport is one of the two protocols, in the terms that they share.
type transport interface {
	isDelta() bool
	receive() (request, error)
	send(response) error
}

type request struct {
	node    *corev3.Node
	typeURL string
	// nonce is that of the response that this answers, if any.
	nonce     string
	rejection *string

	// A state-of-the-world request lists all its names in subscribe, each time.
	subscribe, unsubscribe []string
	// A proxy that reconnects gives a version for the type, or by delta for each resource.
	heldVersion  string
	heldVersions map[string]string
}

type response struct {
	typeURL, nonce string
	// version is for state of the world, and removed for delta.
	version   string
	resources []*wire.Resource
	removed   []string
}

// pack lends gRPC a resource's stored bytes, which it only reads. A copy would cost
// a megabyte for each of a thousand streams.
func pack(resource *wire.Resource) *anypb.Any {
	encoded := resource.Encoded()
	return &anypb.Any{TypeUrl: resource.TypeURL(), Value: unsafe.Slice(unsafe.StringData(encoded), len(encoded))}
}

type sotwTransport struct {
	grpc discoveryv3.AggregatedDiscoveryService_StreamAggregatedResourcesServer
}

func (sotwTransport) isDelta() bool { return false }

func (t sotwTransport) receive() (request, error) {
	in, err := t.grpc.Recv()
	if err != nil {
		return request{}, err
	}
	r := request{node: in.Node, typeURL: in.TypeUrl, nonce: in.ResponseNonce, subscribe: in.ResourceNames, heldVersion: in.VersionInfo}
	if in.ErrorDetail != nil {
		r.rejection = &in.ErrorDetail.Message
	}
	return r, nil
}

func (t sotwTransport) send(r response) error {
	out := &discoveryv3.DiscoveryResponse{TypeUrl: r.typeURL, Nonce: r.nonce, VersionInfo: r.version, Resources: make([]*anypb.Any, len(r.resources))}
	for i, resource := range r.resources {
		out.Resources[i] = pack(resource)
	}
	return t.grpc.Send(out)
}

type deltaTransport struct {
	grpc discoveryv3.AggregatedDiscoveryService_DeltaAggregatedResourcesServer
}

func (deltaTransport) isDelta() bool { return true }

func (t deltaTransport) receive() (request, error) {
	in, err := t.grpc.Recv()
	if err != nil {
		return request{}, err
	}
	r := request{
		node: in.Node, typeURL: in.TypeUrl, nonce: in.ResponseNonce,
		subscribe: in.ResourceNamesSubscribe, unsubscribe: in.ResourceNamesUnsubscribe, heldVersions: in.InitialResourceVersions,
	}
	if in.ErrorDetail != nil {
		r.rejection = &in.ErrorDetail.Message
	}
	return r, nil
}

func (t deltaTransport) send(r response) error {
	out := &discoveryv3.DeltaDiscoveryResponse{
		TypeUrl: r.typeURL, Nonce: r.nonce, RemovedResources: r.removed, Resources: make([]*discoveryv3.Resource, len(r.resources)),
	}
	for i, resource := range r.resources {
		out.Resources[i] = &discoveryv3.Resource{Name: resource.Name(), Version: resource.Version(), Resource: pack(resource)}
	}
	return t.grpc.Send(out)
}
