// Package source holds what all sources of routing objects build on. Each package below it
// checks one family of kinds, and lowers it into the table.
package source

import (
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/secret"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/model"
)

// Shared is the same for every source on one graph.
type Shared struct {
	Graph *memo.Graph
	// Feed gives the objects, and Table takes the listeners, rules and problems that they come to.
	Feed  *input.Feed
	Table *hosts.Table
	// Services resolves references to backends, and Secrets those to certificates.
	Services *service.Resolver
	Secrets  *secret.Store
	Options  model.Options
}
