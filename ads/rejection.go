package ads

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/xdskit/xdskit/internal/secret"
	"github.com/xdskit/xdskit/internal/wire"
)

const (
	maxMessageLength = 1024
	// maxLogged is how many resources or objects a log line lists.
	maxLogged = 20
)

// answered applies the ACK or NACK in a request. What was refused is sent again only
// when it changes.
func (st *stream) answered(s *subscription, r request) {
	// Envoy repeats its last nonce when it only changes its names. An older one than
	// that awaited answers a response that was overtaken after a long silence.
	if s.nonce == "" || r.nonce == "" || r.nonce != s.nonce && (r.rejection == nil || !s.delta) {
		return
	}
	answered := s.unacked
	if r.nonce == s.nonce {
		s.nonce, s.unacked = "", nameSet{}
		s.plugins.judge(r.rejection == nil)
	}
	for name := range s.rejected {
		_, substituted := s.earlier[name]
		if s.complete && !s.delta && !substituted { // the response held it again
			answered.add(name)
		}
	}
	maps.DeleteFunc(s.rejected, func(name string, _ struct{}) bool { return answered.has(name) })
	if r.rejection != nil {
		names := slices.Sorted(maps.Keys(answered))
		suspects := namedIn(*r.rejection, names)
		s.reject(names, suspects, st.resumed)
		if !s.retrying {
			st.report(s, suspects, *r.rejection)
		}
	}
	maps.DeleteFunc(s.earlier, func(name string, _ *wire.Resource) bool { return !s.rejected.has(name) })
	s.judged = s.base
}

// reject notes a refused response, and lines up what must follow it. Nothing loops: each
// further response has fewer names than the one before.
func (s *subscription) reject(names, suspects []string, resumed bool) {
	if !s.complete {
		suspects = names
		if len(names) > 1 { // Envoy stops at the first bad one, so each gets one try alone
			s.retries = append(s.retries, names...)
		}
	}
	listsAll := s.complete && !s.delta
	if listsAll && s.judged == nil && resumed { // what the proxy holds is unknown, and omitting it would delete it
		names, listsAll = nil, false
	}
	for _, name := range suspects {
		s.rejected.add(name)
		delete(s.unacked, name)
		if _, known := s.earlier[name]; listsAll && !known {
			s.earlier[name] = s.table(s.judged).Get(name)
		}
	}
	// Envoy applies the other listeners or clusters, but does not record that it has, and
	// would mislead the next server. So those go again, without the bad ones.
	for _, name := range names {
		if !s.rejected.has(name) {
			s.unsent.add(name)
		}
	}
}

// namedIn returns the names that a message mentions, itself or by a file, or all if it mentions none.
func namedIn(message string, names []string) []string {
	words := nameSet{}
	for word := range strings.FieldsFuncSeq(message, func(r rune) bool { return strings.ContainsRune(" \t\n,'\"", r) }) {
		words.add(strings.TrimSuffix(word, ":"))
	}
	isAbsent := func(name string) bool { return !words.has(name) && !slices.ContainsFunc(secret.Files(name), words.has) }
	if named := slices.DeleteFunc(slices.Clone(names), isAbsent); len(named) > 0 {
		return named
	}
	return names
}

func (st *stream) report(s *subscription, names []string, message string) {
	var refused []*wire.Resource
	for _, name := range names {
		if resource := s.find(name); resource != nil {
			refused = append(refused, resource)
		}
	}
	message, _, _ = strings.Cut(message, "-----BEGIN")
	rejection := Rejection{TypeURL: s.typeURL, Resources: names, Message: clip(message)}
	if !st.server.isNews(st, s.typeURL, contentVersion(refused)) {
		return
	}
	rejection.Objects = blame(st.client.Proxy, refused, s.acked, s.base)
	st.log.Error("proxy rejected its configuration", "type", s.typeURL,
		"resources", abridge(names), "objects", abridge(rejection.Objects), "message", rejection.Message)
	if rejected := st.server.config.Callbacks.Rejected; rejected != nil {
		rejected(st.client, rejection)
	}
}

// isNews reports whether a class's last rejection of a type was of other content.
func (s *Server) isNews(st *stream, typeURL, content string) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	reported := s.classes[st.client.Proxy].reported
	if reported[typeURL] == content {
		return false
	}
	reported[typeURL] = content
	return true
}

// forgetMendedRejections has the same fault reported again if it comes back.
func (s *Server) forgetMendedRejections(st *stream) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	members := s.classes[st.client.Proxy]
	for other := range members.streams {
		if other.rejecting.Load() {
			return
		}
	}
	clear(members.reported)
}

// clip bounds text that a client chose.
func clip(text string) string {
	if len(text) <= maxMessageLength {
		return text
	}
	return strings.ToValidUTF8(text[:maxMessageLength], "") + "…"
}

func abridge[T any](items []T) string {
	if len(items) <= maxLogged {
		return fmt.Sprint(items)
	}
	return fmt.Sprintf("%v and %d more", items[:maxLogged], len(items)-maxLogged)
}
