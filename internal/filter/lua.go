package filter

import (
	"strings"
	"sync"

	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	luav3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/lua/v3"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/route"
)

// A script is constant. What differs between routes reaches it as data, in its context.
type script struct {
	filter string
	source func() string
}

// newScript leaves out comments and indentation, since each route that runs it has a copy.
func newScript(filter, text string) script {
	return script{filter, sync.OnceValue(func() string {
		var compact strings.Builder
		for line := range strings.Lines(text) {
			if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "--") {
				compact.WriteString(line + "\n")
			}
		}
		return compact.String()
	})}
}

// luaFilter holds no script, so that a chain whose routes need none pays for no interpreter.
func luaFilter(name string) listener.HTTPFilter {
	return listener.HTTPFilter{Name: name, Config: &luav3.Lua{ClearRouteCache: wrapperspb.Bool(false)}, Disabled: true}
}

type scriptContext map[string]*structpb.Value

func (s script) config(context scriptContext) (route.FilterConfig, error) {
	return route.NewFilterConfig(s.filter, &luav3.LuaPerRoute{
		Override:      &luav3.LuaPerRoute_SourceCode{SourceCode: &corev3.DataSource{Specifier: &corev3.DataSource_InlineString{InlineString: s.source()}}},
		SharedVmId:    s.filter, // one interpreter for all routes
		FilterContext: &structpb.Struct{Fields: context},
	})
}

func listOf(texts ...string) *structpb.Value {
	list := &structpb.ListValue{}
	for _, text := range texts {
		list.Values = append(list.Values, structpb.NewStringValue(text))
	}
	return structpb.NewListValue(list)
}
