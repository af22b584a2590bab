// Package higress checks Higress's WasmPlugins and McpBridge, and lowers them to the catalog
// of plugins and to the resolver. Package ingress reads its annotations and its Http2Rpc.
package higress

import (
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/plugin"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/model"
)

type source struct {
	feed     *input.Feed
	services *service.Resolver
	table    *hosts.Table
	plugins  *plugin.Catalog
	options  model.Options
}

// Watch declares the source's units.
func Watch(feed *input.Feed, services *service.Resolver, table *hosts.Table, plugins *plugin.Catalog, options model.Options) {
	s := &source{feed: feed, services: services, table: table, plugins: plugins, options: options}
	input.Each(feed, kind.McpBridge, s.addBridge)
	input.Each(feed, kind.HigressPlugin, s.addPlugin)
}

// isAtHome reports an object that is not in Higress's namespace.
func (s *source) isAtHome(run *memo.Run, key model.Key) bool {
	home := s.options.Ingress.HigressNamespace()
	if key.Namespace != home {
		problems := report.Report{Object: key}
		problems.Addf(report.At("metadata.namespace"), model.NotAttached, model.Ignored, "it counts only in the namespace of Higress's ConfigMap; move it to %s", home)
		s.table.ReportToAll(run, problems.Problems)
	}
	return key.Namespace == home
}
