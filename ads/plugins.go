package ads

import (
	"slices"

	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	"google.golang.org/protobuf/proto"

	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/internal/plugin"
	"github.com/xdskit/xdskit/internal/wire"
)

// A pluginTrial follows the extensions that are plugins. Only the proxy can tell whether it can load
// one. It keeps one that it has refused, and then refuses every new filter chain that names it.
// So each goes alone, no listener goes meanwhile, and a refused one is replaced at once.
type pluginTrial struct {
	// awaited is the one in the response that is out.
	awaited *wire.Resource
	// accepted has the last form of each that the proxy took.
	accepted map[string]*wire.Resource
	// standIn, if set, is the next response.
	standIn *wire.Resource
}

func isPlugin(extension string) bool {
	_, found := plugin.KeyOf(extension)
	return found
}

// takeExtensions returns the names to send now, and leaves the rest unsent.
func (s *subscription) takeExtensions(names []string) []string {
	now := slices.DeleteFunc(slices.Clone(names), isPlugin)
	if s.plugins.awaited = nil; len(now) == 0 {
		now, s.plugins.awaited = names[:1], s.find(names[0])
	}
	for _, name := range names {
		if isPlugin(name) && name != now[0] {
			s.unsent.add(name)
		}
	}
	if s.plugins.awaited == nil && isPlugin(now[0]) && len(s.unsent) > 0 { // it is unknown, so nothing would go
		return s.takeNames()
	}
	return now
}

func (p *pluginTrial) judge(isAccepted bool) {
	judged := p.awaited
	if p.awaited = nil; judged == nil {
		return
	}
	if isAccepted {
		p.accepted[judged.Name()] = judged
		return
	}
	// What was accepted may be refused now, as when its file has gone. Each try has less to refuse.
	for _, known := range []*wire.Resource{p.accepted[judged.Name()], nil} {
		if standIn := encode(wire.ExtensionType, judged.Name(), filter.StandIn(extensionIn(judged), extensionIn(known))); !standIn.Equal(judged) {
			p.standIn = standIn
			return
		}
	}
}

func extensionIn(resource *wire.Resource) *corev3.TypedExtensionConfig {
	var extension corev3.TypedExtensionConfig
	if resource != nil {
		_ = proto.Unmarshal([]byte(resource.Encoded()), &extension) // the bytes are our own
	}
	return &extension
}
