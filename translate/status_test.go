package translate_test

import (
	"errors"
	"slices"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

func TestProgrammedFollowsAddressesAndProxies(t *testing.T) {
	for name, c := range map[string]struct {
		requested []string
		state     model.GatewayState
		want      string
	}{
		"none given":       {nil, model.GatewayState{Ready: true}, "AddressNotAssigned"},
		"any asked for":    {[]string{""}, model.GatewayState{Ready: true, Addresses: []string{"lb.test"}}, "Programmed lb.test"},
		"only in the spec": {[]string{"192.0.2.1"}, model.GatewayState{Ready: true}, "Programmed 192.0.2.1"},
		"among others":     {[]string{"2001:DB8::1"}, model.GatewayState{Ready: true, Addresses: []string{"192.0.2.1", "2001:db8:0::1"}}, "Programmed 2001:db8::1"},
		"one not given":    {[]string{"192.0.2.1", "192.0.2.2"}, model.GatewayState{Addresses: []string{"192.0.2.1"}}, "AddressNotUsable 192.0.2.1"},
		"no proxy":         {[]string{"192.0.2.1"}, model.GatewayState{}, "Pending 192.0.2.1"},
		"an earlier spec":  {[]string{"192.0.2.1"}, model.GatewayState{Ready: true, Generation: 1}, "Pending 192.0.2.1"},
		"the current spec": {[]string{"192.0.2.1"}, model.GatewayState{Ready: true, Generation: 2}, "Programmed 192.0.2.1"},
	} {
		gateway := &gatewayv1.Gateway{ObjectMeta: metav1.ObjectMeta{Namespace: "infra", Name: "edge", Generation: 2}}
		gateway.Spec.Listeners = []gatewayv1.Listener{{Name: "http", Port: 80, Protocol: gatewayv1.HTTPProtocolType}}
		for _, value := range c.requested {
			gateway.Spec.Addresses = append(gateway.Spec.Addresses, gatewayv1.GatewaySpecAddress{Value: value})
		}
		c.state.Namespace, c.state.Name = "infra", "edge"
		set, setErr := model.NewSet(gateway, c.state)
		statuses, err := translate.Statuses(set, model.Options{}, model.Proxy{Kind: model.Gateway, Namespace: "infra", Name: "edge"})
		if err := errors.Join(setErr, err); err != nil {
			t.Fatal(err)
		}
		status := statuses.All()[0].Gateway
		got := status.Conditions[slices.IndexFunc(status.Conditions, func(c metav1.Condition) bool { return c.Type == "Programmed" })].Reason
		for _, address := range status.Addresses {
			got += " " + address.Value
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
