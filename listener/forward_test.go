package listener_test

import (
	"fmt"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/prototext"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/listener"
)

func TestWeightZeroGetsNothingUnlessAllHaveIt(t *testing.T) {
	for weight, isUsed := range map[uint32]bool{0: true, 1: false} {
		backends := []listener.Backend{{Cluster: cluster.Named("kept"), Weight: weight}, {Cluster: cluster.Named("drained")}}
		for _, built := range []string{
			prototext.Format(listener.BuildChain(listener.Chain{Name: "tcp", Forward: &listener.Forward{Backends: backends}})),
			prototext.Format(listener.BuildUDP(listener.UDPSpec{Name: "udp", Port: 53, Backends: backends})),
		} {
			if !strings.Contains(built, "kept") || strings.Contains(built, "drained") != isUsed {
				t.Errorf("the weights %d and 0 give %s", weight, built)
			}
		}
	}
}

func TestTracingIsPrintedWithoutItsToken(t *testing.T) {
	printed := fmt.Sprintf("%v %+[1]v %#[1]v", listener.Tracing{Cluster: "collector", Token: "hunter2"})
	if strings.Contains(printed, "hunter2") || !strings.Contains(printed, "collector") {
		t.Errorf("got %s", printed)
	}
}
