package registry

import (
	"cmp"
	"net"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/internal/check"
)

// An entry is one of a McpBridge's registries.
type entry struct {
	field   string
	written api.Registry
	// credentials are the values that were read from its Secret.
	credentials []string
	// open is nil if there are refusals. Remarks do not keep the registry from being read.
	open              func() Client
	refusals, remarks []fault
}

func (e entry) equals(other entry) bool {
	return reflect.DeepEqual(e.written, other.written) && slices.Equal(e.credentials, other.credentials)
}

// hasNameOf goes by the type for entries with no name.
func (e entry) hasNameOf(other entry) bool {
	return cmp.Or(e.written.Name, e.written.Type) == cmp.Or(other.written.Name, other.written.Type)
}

func (e entry) hasAddressOf(other entry) bool { return e.address() == other.address() }

func (e entry) address() string {
	return net.JoinHostPort(e.written.Domain, strconv.FormatUint(uint64(e.written.Port), 10))
}

// virtualPort returns 0 if the entry gives the host no valid one.
func (e entry) virtualPort(host string) uint16 {
	ports := e.written.VirtualPort
	if ports == nil {
		return 0
	}
	for _, service := range ports.Services {
		if strings.EqualFold(service.Name, host) && check.Port(service.Value) == nil {
			return uint16(service.Value)
		}
	}
	if check.Port(ports.Default) != nil {
		return 0
	}
	return uint16(ports.Default)
}
