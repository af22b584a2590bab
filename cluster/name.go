package cluster

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/xdskit/xdskit/internal/check"
)

// Direction is the first field of a cluster's name.
type Direction uint8

const (
	// Outbound clusters lead to a service.
	Outbound Direction = iota
	// Inbound clusters lead to the workload beside a sidecar.
	Inbound
	// Relay clusters lead to a service's endpoints on one network, for connections that a
	// gateway passes on from another. They are written "outbound_.PORT_.SUBSET_.HOST",
	// which is also the server name of such connections. [ParseName] does not read that.
	Relay
	verbatim
)

// Name identifies a cluster and its load assignment. It is written
// "outbound|PORT|SUBSET|HOST" or "inbound|PORT||", as in Istio.
type Name struct {
	Direction Direction
	Port      uint16
	Subset    string
	Host      string
}

// ErrForeignName is wrapped by every error of [ParseName].
var ErrForeignName = errors.New("not of the form outbound|PORT|SUBSET|HOST or inbound|PORT||")

// Named returns the Name whose String is text, in the grammar or not. It refers
// to clusters that others define, such as those of a bootstrap.
func Named(text string) Name {
	if strings.Contains(text, "|") { // which spares most foreign names the cost of an error
		if name, err := ParseName(text); err == nil {
			return name
		}
	}
	return Name{Direction: verbatim, Host: text}
}

// ParseName reads a name in the grammar. The String of its result is text again.
func ParseName(text string) (Name, error) {
	direction, rest, _ := strings.Cut(text, "|")
	digits, rest, _ := strings.Cut(rest, "|")
	subset, host, complete := strings.Cut(rest, "|")
	port, err := strconv.ParseUint(digits, 10, 16)
	name := Name{Port: uint16(port), Subset: subset, Host: host}
	if direction == "inbound" {
		name.Direction = Inbound
	}
	known := direction == "inbound" || direction == "outbound"
	if !known || !complete || err != nil || digits[0] == '0' || name.Validate() != nil {
		return Name{}, fmt.Errorf("cluster name %q: %w", text, ErrForeignName)
	}
	return name, nil
}

// String returns the name as Envoy sees it.
func (n Name) String() string {
	direction := "outbound|"
	switch n.Direction {
	case verbatim:
		return n.Host
	case Relay:
		return "outbound_." + strconv.Itoa(int(n.Port)) + "_." + n.Subset + "_." + n.Host
	case Inbound:
		direction = "inbound|"
	}
	var digits [5]byte
	return direction + string(strconv.AppendUint(digits[:0], uint64(n.Port), 10)) + "|" + n.Subset + "|" + n.Host
}

// Validate reports all that keeps the name from being written and read back.
func (n Name) Validate() error {
	if n.Direction == verbatim {
		return check.Name(n.Host)
	}
	var faults check.Faults
	faults.Add("port", check.Port(n.Port))
	switch n.Direction {
	case Outbound, Relay:
		faults.Add("host", checkField(n.Host))
		if n.Subset != "" {
			faults.Add("subset", checkField(n.Subset))
		}
	case Inbound:
		faults.Require(n.Host == "" && n.Subset == "", "", "an inbound cluster has no host or subset")
	default:
		faults.Require(false, "direction", "must be Outbound, Inbound or Relay")
	}
	return faults.Err()
}

func checkField(field string) error {
	if strings.Contains(field, "|") {
		return errors.New("must not hold |")
	}
	return check.Name(field)
}
