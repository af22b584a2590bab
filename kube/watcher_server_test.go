//go:build e2e

package kube_test

import (
	"fmt"
	"testing"

	"k8s.io/client-go/tools/clientcmd"

	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/kubetest"
	"github.com/xdskit/xdskit/kube"
	"github.com/xdskit/xdskit/model"
)

func namespaceYAML(name, labels string) string {
	return fmt.Sprintf("---\n{apiVersion: v1, kind: Namespace, metadata: {name: %s, labels: {%s}}}\n", name, labels)
}

func configMapYAML(namespace, name string) string {
	return fmt.Sprintf("---\n{apiVersion: v1, kind: ConfigMap, metadata: {namespace: %s, name: %s}}\n", namespace, name)
}

func configMapKey(namespace, name string) model.Key {
	return model.NewKey(kind.ConfigMap, namespace, name)
}

func TestWatcherFollowsAnObject(t *testing.T) {
	t.Parallel()
	server := shared.Get(t)
	server.InstallGatewayAPI(t, "referencegrants")
	server.Apply(t, namespaceYAML("follow", "")+configMapYAML("follow", "early")+`---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: reader, namespace: follow}}
`)
	server.ServiceAccount(t, "follow", "reader")
	config, err := clientcmd.BuildConfigFromFlags("", kubetest.Kubeconfig(t, server.Config))
	if err != nil {
		t.Fatal(err)
	}
	w := startWatching(t, kube.Config{}, clusterConfigs{"": config})
	wantKeys(t, w.first(t), map[model.Key]bool{configMapKey("follow", "early"): true})

	server.Apply(t, configMapYAML("follow", "late"))
	w.awaitPresent(t, configMapKey("follow", "late"))
	server.Delete(t, configMapYAML("follow", "late"))
	w.awaitAbsent(t, configMapKey("follow", "late"))
	w.wantAlways(t, configMapKey("follow", "early"))
	w.awaitLog(t, "has synced")
}
