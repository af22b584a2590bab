package engine

import (
	"cmp"

	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/model"
)

// nameEntries are one host's part of the name table.
type nameEntries struct {
	host    string
	encoded *wire.Part
}

func (n nameEntries) Host() string { return n.host }

func compareNameEntries(a, b nameEntries) int { return cmp.Compare(a.host, b.host) }

func (e *Engine) addNames(run *memo.Run, id layerID, host string, entries []wire.NameEntry) {
	if len(entries) > 0 {
		e.names.Emit(run, id, nameEntries{host, e.queue.Part(func(encoder *wire.Encoder) wire.Part { return encoder.NameEntries(entries) })})
	}
}

func (e *Engine) keepNameTable(run *memo.Run, id layerID) {
	if proxyOf(id).Kind == model.Sidecar && !e.scope.ClustersOnly {
		e.nameTables.Keep(run, id)
	}
}

func (e *Engine) buildNameTable(run *memo.Run, id layerID) *wire.Resource {
	all := visible(e, run, e.names, id, func(id layerID) layerID { return id })
	parts := make([]*wire.Part, len(all))
	for i, entries := range all {
		parts[i] = entries.encoded
	}
	return e.encodeResource(wire.NameTableType, wire.NameTableName, nil, parts)
}
