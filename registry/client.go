// Package registry keeps a set's services current from registries outside Kubernetes: those
// that a McpBridge names, and the caller's own. Start with [NewFollower].
//
// It links no client. Those for Consul, Nacos, Eureka and ZooKeeper are in the packages below it.
package registry

import (
	"context"

	"github.com/xdskit/xdskit/endpoint"
)

// Client reads one registry. Implement it for a registry of your own, and list it in [Config.Clients].
type Client interface {
	// Watch calls report with all of the registry's services, at first and after each change,
	// until ctx ends or the registry fails. It may reuse what it has reported, once report has returned.
	//
	// After an error or a panic the last services stay, and Watch is called again, at growing
	// intervals. The error's text becomes a problem, so it must hold no credential.
	Watch(ctx context.Context, report func([]Service)) error
}

// Service is what a registry has under one name. Services with the same host pool their instances.
type Service struct {
	// Host is the name by which routes refer to the service. Case matters.
	Host string
	// Instances are those that should get traffic, in any order.
	Instances []Instance
	// Unreadable counts the instances whose records made no sense.
	Unreadable int
	// Err says why this service alone could not be read. It keeps its last instances.
	Err error
}

// Instance is one place where a service runs.
type Instance struct {
	// Endpoint needs a port. Its address may be a name.
	endpoint.Endpoint
	// Protocol is "http" or empty for HTTP/1.1, and "http2", "grpc", "tri" or "triple" for HTTP/2,
	// in any case. An instance with another is left out, and reported.
	Protocol string
}
