package explain

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/xdskit/xdskit/internal/check"
)

// Request is one without a body or a client certificate.
type Request struct {
	// Method is GET if empty.
	Method string
	// URL gives the port, the server name and, unless Headers do, the Host.
	URL     string
	Headers map[string]string
	// From is the client's IP address, and To the one that it connects to. Both may be empty.
	From, To string
}

// An exchange is a request as Envoy holds it.
type exchange struct {
	secure     bool
	serverName string
	port       uint32
	from, to   netip.Addr
	// headers are by their names in lower case, and include ":method", ":authority", ":path" and ":scheme".
	headers map[string]string
}

func (r Request) parse() (*exchange, error) {
	scheme, rest, hasScheme := strings.Cut(r.URL, "://")
	if !hasScheme || strings.Contains(scheme, "/") { // as curl does
		scheme, rest = "http", r.URL
	}
	rest, _, _ = strings.Cut(rest, "#")
	end := strings.IndexAny(rest+"/", "/?")
	origin, target := url.URL{Host: rest[:end]}, "/"+strings.TrimPrefix(rest[end:], "/")
	scheme = strings.ToLower(scheme)
	port, portErr := strconv.ParseUint(cmp.Or(origin.Port(), map[string]string{"http": "80", "https": "443"}[scheme]), 10, 16)
	switch {
	case scheme != "http" && scheme != "https":
		return nil, errors.New("the URL must start with http:// or https://")
	case check.Address(origin.Hostname()) != nil || portErr != nil:
		return nil, errors.New("the URL needs a host name or IP address, with no user name, and a port up to 65535")
	case check.Target(target) != nil:
		return nil, errors.New("the URL's path holds a space, control or non-ASCII character; percent-encode it")
	case r.Method != strings.ToUpper(r.Method):
		return nil, fmt.Errorf("the method %.40q is refused by Envoy; write it in upper case", r.Method)
	case check.Token(cmp.Or(r.Method, "GET")) != nil || r.Method == "CONNECT":
		return nil, fmt.Errorf("%.40q is not a method that can be explained", r.Method)
	}
	e := &exchange{
		secure:  scheme == "https",
		port:    uint32(port),
		headers: map[string]string{":method": cmp.Or(r.Method, "GET"), ":authority": origin.Host, ":path": target},
	}
	if e.to, _ = check.IP(origin.Hostname()); !e.to.IsValid() { // an address is no server name
		e.serverName = strings.ToLower(strings.TrimSuffix(origin.Hostname(), "."))
	}
	return e, cmp.Or(e.addHeaders(r.Headers), parseAddress(&e.from, "from", r.From), parseAddress(&e.to, "to", r.To))
}

func parseAddress(into *netip.Addr, field, text string) (err error) {
	if text == "" {
		return nil
	}
	if *into, err = check.IP(text); err != nil {
		return fmt.Errorf("%s: %w", field, err)
	}
	return nil
}

func (e *exchange) addHeaders(headers map[string]string) error {
	for _, written := range slices.Sorted(maps.Keys(headers)) {
		name, value := strings.ToLower(written), strings.TrimSpace(headers[written])
		switch earlier, isRepeat := e.headers[name]; {
		case check.Token(name) != nil || check.HeaderValue(value) != nil:
			return fmt.Errorf("the header %.40q cannot be sent", written)
		case name == "host":
			e.headers[":authority"] = value
		case isRepeat:
			e.headers[name] = earlier + "," + value
		default:
			e.headers[name] = value
		}
	}
	return nil
}

// path returns it without the query, and the query with its "?".
func (e *exchange) path() (path, query string) {
	target := e.headers[":path"]
	end := strings.IndexByte(target+"?", '?')
	return target[:end], target[end:]
}

// param returns the first value, undecoded.
func (e *exchange) param(name string) (value string, found bool) {
	_, query := e.path()
	for pair := range strings.SplitSeq(strings.TrimPrefix(query, "?"), "&") {
		if key, value, _ := strings.Cut(pair, "="); key == name {
			return value, true
		}
	}
	return "", false
}

func (e *exchange) cookie(name string) (value string, found bool) {
	for pair := range strings.SplitSeq(e.headers["cookie"], ";") {
		if key, value, hasValue := strings.Cut(strings.TrimLeft(pair, " "), "="); hasValue && key == name {
			if len(value) >= 2 && value[0] == '"' && value[len(value)-1] == '"' {
				value = value[1 : len(value)-1]
			}
			return value, true
		}
	}
	return "", false
}

// splitPort returns the port with its ":".
func splitPort(authority string) (host, port string) {
	if colon := strings.LastIndexByte(authority, ':'); colon > strings.LastIndexByte(authority, ']') {
		return authority[:colon], authority[colon:]
	}
	return authority, ""
}
