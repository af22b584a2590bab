//go:build e2e

package kube_test

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/kubetest"
	"github.com/xdskit/xdskit/kube"
	"github.com/xdskit/xdskit/model"
)

func customYAML(version schema.GroupVersionKind, namespace, spec string) string {
	return fmt.Sprintf("---\n{apiVersion: %s, kind: %s, metadata: {namespace: %s, name: it}, spec: {%s}}\n", version.GroupVersion(), version.Kind, namespace, spec)
}

func TestWatcherFollowsACRDThatComesAndGoes(t *testing.T) {
	t.Parallel()
	server := shared.Get(t)
	server.Apply(t, namespaceYAML("late", ""))
	w := startWatching(t, kube.Config{Namespaces: []string{"late"}}, clusterConfigs{"": server.Config})
	w.first(t)

	sidecar, key := kind.Sidecar.WithVersion("v1alpha3"), model.NewKey(kind.Sidecar, "late", "it")
	for round := 1; round <= 2; round++ {
		envoytest.Eventually(t, "the kind is skipped", func() bool { return len(w.logged("skipping", kind.Sidecar.String())) == round })
		server.InstallCRD(t, sidecar, "sidecars")
		server.Apply(t, customYAML(sidecar, "late", "egress: [{hosts: ['./*']}]"))
		if spec := published[api.Sidecar](t, w.awaitPresent(t, key), key).Spec; len(spec.GetEgress()) != 1 {
			t.Errorf("the spec is %v", spec)
		}
		server.Delete(t, kubetest.CRD(sidecar, "sidecars"))
		w.awaitAbsent(t, key)
	}
	w.wantLoggedOnce(t, "skipping", kind.WorkloadEntry.String())
}

func TestWatcherFindsALateCRDWithoutTheRightToWatchCRDs(t *testing.T) {
	t.Parallel()
	server := shared.Get(t)
	server.Apply(t, namespaceYAML("polled", ""))
	widget := schema.GroupVersionKind{Group: "polled.example.com", Version: "v1", Kind: "Widget"}
	config := kube.Config{Namespaces: []string{"polled"}, Kinds: []schema.GroupKind{widget.GroupKind()}}
	w := startWatching(t, config, clusterConfigs{"": readerAccount(t, server, `"*"`, "polled")})
	w.first(t)
	w.awaitLog(t, "found by polling")

	server.InstallCRD(t, widget, "widgets")
	server.Apply(t, customYAML(widget, "polled", ""))
	w.awaitPresent(t, model.NewKey(widget.GroupKind(), "polled", "it"))
}

func TestWatcherMovesToTheVersionThatIsServed(t *testing.T) {
	t.Parallel()
	server := shared.Get(t)
	gadget := schema.GroupVersionKind{Group: "versions.example.com", Version: "v1alpha1", Kind: "Gadget"}
	server.InstallCRD(t, gadget, "gadgets")
	server.Apply(t, namespaceYAML("versions", "")+customYAML(gadget, "versions", ""))
	w := startWatching(t, kube.Config{Namespaces: []string{"versions"}, Kinds: []schema.GroupKind{gadget.GroupKind()}}, clusterConfigs{"": server.Config})
	key := model.NewKey(gadget.GroupKind(), "versions", "it")
	versionIn := func(set model.Set) string {
		return published[unstructured.Unstructured](t, set, key).GroupVersionKind().Version
	}
	if version := versionIn(w.first(t)); version != "v1alpha1" {
		t.Errorf("the first version is %s", version)
	}

	server.Apply(t, kubetest.CRD(gadget.GroupKind().WithVersion("v1"), "gadgets")+
		"  - {name: v1alpha1, served: false, storage: false, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}")
	w.await(t, "the new version is read", func(set model.Set) bool { return versionIn(set) == "v1" })
	w.wantAlways(t, key)
}

func TestWatcherReadsKindsThatAreReportedAsUnsupported(t *testing.T) {
	t.Parallel()
	server := shared.Get(t)
	policy := schema.GroupVersionKind{Group: "security.istio.io", Version: "v1", Kind: "AuthorizationPolicy"}
	unrelated := schema.GroupVersionKind{Group: "unrelated.example.com", Version: "v1", Kind: "Backup"}
	server.InstallCRD(t, policy, "authorizationpolicies")
	server.InstallCRD(t, unrelated, "backups")
	server.Apply(t, namespaceYAML("unsupported", "")+customYAML(policy, "unsupported", "")+customYAML(unrelated, "unsupported", ""))
	w := startWatching(t, kube.Config{Namespaces: []string{"unsupported"}}, clusterConfigs{"": server.Config})
	wantKeys(t, w.first(t), map[model.Key]bool{
		model.NewKey(policy.GroupKind(), "unsupported", "it"):    true,
		model.NewKey(unrelated.GroupKind(), "unsupported", "it"): false,
	})
}

func TestWatcherReadsPluginsAndHigressKinds(t *testing.T) {
	t.Parallel()
	server, manifests := shared.Get(t), namespaceYAML("plugins", "")
	for version, spec := range map[schema.GroupVersionKind]string{
		kind.IstioPlugin.WithVersion("v1alpha1"):   "phase: AUTHN, pluginConfig: {a: [1]}",
		kind.HigressPlugin.WithVersion("v1alpha1"): "matchRules: [{domain: [a.test], config: {a: [1]}}]",
		kind.McpBridge.WithVersion("v1"):           "registries: [{type: nacos, domain: a.test, port: 8848, nacosRefreshInterval: 30000000000}]",
		kind.HTTP2RPC.WithVersion("v1"):            "dubbo: {service: a.B}",
	} {
		server.InstallCRD(t, version, strings.ToLower(version.Kind)+"s")
		manifests += customYAML(version, "plugins", spec)
	}
	server.Apply(t, manifests)
	set := startWatching(t, kube.Config{Namespaces: []string{"plugins"}}, clusterConfigs{"": server.Config}).first(t)
	key := func(of schema.GroupKind) model.Key { return model.NewKey(of, "plugins", "it") }
	got := fmt.Sprintf("%v %s %d %s",
		published[api.IstioPlugin](t, set, key(kind.IstioPlugin)).Spec.GetPhase(),
		published[api.HigressPlugin](t, set, key(kind.HigressPlugin)).Spec.MatchRules[0].Config,
		published[api.McpBridge](t, set, key(kind.McpBridge)).Spec.Registries[0].NacosRefreshInterval,
		published[api.HTTP2RPC](t, set, key(kind.HTTP2RPC)).Spec.Dubbo.Service)
	if want := `AUTHN {"a":[1]} 30000000000 a.B`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
