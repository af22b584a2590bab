package registry

import (
	"fmt"
	"time"
)

// Types make the clients for a McpBridge's entries: set Consul to the New of package consul, and so
// on. An entry whose type has no function is reported, and never dialled.
//
// Whoever can write the McpBridge decides which addresses these clients connect to.
type Types struct {
	Consul    func(Consul) Client
	Nacos     func(Nacos) Client
	Eureka    func(Eureka) Client
	ZooKeeper func(ZooKeeper) Client
}

// DefaultTimeout and DefaultInterval are what a zero Timeout and Interval stand for in [Consul],
// [Nacos], [Eureka] and [ZooKeeper].
const (
	DefaultTimeout  = 30 * time.Second
	DefaultInterval = 30 * time.Second
)

// Consul says how to read one Consul datacenter, over plain HTTP.
type Consul struct {
	// Address is an agent's "HOST:PORT".
	Address string
	// Datacenter is required, as host names have it.
	Datacenter string
	// Tag, if set, leaves out the services of which no instance has it, in any case.
	Tag string
	// Token, if set, is the ACL token of each request.
	Token string
	// Timeout is for each request. Interval is the longest between two readings, when no change is seen.
	Timeout, Interval time.Duration
}

// Format keeps the token out of whatever prints the settings.
func (c Consul) Format(f fmt.State, verb rune) {
	type settings Consul // which has no Format
	c.Token = redacted(c.Token)
	_, _ = fmt.Fprintf(f, fmt.FormatString(f, verb), settings(c)) // fmt reports its own write errors
}

// Nacos says how to read some groups of one Nacos namespace, over plain HTTP.
type Nacos struct {
	// Address is the "HOST:PORT" of the HTTP API.
	Address string
	// V3 chooses the API of Nacos 3 over that of Nacos 1 and 2.
	V3 bool
	// NamespaceID is "public" if empty. Namespace, if set, takes its place in host names.
	NamespaceID, Namespace string
	// Groups are those to read, such as "DEFAULT_GROUP". With none, no service is found.
	Groups []string
	// Username, if set, has the client log in.
	Username, Password string
	// Timeout is for each request, and Interval is between two polls.
	Timeout, Interval time.Duration
}

// Format keeps the password out of whatever prints the settings.
func (n Nacos) Format(f fmt.State, verb rune) {
	type settings Nacos // which has no Format
	n.Password = redacted(n.Password)
	_, _ = fmt.Fprintf(f, fmt.FormatString(f, verb), settings(n)) // fmt reports its own write errors
}

func redacted(secret string) string {
	if secret == "" {
		return ""
	}
	return "redacted"
}

// Eureka says how to read one Eureka server, over plain HTTP.
type Eureka struct {
	// Address is "HOST:PORT".
	Address string
	// Timeout is for each request, and Interval is between two polls.
	Timeout, Interval time.Duration
}

// ZooKeeper says how to read one ZooKeeper ensemble.
type ZooKeeper struct {
	// Address is "HOST:PORT". A name may resolve to several servers.
	Address string
	// Paths are roots in Spring Cloud's layout, besides "/services".
	Paths []string
	// Timeout is for each request. Connecting has no more than 5 seconds.
	Timeout time.Duration
}
