package envoytest

import (
	"errors"
	"net"
	"net/netip"
	"testing"
)

// Loopback is the address of all that this package starts.
func Loopback() netip.Addr { return netip.AddrFrom4([4]byte{127, 0, 0, 1}) }

// FreePort returns a loopback port that a server can bind. It leaves a connection
// there in TIME_WAIT, so that the kernel gives the port to nobody else meanwhile.
func FreePort(t testing.TB) uint16 {
	t.Helper()
	listener, address := listen(t)
	client, err := net.Dial("tcp", address.String())
	if err != nil {
		t.Fatal(err)
	}
	accepted, err := listener.Accept()
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(accepted.Close(), client.Close(), listener.Close()); err != nil {
		t.Fatal(err)
	}
	// A process that another test is starting holds a copy of the listener until it runs its program.
	Eventually(t, "a free port is closed", func() bool {
		probe, err := net.Dial("tcp", address.String())
		return err != nil || probe.Close() != nil
	})
	return address.Port()
}

func listen(t testing.TB) (net.Listener, netip.AddrPort) {
	t.Helper()
	listener, err := net.Listen("tcp", netip.AddrPortFrom(Loopback(), 0).String())
	if err != nil {
		t.Fatal(err)
	}
	return listener, netip.MustParseAddrPort(listener.Addr().String())
}
