package secret

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

// CheckAuthorities returns nil if a ConfigMap or a Secret has authorities in ca.crt.
func (s *Store) CheckAuthorities(run *memo.Run, key model.Key) *report.Refusal {
	switch key.GroupKind() {
	case kind.ConfigMap:
		return s.check(run, s.publicAuthorities, key)
	case kind.Secret:
		return s.check(run, s.authorities, key)
	}
	return report.Refuse(model.UnsupportedKind, "kind %s cannot supply authorities; name a ConfigMap or a Secret", key.GroupKind())
}

// Bundle returns the secret with the authorities of some objects that passed [Store.CheckAuthorities].
func (s *Store) Bundle(run *memo.Run, keys []model.Key) cluster.Secret {
	var names []string
	for _, key := range keys {
		names = append(names, authoritiesName(key))
	}
	slices.Sort(names)
	names = slices.Compact(names)
	name := strings.Join(names, "+")
	if len(names) > 1 {
		s.bundles.Emit(run, name, names)
	}
	return s.Named(name)
}

func (s *Store) joinBundle(run *memo.Run, name string) (joined value, found bool) {
	names, _ := s.bundles.First(run, name)
	for _, name := range names {
		part, _ := s.values.First(run, name)
		joined.authorities += part.authorities
		joined.revoked += part.revoked
	}
	return joined, joined.authorities != ""
}

func (s *Store) readPublicAuthorities(run *memo.Run, object input.Object[corev1.ConfigMap]) verdict {
	written := object.Value.BinaryData[authoritiesKey]
	if text, ok := object.Value.Data[authoritiesKey]; ok {
		written = []byte(text)
	}
	authorities, err := check.Certificates(written)
	if err != nil {
		return verdict{found: true, fault: authoritiesKey + ": " + err.Error()}
	}
	s.values.Emit(run, authoritiesName(object.Key), value{authorities: string(authorities)})
	return verdict{found: true}
}

const authoritiesKey = "ca.crt"
