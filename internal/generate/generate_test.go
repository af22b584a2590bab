package generate_test

import (
	"testing"

	"github.com/xdskit/xdskit/internal/generate"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

// Properties hold trivially of empty results, and of fields that are misspelt.
func TestMeshesAreReadableAndOftenServed(t *testing.T) {
	built, served := map[model.ProxyKind]int{}, map[model.ProxyKind]int{}
	for seed := range uint64(40) {
		random := generate.NewMesh(seed)
		options := random.Options()
		set, err := model.NewSet(random.Objects(120)...)
		if err != nil {
			t.Fatal(err)
		}
		for key, object := range set.All() {
			if object.Origin != nil && len(object.Origin.Unread) > 0 {
				t.Errorf("seed %d, %s: %v", seed, key, object.Origin.Unread)
			}
		}
		for _, proxy := range random.Proxies() {
			result, err := translate.Build(set, proxy, options)
			if err != nil {
				t.Fatal(err)
			}
			if built[proxy.Kind]++; len(result.Listeners()) > 0 && len(result.Endpoints()) > 0 {
				served[proxy.Kind]++
			}
		}
	}
	for _, kind := range []model.ProxyKind{model.Sidecar, model.GRPC, model.IstioGateway} {
		if served[kind]*3 <= built[kind] {
			t.Errorf("only %d of %d proxies of the kind %s have a listener and a backend", served[kind], built[kind], kind)
		}
	}
}
