package hosts

import (
	"cmp"
	"slices"

	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/model"
)

// Counts reports whether a routing object counts for the proxies of a cluster.
func (t *Table) Counts(object model.Key, cluster string) bool {
	return object.ClusterID == cluster || t.isConfigCluster(object.ClusterID)
}

// An object that was given no cluster is meant for them all.
func (t *Table) isConfigCluster(cluster string) bool {
	return cluster == "" || slices.Contains(t.configClusters, cluster)
}

// Describe emits that an object describes a proxy.
func (t *Table) Describe(run *memo.Run, proxy model.Proxy) {
	t.described.Emit(run, struct{}{}, proxy)
	if !proxy.InMesh() {
		t.gatewayClusters.Emit(run, nameOf(proxy), proxy.ClusterID)
	}
}

func nameOf(proxy model.Proxy) model.Proxy {
	return model.Proxy{Kind: proxy.Kind, Namespace: proxy.Namespace, Name: proxy.Name}
}

// Proxies returns those that are described, in order.
func (t *Table) Proxies(run *memo.Run) []model.Proxy {
	return slices.Compact(t.described.Values(run, struct{}{}))
}

// GatewayOf returns the described gateway that a proxy serves: that of its own cluster,
// or else the first that counts for it. If there is none, it returns the one that is missing.
func (t *Table) GatewayOf(run *memo.Run, proxy model.Proxy) (_ model.Proxy, found bool) {
	gateway := nameOf(proxy)
	clusters := t.gatewayClusters.Values(run, gateway)
	gateway.ClusterID = proxy.ClusterID
	if slices.Contains(clusters, proxy.ClusterID) {
		return gateway, true
	}
	at := slices.IndexFunc(clusters, t.isConfigCluster)
	if at >= 0 {
		gateway.ClusterID = clusters[at]
	}
	return gateway, at >= 0
}

// ParentClusters returns the clusters whose gateway of some name has proxies for which a
// route counts, with its own first. Named is the gateway in the route's cluster.
func (t *Table) ParentClusters(run *memo.Run, named model.Proxy) []string {
	var clusters []string
	for _, entry := range t.gatewayClusters.All(run, nameOf(named)) {
		switch cluster := entry.Value; {
		case slices.Contains(clusters, cluster):
		case cluster == named.ClusterID:
			clusters = slices.Insert(clusters, 0, cluster)
		case t.isConfigCluster(cluster) || t.isConfigCluster(named.ClusterID):
			clusters = append(clusters, cluster)
		}
	}
	return clusters
}

// CompareProxies orders described proxies by kind, namespace, name and cluster.
func CompareProxies(a, b model.Proxy) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name), cmp.Compare(a.ClusterID, b.ClusterID))
}
