package engine

import (
	"cmp"
	"fmt"
	"slices"

	clusterv3 "github.com/envoyproxy/go-control-plane/envoy/config/cluster/v3"
	"google.golang.org/protobuf/proto"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/model"
)

// editCluster builds a cluster for one layer, since the hook may tell proxies apart.
func (e *Engine) editCluster(run *memo.Run, key backendKey) built {
	target, _ := e.services.Targets(run, key.layer.Value().class, key.name)
	b := e.services.Cluster(run, target)
	return e.encodeCluster(b, e.editClusterMessage(run, call{key.layer, []model.Key{b.Owner}}, key.name, messageOf(b)))
}

func (e *Engine) editClusterMessage(run *memo.Run, c call, name cluster.Name, message *clusterv3.Cluster) *clusterv3.Cluster {
	if e.hooks.EditCluster == nil {
		return message
	}
	guard := func(before, after *clusterv3.Cluster) error {
		if before.Name != after.Name || after.GetEdsClusterConfig().GetServiceName() != "" {
			return errRenamed
		}
		return nil
	}
	ed := edit[*clusterv3.Cluster]{c, "EditCluster", e.hooks.EditCluster, "cluster " + message.Name, model.AnswersError, guard}
	if edited, failure := ed.apply(e, run, message); failure == nil {
		return edited
	}
	return emptyCluster(name)
}

// addResources returns those that the hook gives a class.
func (e *Engine) addResources(run *memo.Run, id layerID) resourceList {
	c := callForWorkload(id)
	if l := id.Value(); l.role == gatewayRole {
		var members []hosts.Listener
		for _, port := range e.table.Ports(run, l.gateway.Value()) {
			members = append(members, e.table.Listeners(run, portKey{id, port}.port())...)
		}
		if len(members) == 0 { // an undescribed proxy gets nothing, which may be a key
			return nil
		}
		c = callFor(id, members...)
	}
	var resources resourceList
	failure := e.callHook(run, c, "Resources", proxyOf(id).String(), model.Dropped, func(ctx model.HookContext) error {
		given, err := e.hooks.Resources(ctx)
		if err != nil {
			return err
		}
		resources, err = e.encodeAdded(given)
		return err
	})
	if failure != nil {
		return nil
	}
	return resources
}

func (e *Engine) encodeAdded(given []model.ExtraResource) (resourceList, error) {
	var resources resourceList
	for _, r := range given {
		message, err := wire.Adopt(r.Message)
		if err = cmp.Or(err, checkAddedName(r.Name, r.Message)); err != nil {
			return nil, fmt.Errorf("resource %q: %w", r.Name, err)
		}
		resources = append(resources, e.encodeResource(wire.TypeURL(message), r.Name, message, nil))
	}
	slices.SortFunc(resources, compareResources)
	for i := 1; i < len(resources); i++ {
		if compareResources(resources[i-1], resources[i]) == 0 {
			return nil, fmt.Errorf("resource %q is given twice", resources[i].Name())
		}
	}
	return resources, nil
}

func checkAddedName(name string, message proto.Message) error {
	own := name
	switch named := message.(type) {
	case interface{ GetClusterName() string }:
		own = named.GetClusterName()
	case interface{ GetName() string }:
		own = named.GetName()
	}
	var faults check.Faults
	faults.Add("name", check.Name(name))
	faults.Require(!wire.IsReservedName(name), "name", "may hold neither / nor |, and may not be one that xdskit gives")
	faults.Require(own == name, "name", "is not the one in the message")
	return faults.Err()
}
