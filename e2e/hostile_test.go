//go:build e2e

package e2e

import (
	"flag"
	"fmt"
	"slices"
	"testing"

	bootstrapv3 "github.com/envoyproxy/go-control-plane/envoy/config/bootstrap/v3"
	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"

	"github.com/xdskit/xdskit/bootstrap"
	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/internal/generate"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

var hostileObjects = flag.Uint64("hostile", 60, "how many hostile objects Envoy is given")

// Envoy only validates here, so it dials and resolves nothing that these objects name.
func TestHostileObjectsLoad(t *testing.T) {
	t.Parallel()
	validated := map[model.ProxyKind]int{}
	for seed := range *hostileObjects / generate.SiegeSize {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			siege, err := generate.NewSiege(seed)
			must(t, err)
			c, err := cache.New(siege.Options)
			must(t, err)
			// Sweeping objects may close every route, and so hide the others.
			hostile, err := siege.Good.With(siege.Hostile...)
			must(t, err)
			swept, err := hostile.With(siege.Sweeping...)
			must(t, err)
			for i, proxy := range siege.Proxies {
				if proxy.Kind == model.GRPC || slices.Index(siege.Proxies, proxy) < i {
					continue
				}
				var last *translate.Result
				for _, set := range []model.Set{siege.Good, hostile, swept} {
					c.Store(set)
					result, err := c.Get(proxy)
					must(t, err)
					if last != nil && len(translate.Diff(last, result)) > 0 {
						validated[proxy.Kind]++
						if err := validateAlone(t, result); err != nil {
							t.Fatalf("%v: %v", proxy, err)
						}
					}
					last = result
				}
			}
		})
	}
	if t.Logf("%d hostile objects; configurations that Envoy validated: %v", *hostileObjects, validated); len(validated) == 0 {
		t.Error("no hostile object changed a configuration")
	}
}

// validateAlone gives a result stand-ins for the modules, files and identity that a proxy's machine would have.
func validateAlone(t *testing.T, result *translate.Result) error {
	static, err := bootstrap.Static(result, bootstrap.StaticOptions{StandIn: standInForIdentity})
	must(t, err)
	envoytest.UseIdleModules(t, static)
	useThrowawayFiles(t, static)
	return envoytest.Validate(t, static, "--log-level", "error")
}

func useThrowawayFiles(t *testing.T, static *bootstrapv3.Bootstrap) {
	files := throwawayIdentityFiles(t)
	replace := func(source *corev3.DataSource, path string) {
		if source.GetFilename() != "" {
			source.Specifier = &corev3.DataSource_Filename{Filename: path}
		}
	}
	for _, secret := range static.StaticResources.Secrets {
		replace(secret.GetTlsCertificate().GetCertificateChain(), files.Chain)
		replace(secret.GetTlsCertificate().GetPrivateKey(), files.Key)
		replace(secret.GetValidationContext().GetTrustedCa(), files.CA)
		if authorities := secret.GetValidationContext(); authorities.GetCrl().GetFilename() != "" {
			authorities.Crl = nil
		}
	}
}
