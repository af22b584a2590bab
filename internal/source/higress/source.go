// Package higress checks Higress's WasmPlugins and McpBridge, and lowers them to the catalog
// of plugins and to the resolver. Package ingress reads its annotations and its Http2Rpc.
package higress

import (
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/plugin"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/internal/source"
	"github.com/xdskit/xdskit/model"
)

// Source holds what the units of this package share.
type Source struct {
	source.Shared
	plugins *plugin.Catalog
}

// Declare adds the source's units.
func Declare(shared source.Shared, plugins *plugin.Catalog) {
	s := &Source{Shared: shared, plugins: plugins}
	input.Each(s.Feed, kind.McpBridge, s.addBridge)
	input.Each(s.Feed, kind.HigressPlugin, s.addPlugin)
}

// isAtHome reports an object that is not in Higress's namespace.
func (s *Source) isAtHome(run *memo.Run, key model.Key) bool {
	home := s.Options.Ingress.HigressNamespace()
	if key.Namespace != home {
		problems := report.Report{Object: key}
		problems.Addf(report.At("metadata.namespace"), model.NotAttached, model.Ignored,
			"it counts only in the namespace of Higress's ConfigMap; move it to %s", home)
		s.Table.ReportToAll(run, problems.Problems)
	}
	return key.Namespace == home
}
