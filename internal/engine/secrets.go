package engine

import (
	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/listener"
)

type secretKey struct {
	layer layerID
	name  string
}

func (e *Engine) keepSecrets(run *memo.Run, id layerID, chain listener.Chain) {
	for _, certificate := range chain.Secrets {
		e.keepSecret(run, id, certificate)
	}
	if chain.Clients != nil {
		e.keepSecret(run, id, chain.Clients.CA)
	}
}

func (e *Engine) keepSecret(run *memo.Run, id layerID, ref cluster.Secret) {
	if ref.Name != "" && ref.Source == e.options.Bootstrap.ConfigSource && !e.scope.ClustersOnly {
		e.builtSecrets.Keep(run, secretKey{id, ref.Name})
	}
}

func (e *Engine) buildSecret(run *memo.Run, key secretKey) *wire.Resource {
	if built := e.secrets.Build(run, key.name); built != nil {
		return e.encodeResource(wire.SecretType, key.name, built, nil)
	}
	return nil
}
