package network

import (
	"errors"
	"fmt"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
)

// A Sandbox is what a Pod has to itself: a network namespace with an address on the bridge, and /etc.
type Sandbox struct {
	Address netip.Addr

	name string // of the namespace, and of the bridge's port
	root string
}

// NewSandbox makes a sandbox, which the caller must close.
func (n *Network) NewSandbox() (*Sandbox, error) {
	address, hosts := n.allocate()
	name := fmt.Sprintf("pod%x", address.AsSlice())
	s := &Sandbox{Address: address, name: name, root: filepath.Join(n.dir, name)}
	if err := s.WriteFile("/etc/hosts", hosts); err != nil {
		return nil, err
	}
	err := ip(nil,
		"netns add "+name,
		fmt.Sprintf("link add %s type veth peer name eth0 netns %[1]s", name),
		fmt.Sprintf("link set %s master %s up", name, bridge),
	)
	if err != nil {
		return nil, err
	}
	err = s.ip(
		"link set lo up",
		fmt.Sprintf("address add %s/%d dev eth0", address, subnetBits),
		"link set eth0 up",
		fmt.Sprintf("route add %s via %s", ServiceRange, NodeIP),
	)
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// WriteFile writes a file of the sandbox. Its programs see only those under /etc.
func (s *Sandbox) WriteFile(path string, content []byte) error {
	path = filepath.Join(s.root, path)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o644)
}

// Command returns a command that runs in the sandbox, with nothing but PATH in its environment.
func (s *Sandbox) Command(program string, args ...string) *exec.Cmd {
	// This gives the shell a mount namespace of its own as well.
	enter := []string{"netns", "exec", s.name, "sh", "-c", `mount --bind "$0/etc" /etc && exec "$@"`, s.root, program}
	cmd := exec.Command("ip", append(enter, args...)...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH")}
	return cmd
}

// AddAddress gives the sandbox a further address, from StaticRange.
func (s *Sandbox) AddAddress(address netip.Addr) error {
	return s.ip(fmt.Sprintf("address replace %s/%d dev eth0", address, subnetBits))
}

// Close removes the sandbox, whose programs must have ended.
func (s *Sandbox) Close() error {
	return errors.Join(ip(nil, "netns delete "+s.name), os.RemoveAll(s.root))
}

func (s *Sandbox) ip(commands ...string) error {
	return ip([]string{"-netns", s.name}, commands...)
}
