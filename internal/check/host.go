package check

import (
	"errors"
	"fmt"
	"math"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxHostLength  = 253
	maxLabelLength = 63
	maxNameLength  = 1024
)

// Hostname accepts a DNS name in any case.
func Hostname(host string) error {
	if !isHostname(host) {
		return fmt.Errorf("%.80q is not a host name; use letters, digits, '-' and '.', with no port or scheme", host)
	}
	return nil
}

// HostPattern accepts a host name, whose first label may be "*".
func HostPattern(host string) error {
	if !isHostname(strings.TrimPrefix(host, "*.")) {
		return fmt.Errorf(`%.80q is not a host name; use letters, digits, '-' and '.', with no port or scheme, and "*." only at the start`, host)
	}
	return nil
}

// ServerName accepts what a filter chain can be picked by. Its labels may be long, as
// those of a mesh's cluster names are.
func ServerName(name string) error {
	isForeign := func(r rune) bool {
		return r > unicode.MaxASCII || !isAlphanumeric(byte(r)) && !strings.ContainsRune("-_.", r)
	}
	if strings.HasPrefix(name, "outbound_.") && !strings.ContainsFunc(name, isForeign) {
		return nil
	}
	return HostPattern(name)
}

// Authority accepts a host name or IP address, with or without a port.
func Authority(authority string) error {
	host, digits, err := net.SplitHostPort(authority)
	if err != nil {
		return Hostname(authority)
	}
	if _, err := strconv.ParseUint(digits, 10, 16); err != nil {
		return fmt.Errorf("%.80q does not end in a port", authority)
	}
	return Address(host)
}

// Label accepts one label of a DNS name, as Services and namespaces are named.
func Label(name string) error {
	if !isLabel(name) {
		return fmt.Errorf("%.80q is not a DNS label; use up to 63 letters, digits and '-'", name)
	}
	return nil
}

func isHostname(host string) bool {
	for label := range strings.SplitSeq(host, ".") {
		if !isLabel(label) {
			return false
		}
	}
	return len(host) <= maxHostLength
}

// Underscores are allowed because registries and container networks use them.
func isLabel(label string) bool {
	if label == "" || len(label) > maxLabelLength || label[0] == '-' || label[len(label)-1] == '-' {
		return false
	}
	for i := range len(label) {
		if c := label[i]; !isAlphanumeric(c) && c != '-' && c != '_' {
			return false
		}
	}
	return true
}

func isAlphanumeric(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}

// IP parses an address that Envoy can connect to on any machine.
func IP(text string) (netip.Addr, error) {
	address, err := netip.ParseAddr(text)
	if err != nil || address.Zone() != "" {
		return netip.Addr{}, fmt.Errorf("%.80q is not an IP address without a zone", text)
	}
	return address.Unmap(), nil
}

// Prefix parses a range of addresses, or a single one. It refuses a range of IPv4 addresses
// that is written as IPv6, which would match no client.
func Prefix(text string) (netip.Prefix, error) {
	if address, err := IP(text); err == nil {
		return netip.PrefixFrom(address, address.BitLen()), nil
	}
	prefix, err := netip.ParsePrefix(text)
	if err != nil || prefix.Addr().Is4In6() {
		return netip.Prefix{}, fmt.Errorf("%.60q is neither an IP address nor a range such as 10.0.0.0/8", text)
	}
	return prefix.Masked(), nil
}

// Address accepts an IP address, or a name to look up in DNS.
func Address(text string) error {
	if _, err := IP(text); err == nil {
		return nil
	}
	if text != "" && strings.Trim(text, "0123456789.") == "" {
		return fmt.Errorf("%.80q is not an IP address", text)
	}
	return Hostname(strings.TrimSuffix(text, "."))
}

// Port accepts a TCP or UDP port.
func Port[N int32 | uint32 | uint16](port N) error {
	if port < 1 || int64(port) > math.MaxUint16 {
		return fmt.Errorf("%d is not a port; use 1 to 65535", port)
	}
	return nil
}

// Name accepts the name of a resource.
func Name(name string) error {
	switch {
	case name == "":
		return errors.New("must not be empty")
	case len(name) > maxNameLength:
		return fmt.Errorf("is longer than %d bytes", maxNameLength)
	case !isPrintable(name):
		return fmt.Errorf("%.80q is not printable text", name)
	}
	return nil
}

func isPrintable(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl)
		}
	}
	return true
}

// PathSeparator joins the paths in the name of a secret.
const PathSeparator = "~"

// FilePath accepts the path of a file on the proxy's machine, which becomes part of such a name.
func FilePath(path string) error {
	if strings.Contains(path, PathSeparator) || len(path) > 500 {
		return errors.New("must be a path of at most 500 bytes, without " + PathSeparator)
	}
	return Name(path)
}
