package ads_test

import (
	"maps"
	"testing"

	cachev3 "github.com/envoyproxy/go-control-plane/pkg/cache/v3"

	"github.com/xdskit/xdskit/ads"
	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

func TestSnapshotIsConsistentAndVersionedByContent(t *testing.T) {
	snapshotOf := func(edits ...model.Object) *cachev3.Snapshot {
		set := must(model.NewSet(append(append(shop(), secureListener("")), edits...)...))
		return must(ads.Snapshot(must(translate.Build(set, edge, model.Options{}))))
	}
	before, after := snapshotOf(), snapshotOf(service("a", "127.0.9.9"))
	if err := after.Consistent(); err != nil {
		t.Error(err)
	}
	reconfigured := service("a", "127.0.1.1")
	reconfigured.Ports[0].Protocol = cluster.HTTP2
	if other := snapshotOf(reconfigured); other.GetVersion(eds) == before.GetVersion(eds) || maps.Equal(other.GetVersionMap(eds), before.GetVersionMap(eds)) {
		t.Error("a changed cluster does not get its endpoints again")
	}
	for typeURL, changed := range map[string]bool{cds: false, lds: false, rds: false, eds: true, sds: true} {
		if len(after.GetResources(typeURL)) == 0 || len(after.GetVersionMap(typeURL)) != len(after.GetResources(typeURL)) {
			t.Errorf("%s has no resources, or lacks their versions", typeURL)
		}
		mustEqual(t, typeURL+" changed", changed, before.GetVersion(typeURL) != after.GetVersion(typeURL))
	}
}
