package registry

import "time"

// Types make the clients for a McpBridge's entries: each field takes the New of the package with
// its name. An entry whose type has none is reported, and never dialled.
//
// Whoever can write the McpBridge decides which addresses these clients connect to.
type Types struct {
	Consul    func(Consul) Client
	Nacos     func(Nacos) Client
	Eureka    func(Eureka) Client
	ZooKeeper func(ZooKeeper) Client
}

// What zero durations stand for.
const (
	DefaultTimeout  = 30 * time.Second
	DefaultInterval = 30 * time.Second
)

// MaxReplyBytes is the most that those clients take in one reply.
const MaxReplyBytes = 64 << 20

// Consul says how to read one datacenter.
type Consul struct {
	// Address is an agent's "HOST:PORT".
	Address string
	// Datacenter is required, as host names have it.
	Datacenter string
	// Tag, if set, leaves out the services of which no instance has it, in any case.
	Tag   string
	Token string
	// Timeout is for each request. Interval is the longest between two readings, when no change is seen.
	Timeout, Interval time.Duration
}

// Nacos says how to read some groups of one namespace.
type Nacos struct {
	// Address is the "HOST:PORT" of the HTTP API.
	Address string
	// V3 chooses the API of Nacos 3 over that of Nacos 1 and 2.
	V3 bool
	// NamespaceID is "public" if empty. Namespace, if set, takes its place in host names.
	NamespaceID, Namespace string
	Groups                 []string
	// Username, if set, has the client log in.
	Username, Password string
	// Timeout is for each request, and Interval is between two polls.
	Timeout, Interval time.Duration
}

// Eureka says how to read one server.
type Eureka struct {
	// Address is "HOST:PORT".
	Address string
	// Timeout is for each request, and Interval is between two polls.
	Timeout, Interval time.Duration
}

// ZooKeeper says how to read one ensemble.
type ZooKeeper struct {
	// Address is "HOST:PORT". A name may resolve to several servers.
	Address string
	// Paths are roots in Spring Cloud's layout, besides "/services".
	Paths []string
	// Timeout is for each request. Connecting has no more than 5 seconds.
	Timeout time.Duration
}
