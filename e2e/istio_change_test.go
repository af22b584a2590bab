//go:build e2e

package e2e

import (
	"crypto/tls"
	"fmt"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
)

func TestIstioSwitchesSubsetsUnderLoad(t *testing.T) {
	t.Parallel()
	const versions = 5
	var pods []istioPod
	for n := range versions {
		pods = append(pods, istioEchoPod(t, numbered(n), "version: "+numbered(n)))
	}
	// Each release replaces the only subset, and its route, at once.
	release := func(version string) []string {
		return []string{
			istioObject("DestinationRule", "web", fmt.Sprintf("host: web\nsubsets: [{name: %[1]s, labels: {version: %[1]s}}]", version)),
			istioRoutes("web", "web.test", "http: [{route: [{destination: {host: web, subset: "+version+"}}]}]"),
		}
	}
	g := istioScenario{manifests: append(release(numbered(0)), istioService("web", pods...))}.serve(t)
	g.underLoad(t, "web.test", func() {
		for n := 1; n < versions; n++ {
			set, _ := loadManifests(t, release(numbered(n))...)
			var objects []model.Object
			for _, object := range set.All() {
				objects = append(objects, object)
			}
			g.apply(t, objects...)
			g.reaches(t, "web.test", numbered(n))
		}
	})
}

func TestIstioReplacesClientAuthority(t *testing.T) {
	t.Parallel()
	old, next := istioNewAuthority(t), istioNewAuthority(t)
	g := istioScenario{
		servers:   "[{port: {number: 443, protocol: HTTPS}, hosts: [web.test], tls: {mode: MUTUAL, credentialName: web}}]",
		objects:   []model.Object{old.secret("web", "web.test", true)},
		backends:  []string{"web"},
		manifests: []string{istioHost("web")},
	}.serve(t)
	client := func(signer istioAuthority) *tls.Config {
		config := envoytest.SNI("web.test")
		config.Certificates = []tls.Certificate{*signer.certificate("client.test")}
		config.ClientSessionCache = tls.NewLRUClientSessionCache(1) // resuming must not get around the change
		return config
	}
	admits := func(config *tls.Config) bool { return istioAnswerer(t, g.address(443), config, "web.test") == "web" }
	oldClient, nextClient := client(old), client(next)
	equal(t, "the old client is admitted at first", admits(oldClient), true)

	g.apply(t, next.secret("web-cacert", "", true))
	envoytest.Eventually(t, "the next client is admitted", func() bool { return admits(nextClient) })
	equal(t, "the old client is still admitted", admits(oldClient), false)

	g.apply(t, old.secret("web", "web.test", false))
	envoytest.Eventually(t, "the server closes, as it has no authority", func() bool { return !admits(nextClient) })
	equal(t, "a client with no certificate is admitted", admits(envoytest.SNI("web.test")), false)
}
