package ads

import (
	"cmp"
	"crypto/subtle"
	"encoding/hex"
	"maps"
	"slices"

	"github.com/xdskit/xdskit/internal/wire"
)

// next returns the response that is due, with the names that it changes.
func (s *subscription) next() (_ response, changed []string, due bool) {
	r := response{typeURL: s.typeURL}
	if standIn := s.plugins.standIn; standIn != nil {
		r.resources, s.plugins.awaited, s.plugins.standIn = []*wire.Resource{standIn}, standIn, nil
	} else {
		changed = s.takeNames()
	}
	for _, name := range changed {
		switch resource := s.find(name); {
		case resource != nil:
			r.resources = append(r.resources, resource)
		case s.leftovers[name] != nil: // only the proxy knows its content
		case s.empty != nil:
			r.resources = append(r.resources, encode(s.typeURL, name, s.empty(name)))
		case s.typeURL != wire.ExtensionType: // Envoy would answer 500 on every chain that names it
			r.removed = append(r.removed, name)
		}
	}
	due = s.owed || len(r.resources) > 0 || len(r.removed) > 0 && (s.delta || s.complete)
	if s.owed = false; !due {
		return r, nil, false
	}
	for _, name := range changed {
		s.unacked.add(name)
	}
	if s.delta {
		return r, changed, true
	}

	holdings := s.holdings()
	r.version = contentVersion(holdings)
	if s.complete {
		slices.SortFunc(holdings, func(a, b *wire.Resource) int { return cmp.Compare(a.Name(), b.Name()) })
		r.resources = holdings
	} else if len(s.rejected)+len(s.retries)+len(s.unsent) > 0 {
		r.version += "-partial" // after a reconnect, the proxy must not pass for having it all
	}
	return r, changed, true
}

func (s *subscription) takeNames() []string {
	if s.retrying = len(s.unsent) == 0 && len(s.retries) > 0; s.retrying {
		name := s.retries[0]
		if s.retries = s.retries[1:]; s.rejected.has(name) {
			return []string{name}
		}
		return s.takeNames()
	}
	if len(s.unsent) == 0 {
		return nil
	}
	names := slices.Sorted(maps.Keys(s.unsent))
	s.unsent = nameSet{} // a cleared map would keep the size of the first response
	if s.typeURL == wire.ExtensionType {
		return s.takeExtensions(names)
	}
	return names
}

// contentVersion hashes all that a proxy holds of a type, so that any replica of the
// server can tell whether it is current.
func contentVersion(resources []*wire.Resource) string {
	var sum wire.Digest
	for _, resource := range resources {
		digest := resource.Digest()
		subtle.XORBytes(sum[:], sum[:], digest[:])
	}
	return hex.EncodeToString(sum[:])
}
