package engine

import (
	"cmp"
	"fmt"
	"slices"

	clusterv3 "github.com/envoyproxy/go-control-plane/envoy/config/cluster/v3"
	"google.golang.org/protobuf/proto"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/hook"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/model"
)

// editCluster builds a cluster for one proxy, since the hook may tell proxies apart.
func (e *Engine) editCluster(run *memo.Run, key backendKey) built {
	spec, problems := e.services.Cluster(run, key.name)
	call := hook.Call{Proxy: key.proxy.Value(), Sources: e.services.Sources(run, key.name)}
	message := cluster.Build(spec)
	guard := func(before, after *clusterv3.Cluster) error {
		if before.Name != after.Name || after.GetEdsClusterConfig().GetServiceName() != "" {
			return errRenamed
		}
		return nil
	}
	ed := edit[*clusterv3.Cluster]{call, "EditCluster", e.hooks.EditCluster, "cluster " + message.Name, model.AnswersError, guard}
	edited, failure := ed.apply(e, run, message)
	if failure != nil {
		edited = &clusterv3.Cluster{Name: message.Name, ConnectTimeout: message.ConnectTimeout} // static, and empty
	}
	return built{e.encodeResource(wire.ClusterType, edited.Name, edited, nil), problems, edited.GetType() == clusterv3.Cluster_EDS}
}

// added is the resources that the hook gives one proxy, by type and name.
type added []*wire.Resource

func (a added) Equal(other added) bool {
	return slices.EqualFunc(a, other, func(x, y *wire.Resource) bool { return compareResources(x, y) == 0 && x.Equal(y) })
}

func compareResources(a, b *wire.Resource) int {
	return cmp.Or(cmp.Compare(a.TypeURL(), b.TypeURL()), cmp.Compare(a.Name(), b.Name()))
}

func (e *Engine) addResources(run *memo.Run, proxy model.Proxy) added {
	var members []hosts.Listener
	for _, port := range e.table.Ports(run, proxy) {
		members = append(members, e.table.Listeners(run, hosts.Port{Proxy: proxy, Number: port})...)
	}
	if len(members) == 0 { // an undescribed proxy gets nothing, which may be a key
		return nil
	}
	var resources added
	failure := e.callHook(run, callFor(proxy, members...), "Resources", proxy.String(), model.Dropped, func(ctx model.Context) error {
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

func (e *Engine) encodeAdded(given []model.Resource) (added, error) {
	var resources added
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
	faults.Require(!wire.IsReservedName(name), "name", "may hold neither / nor |")
	faults.Require(own == name, "name", "is not the one in the message")
	return faults.Err()
}

func (e *Engine) publishAdded(proxy model.Proxy, from, to added) {
	for _, resource := range from {
		if _, kept := slices.BinarySearchFunc(to, resource, compareResources); !kept {
			e.publish(proxy, resource, nil)
		}
	}
	for _, resource := range to {
		var previous *wire.Resource
		if at, existed := slices.BinarySearchFunc(from, resource, compareResources); existed {
			previous = from[at]
		}
		e.publish(proxy, previous, resource)
	}
}
