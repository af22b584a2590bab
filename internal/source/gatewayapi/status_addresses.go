package gatewayapi

import (
	"slices"
	"strings"

	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/model"
)

// An API server refuses a status with more addresses.
const maxAddresses = 16

// addresses returns those at which a Gateway is reached, and why that is not all that it asks for.
func addresses(written []gatewayv1.GatewaySpecAddress, state *model.GatewayState) ([]gatewayv1.GatewayStatusAddress, finding) {
	var requested []string
	for _, address := range written {
		if t := ptr.Deref(address.Type, gatewayv1.IPAddressType); t == gatewayv1.IPAddressType || t == gatewayv1.HostnameAddressType {
			requested = append(requested, address.Value)
		}
	}
	asked := statusAddresses(requested)
	switch {
	case state == nil:
		return asked, finding{}
	case len(state.Addresses) == 0 && len(asked) > 0:
		return asked, finding{}
	}

	given := statusAddresses(state.Addresses)
	if len(given) == 0 {
		return nil, finding{string(gatewayv1.GatewayReasonAddressNotAssigned), "the Gateway has no address yet"}
	}
	for _, address := range asked {
		if !slices.ContainsFunc(given, func(other gatewayv1.GatewayStatusAddress) bool { return other.Value == address.Value }) {
			return given, finding{string(gatewayv1.GatewayReasonAddressNotUsable), "the Gateway has not been given the address " + address.Value}
		}
	}
	if len(asked) > 0 && !slices.Contains(requested, "") { // an empty one asks for any
		return asked, finding{}
	}
	return given, finding{}
}

// statusAddresses spells each in one way, and leaves out what is no address.
func statusAddresses(values []string) []gatewayv1.GatewayStatusAddress {
	var listed []gatewayv1.GatewayStatusAddress
	for _, value := range values {
		if address, err := check.IP(value); err == nil {
			listed = append(listed, gatewayv1.GatewayStatusAddress{Type: new(gatewayv1.IPAddressType), Value: address.String()})
		} else if check.Hostname(value) == nil {
			listed = append(listed, gatewayv1.GatewayStatusAddress{Type: new(gatewayv1.HostnameAddressType), Value: strings.ToLower(value)})
		}
	}
	return listed[:min(len(listed), maxAddresses)]
}
