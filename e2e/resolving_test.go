//go:build e2e

package e2e

import (
	"bytes"
	"fmt"
	"net"
	"net/netip"
	"testing"
	"time"

	"github.com/xdskit/xdskit/internal/envoytest"
)

// startSlowResolver runs a name server that takes 20 ms to give loopback for any name.
func startSlowResolver(t *testing.T) netip.AddrPort {
	t.Helper()
	socket, err := net.ListenUDP("udp", net.UDPAddrFromAddrPort(netip.AddrPortFrom(envoytest.Loopback(), 0)))
	must(t, err)
	t.Cleanup(func() { must(t, socket.Close()) })
	go func() {
		for {
			query := make([]byte, 512)
			_, client, err := socket.ReadFromUDP(query)
			if err != nil {
				return
			}
			time.AfterFunc(20*time.Millisecond, func() { _, _ = socket.WriteToUDP(loopbackAnswer(query), client) })
		}
	}()
	return netip.MustParseAddrPort(socket.LocalAddr().String())
}

func loopbackAnswer(query []byte) []byte {
	const headerSize, typeA = 12, 1
	nameEnd := headerSize + bytes.IndexByte(query[headerSize:], 0)
	answer := query[:nameEnd+5]
	answer[2], answer[3], answer[11] = 0x81, 0x80, 0 // a response, with no additional records
	if answer[nameEnd+2] != typeA {
		return answer
	}
	answer[7] = 1
	return append(answer, 0xc0, headerSize, 0, typeA, 0, 1, 0, 0, 0, 60, 0, 4, 127, 0, 0, 1)
}

func TestSwitchToANameThatResolves(t *testing.T) {
	byEachProtocol(t, func(t *testing.T, p protocol) {
		port := envoytest.StartBackend(t, "app").Address.Port()
		aliasing := func(name string) scenario {
			s := scenario{manifests: []string{
				service(name, "type: ExternalName\nexternalName: "+name+".test"),
				httpRoute("app", "app.test", fmt.Sprintf("[{backendRefs: [{name: %s, port: %d}]}]", name, port)),
			}}
			s.options.Backends.AllowExternalName = true
			return s
		}
		g := aliasing("old").serveBy(t, p, withResolver(startSlowResolver(t)))
		awaitResolved := func(t *testing.T) {
			envoytest.Eventually(t, "the name is resolved", func() bool {
				return envoytest.Send(t, g.address(80), envoytest.Request{Host: "app.test"}).Echo.Backend == "app"
			})
		}
		awaitResolved(t)
		g.config.DNSGrace = 3 * time.Second // ample on a busy machine
		g.restart(t, aliasing("old"))
		g.underLoad(t, "app.test", func() {
			g.apply(t, aliasing("new"))
			awaitResolved(t)
		})
	})
}
