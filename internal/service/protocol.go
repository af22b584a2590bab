package service

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/xdskit/xdskit/cluster"
)

// Protocol is what a port carries.
type Protocol uint8

const (
	// Detect is HTTP where a connection looks like it, and else TCP.
	Detect Protocol = iota
	// HTTP is HTTP/1.1.
	HTTP
	// HTTP2 includes gRPC.
	HTTP2
	// TLS is routed by its server name.
	TLS
	// TCP is anything else on a connection.
	TCP
	// Datagrams are UDP or SCTP, which a proxy is not given.
	Datagrams
)

// ParseProtocol reads Istio's names, in any case. Any other gives Detect.
func ParseProtocol(name string) Protocol {
	switch strings.ToLower(name) {
	case "http", "http_proxy", "kubernetes.io/ws":
		return HTTP
	case "http2", "grpc", "grpc-web", "h2c", "kubernetes.io/h2c":
		return HTTP2
	case "https", "tls", "kubernetes.io/wss":
		return TLS
	case "tcp", "mongo", "redis", "mysql":
		return TCP
	case "udp":
		return Datagrams
	}
	return Detect
}

// MayBeHTTP reports whether the port gets routes.
func (p Protocol) MayBeHTTP() bool { return p <= HTTP2 }

// Upstream returns what a proxy of the mesh speaks to such a port, when it speaks HTTP.
func (p Protocol) Upstream() cluster.Protocol {
	switch p {
	case Detect:
		return cluster.ClientProtocol
	case HTTP2:
		return cluster.HTTP2
	}
	return cluster.HTTP1
}

// protocolOf follows Istio: appProtocol, or else the start of the port's name.
func protocolOf(p corev1.ServicePort) (protocol Protocol, guessed bool) {
	if p.Protocol != "" && p.Protocol != corev1.ProtocolTCP {
		return Datagrams, false
	}
	name := ptr.Deref(p.AppProtocol, p.Name)
	if protocol = ParseProtocol(name); protocol == Detect {
		start, _, _ := strings.Cut(name, "-")
		protocol = ParseProtocol(start)
	}
	// In SMTP, DNS, MySQL and MongoDB a client may wait for the server, and so for ever for detection.
	if protocol == Detect && slices.Contains([]int32{25, 53, 3306, 27017}, p.Port) || protocol == Datagrams {
		return TCP, true
	}
	return protocol, p.AppProtocol == nil
}
