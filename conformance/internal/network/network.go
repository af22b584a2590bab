// Package network gives Pods and proxies a network stack each, joined by a bridge. Begin with New.
package network

import (
	"fmt"
	"net/netip"
	"os/exec"
	"strings"
	"sync"

	"github.com/xdskit/xdskit/conformance/internal/process"
)

const (
	// NodeIP is the bridge's address, where the control plane, the kubelet and xdskit listen.
	NodeIP = "10.244.0.1"
	// ServiceRange holds the cluster IPs. They are local to the node, so that Forward can bind them.
	ServiceRange = "10.96.0.0/16"
	// StaticRange is the part of the bridge's subnet that is kept for Sandbox.AddAddress.
	StaticRange = "10.244.255.0/25"

	bridge     = "pods"
	subnetBits = 16
)

// A Network hands out sandboxes. It is safe for concurrent use.
type Network struct {
	dir string

	mu    sync.Mutex
	last  netip.Addr
	hosts []byte
}

// New sets up the bridge in the caller's network namespace, which must be a fresh one.
// The sandboxes' files go into dir.
func New(dir string) (*Network, error) {
	err := ip(nil,
		"link set lo up",
		fmt.Sprintf("route add local %s dev lo", ServiceRange),
		// Without an address of its own, a bridge borrows a port's, and changes it as ports come and go.
		fmt.Sprintf("link add %s address 02:00:00:00:00:01 type bridge", bridge),
		fmt.Sprintf("address add %s/%d dev %s", NodeIP, subnetBits, bridge),
		fmt.Sprintf("link set %s up", bridge),
	)
	if err != nil {
		return nil, err
	}
	return &Network{dir: dir, last: netip.MustParseAddr(NodeIP), hosts: []byte("127.0.0.1 localhost\n")}, nil
}

// AddHost makes a name resolve in the sandboxes that are made from now on.
func (n *Network) AddHost(name string, address netip.Addr) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.hosts = fmt.Appendf(n.hosts, "%s %s\n", address, name)
}

// allocate returns an address and the hosts file for a new sandbox.
// No address is used twice, so no neighbour's ARP entry goes stale.
func (n *Network) allocate() (address netip.Addr, hosts []byte) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.last = n.last.Next()
	return n.last, n.hosts
}

func ip(flags []string, commands ...string) error {
	cmd := exec.Command("ip", append(flags, "-batch", "-")...)
	cmd.Stdin = strings.NewReader(strings.Join(commands, "\n") + "\n")
	_, err := process.Output(cmd)
	return err
}
