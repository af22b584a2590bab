package ingress

import "github.com/xdskit/xdskit/internal/report"

// settings are what the annotations of one Ingress say, over the defaults of its ConfigMap.
// They are immutable once read, and those without annotations share the defaults.
type settings struct {
	// closed is the widest scope that a fault has closed.
	closed Scope
	// written has the text and field of each annotation that was read, by name.
	written map[string]writing

	matching     matching
	rewrite      rewrite
	https        httpsRedirect
	redirect     redirect
	aliases      aliasing
	serverTLS    serverTLS
	clients      clientCheck
	addresses    addressLists
	basicAuth    basicAuth
	externalAuth externalAuth
	limits       limits
	cors         cors
	canary       canary
	balancing    balancing
	backend      backend
	timeouts     timeouts
	body         body
	headers      headers
	errorPages   errorPages
	mirror       mirror
	telemetry    telemetry
	destinations []destination
	// rpc is nil for a backend that takes requests as they are.
	rpc *mapping
	mcp mcp
}

type writing struct {
	text string
	at   *report.Field
}

// at returns the field of the first of some annotations that was written, or nil.
func (s *settings) at(names ...string) *report.Field {
	for _, name := range names {
		if w, found := s.written[name]; found {
			return w.at
		}
	}
	return nil
}

func (s *settings) has(names ...string) bool { return s.at(names...) != nil }

// finish does for each family what needs all of its annotations, or other objects.
func (r *reading) finish() {
	r.finishMatching()
	r.finishServerTLS()
	r.finishClientCheck()
	r.finishBasicAuth()
	r.finishAddresses()
	r.finishCORS()
	r.finishCanary()
	r.finishBalancing()
	r.finishBackend()
	r.finishTimeouts()
	r.finishBody()
	r.finishHeaders()
	r.finishMCP()
}
