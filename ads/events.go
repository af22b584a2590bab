package ads

import (
	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/model"
)

// Callbacks tell of what a server does, for metrics and status. Any may be nil. They
// are called on the goroutine of the stream concerned, so concurrently, and a slow
// one holds up that stream.
type Callbacks struct {
	Connected, Disconnected func(Client)
	// Sent is called for each response.
	Sent func(Client, Push)
	// Rejected is called once for a rejection, however many of this server's proxies repeat it.
	Rejected func(Client, Rejection)
	// Applied is called when a proxy has acknowledged all of a newer entry.
	Applied func(Client, *cache.Entry)
}

// Client is one connected proxy.
type Client struct {
	Proxy model.Proxy
	// NodeID is the client's own claim. One over 1,024 bytes is cut short, and ends in "…".
	NodeID string
	// Delta is false for a state-of-the-world stream.
	Delta bool
}

// Push describes one response.
type Push struct {
	TypeURL string
	// Resources and Removed count what it holds, and Bytes is the size of the resources.
	Resources, Removed, Bytes int
}

// Rejection describes a response that a proxy refused. The proxy goes on with its
// earlier form of each resource.
type Rejection struct {
	TypeURL string
	// Resources are those that the proxy named, or else all that the response changed.
	Resources []string
	// Objects are those behind what differs in the resources since the proxy last
	// accepted them.
	Objects []model.Key
	// Message is the proxy's own, cut short before anything that may be a key.
	Message string
}

// Progress counts the connected proxies of a class.
type Progress struct {
	Connected int
	// Applied have acknowledged every resource of a revision, or of a later one.
	Applied int
	// Rejecting have refused a resource that has not changed since.
	Rejecting int
}

// Live reports whether there is a proxy, and each serves the revision.
func (r Progress) Live() bool { return r.Connected > 0 && r.Applied == r.Connected }

// Progress says how far the set that [cache.Cache.Store] numbered revision has reached
// the proxies of a class. A set that changes nothing for them is live as soon as the
// one before it is.
func (s *Server) Progress(proxy model.Proxy, revision cache.Revision) Progress {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	members := s.classes[proxy]
	if members == nil {
		return Progress{}
	}
	rollout := Progress{Connected: len(members.streams)}
	for st := range members.streams {
		if applied := st.applied.Load(); applied != nil && applied.Includes(revision) {
			rollout.Applied++
		}
		if st.rejecting.Load() {
			rollout.Rejecting++
		}
	}
	return rollout
}
