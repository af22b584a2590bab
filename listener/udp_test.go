package listener_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/listener"
)

func TestUDPSpecNamesEachFault(t *testing.T) {
	sound := listener.UDPSpec{Name: "dns", Port: 53, Backends: []listener.Backend{{Cluster: cluster.Name{Port: 53, Host: "dns.test"}}, {}}}
	if err := errors.Join(sound.Validate(), listener.BuildUDP(sound).ValidateAll()); err != nil {
		t.Error(err)
	}
	err := listener.UDPSpec{DualStack: true}.Validate()
	for _, field := range []string{"name", "dualStack", "port", "backends"} {
		if !strings.Contains(fmt.Sprint(err), field) {
			t.Errorf("the error %q does not name %s", err, field)
		}
	}
}
