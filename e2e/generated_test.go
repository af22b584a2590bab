//go:build e2e

package e2e

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/xdskit/xdskit/bootstrap"
	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/internal/generate"
	"github.com/xdskit/xdskit/internal/selfsigned"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

var (
	meshSeeds    = flag.Uint64("mesh-seeds", 3, "how many generated meshes Envoy is given")
	ingressSeeds = flag.Uint64("ingress-seeds", 3, "how many generated sets of Ingresses Envoy is given")
)

func TestGeneratedInputsLoad(t *testing.T) {
	t.Parallel()
	for seed := range uint64(12) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := generate.New(seed)
			set, options := generatedInput(t, random)
			proxies := random.Proxies()
			mustLoadGenerated(t, set, proxies[int(seed)%len(proxies)], options)
		})
	}
}

func TestGeneratedMeshesLoad(t *testing.T) {
	t.Parallel()
	for seed := range *meshSeeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := generate.NewMesh(seed)
			set, options := generatedInput(t, random)
			if identity := options.Mesh.Identity; identity != nil && identity.Files != nil {
				identity.Files = throwawayIdentityFiles(t)
			}
			for _, proxy := range random.Proxies() {
				if proxy.Kind != model.GRPC {
					mustLoadGenerated(t, set, proxy, options)
				}
			}
		})
	}
}

func TestGeneratedIngressesLoad(t *testing.T) {
	t.Parallel()
	for seed := range *ingressSeeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := generate.NewIngress(seed)
			set, options := generatedInput(t, random)
			for _, proxy := range random.Proxies()[:2] { // one of each dialect
				mustLoadGenerated(t, set, proxy, options)
			}
		})
	}
}

func generatedInput(t *testing.T, random generate.Generator) (model.Set, model.Options) {
	options := random.Options()
	options.AssumeRefs = false // a static configuration needs its secrets
	set, err := model.NewSet(append(random.Objects(150), random.Broken(), random.Broken())...)
	must(t, err)
	return set, options
}

func mustLoadGenerated(t *testing.T, set model.Set, proxy model.Proxy, options model.Options) {
	result, err := translate.Build(set, proxy, options)
	must(t, err)
	static, err := bootstrap.Static(result, bootstrap.StaticOptions{StandIn: standInForIdentity})
	must(t, err)
	envoytest.UseIdleModules(t, static)
	if err := envoytest.Validate(t, static); err != nil {
		t.Errorf("%#v: %v", proxy, err)
	}
}

func standInForIdentity(secret string) (listener.KeyPair, error) {
	if secret != "default" && secret != "ROOTCA" {
		return listener.KeyPair{}, os.ErrNotExist
	}
	return selfsigned.New("example.com")
}

func throwawayIdentityFiles(t *testing.T) *model.IdentityFiles {
	pair, err := selfsigned.New("example.com")
	must(t, err)
	chain, key := filepath.Join(t.TempDir(), "chain.pem"), filepath.Join(t.TempDir(), "key.pem")
	must(t, os.WriteFile(chain, pair.Chain, 0o600))
	must(t, os.WriteFile(key, pair.Key, 0o600))
	return &model.IdentityFiles{Chain: chain, Key: key, CA: chain}
}
