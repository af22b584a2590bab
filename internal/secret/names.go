package secret

import (
	"strings"

	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/model"
)

func pairName(key model.Key) string { return strings.TrimPrefix(key.String(), kind.Secret.Kind+"/") }

func authoritiesName(key model.Key) string { return pairName(key) + "/ca" }

// SourcesOf returns the objects that a secret's name may stand for, without their clusters. A
// namespace is in lower case, so it is never taken for a kind.
func SourcesOf(name string) []model.Key {
	var keys []model.Key
	for one := range strings.SplitSeq(name, "+") {
		parts := strings.Split(one, "/")
		source := kind.Secret
		switch parts[0] {
		case kind.ConfigMap.Kind:
			source, parts = kind.ConfigMap, parts[1:]
		case kind.NeutralListener.Kind:
			source, parts = kind.NeutralListener, parts[1:]
		case kind.Gateway.Kind:
			source, parts = kind.Gateway, parts[1:]
		case kind.ListenerSet.Kind:
			source, parts = kind.ListenerSet, parts[1:]
		}
		if len(parts) >= 2 {
			object, _, _ := strings.Cut(parts[1], "@")
			keys = append(keys, model.NewKey(source, parts[0], object))
		}
	}
	return keys
}
