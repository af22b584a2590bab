package ads

import (
	"fmt"

	"github.com/envoyproxy/go-control-plane/pkg/cache/types"
	cachev3 "github.com/envoyproxy/go-control-plane/pkg/cache/v3"

	"github.com/xdskit/xdskit/internal/engine"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/translate"
)

// Snapshot returns a result for go-control-plane's snapshot cache, for those who keep
// their own server. Versions are content hashes, so that only the types that changed are
// sent. The snapshot belongs to the caller.
//
// That cache does not order a change as [Server] does, so requests can fail while a
// route moves to a new cluster.
func Snapshot(result *translate.Result) (*cachev3.Snapshot, error) {
	output := (*engine.Output)(result)
	snapshot := &cachev3.Snapshot{VersionMap: map[string]map[string]string{}}
	for i := range snapshot.Resources {
		snapshot.Resources[i].Version = contentVersion(nil) // with none, an empty type is never answered
	}
	for _, typeURL := range output.TypeURLs() {
		if typeURL == wire.NameTableType { // it is for an agent, not for Envoy
			continue
		}
		slot := cachev3.GetResponseType(typeURL)
		if slot == types.UnknownType {
			return nil, fmt.Errorf("a go-control-plane snapshot cannot hold the type %s", typeURL)
		}
		resources := output.Table(typeURL).Sorted()
		items, versions := make(map[string]types.ResourceWithTTL, len(resources)), make(map[string]string, len(resources))
		for _, resource := range resources {
			message, err := (*translate.Resource)(resource).Any().UnmarshalNew()
			if err != nil {
				return nil, fmt.Errorf("decoding %s: %w", resource.Name(), err)
			}
			items[resource.Name()], versions[resource.Name()] = types.ResourceWithTTL{Resource: message}, resource.Version()
		}
		snapshot.Resources[slot] = cachev3.Resources{Version: contentVersion(resources), Items: items}
		snapshot.VersionMap[typeURL] = versions
	}
	tieEndpointsToClusters(snapshot)
	return snapshot, nil
}

// A changed cluster warms until its endpoints arrive again, and the snapshot cache sends
// those only for a new version.
func tieEndpointsToClusters(snapshot *cachev3.Snapshot) {
	snapshot.Resources[types.Endpoint].Version += snapshot.Resources[types.Cluster].Version
	for name := range snapshot.VersionMap[translate.EndpointType] {
		snapshot.VersionMap[translate.EndpointType][name] += snapshot.VersionMap[translate.ClusterType][name]
	}
}
