//go:build e2e && linux

package e2e

import (
	"encoding/binary"
	"net/netip"
	"slices"
	"testing"

	"github.com/google/nftables"
	"github.com/google/nftables/expr"
	"golang.org/x/sys/unix"

	"github.com/xdskit/xdskit/model"
)

// captureTraffic redirects a workload's connections as Istio's rules do. All processes here
// have one user and one interface, so addresses tell the workload from its sidecar and peers.
func captureTraffic(t *testing.T, workload netip.Addr) {
	t.Helper()
	const source, destination = 12, 16 // offsets in an IPv4 header
	has := func(offset uint32, address netip.Addr) []expr.Any {
		return []expr.Any{
			&expr.Payload{DestRegister: 1, Base: expr.PayloadBaseNetworkHeader, Offset: offset, Len: 4},
			&expr.Cmp{Register: 1, Data: address.AsSlice()},
		}
	}
	redirect := func(port uint16) []expr.Any {
		return []expr.Any{
			&expr.Meta{Register: 1, Key: expr.MetaKeyL4PROTO},
			&expr.Cmp{Register: 1, Data: []byte{unix.IPPROTO_TCP}},
			&expr.Immediate{Register: 1, Data: binary.BigEndian.AppendUint16(nil, port)},
			&expr.Redir{RegisterProtoMin: 1},
		}
	}
	accept := []expr.Any{&expr.Verdict{Kind: expr.VerdictAccept}}

	conn, err := nftables.New()
	must(t, err)
	table := conn.AddTable(&nftables.Table{Name: "capture", Family: nftables.TableFamilyIPv4})
	chain := conn.AddChain(&nftables.Chain{
		Name: "output", Table: table, Type: nftables.ChainTypeNAT, Hooknum: nftables.ChainHookOutput, Priority: nftables.ChainPriorityNATDest,
	})
	for _, rule := range [][]expr.Any{
		slices.Concat(has(source, netip.MustParseAddr("127.0.0.6")), accept), // from the sidecar to its workload
		slices.Concat(has(destination, netip.MustParseAddr("127.0.0.1")), accept),
		slices.Concat(has(source, workload), redirect(model.OutboundCapturePort)),
		slices.Concat(has(destination, workload), redirect(model.InboundCapturePort)),
	} {
		conn.AddRule(&nftables.Rule{Table: table, Chain: chain, Exprs: rule})
	}
	if err := conn.Flush(); err != nil {
		t.Fatalf("this test needs NAT by nftables in the kernel: %v", err)
	}
}
