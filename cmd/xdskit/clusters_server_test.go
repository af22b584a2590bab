//go:build e2e

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/internal/kubetest"
	"github.com/xdskit/xdskit/internal/selfsigned"
	"github.com/xdskit/xdskit/model"
)

func TestTheKubernetesExample(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	server := kubetest.Start(t)
	server.InstallGatewayAPI(t, "gatewayclasses", "gateways")
	paths, err := filepath.Glob("../../examples/kubernetes/*.yaml") // in the order of kubectl apply
	must(err)
	for _, path := range paths {
		documents, err := os.ReadFile(path)
		must(err)
		server.Apply(t, string(documents))
	}
	const balanced = `{"status": {"loadBalancer": {"ingress": [{"ip": "192.0.2.1"}]}}}` // as a cloud would
	_, err = server.Client.Resource(schema.GroupVersionResource{Version: "v1", Resource: "services"}).Namespace("infra").
		Patch(t.Context(), "edge", types.MergePatchType, []byte(balanced), metav1.PatchOptions{}, "status")
	must(err)
	get := func(group, resource, namespace, name string) *unstructured.Unstructured {
		object, err := server.Client.Resource(schema.GroupVersionResource{Group: group, Version: "v1", Resource: resource}).
			Namespace(namespace).Get(t.Context(), name, metav1.GetOptions{})
		must(err)
		return object
	}
	authority, err := selfsigned.NewAuthority()
	must(err)
	mount := func(identity string) (dir string) {
		pair, err := authority.Issue(identity)
		must(err)
		dir = t.TempDir()
		save(t, dir, "ca.crt", string(authority.Certificate))
		save(t, dir, "tls.crt", string(pair.Chain))
		save(t, dir, "tls.key", string(pair.Key))
		return dir
	}
	const serverName = "xdskit.xdskit-system.svc"
	serverTLS, edgeTLS := mount(serverName), mount("spiffe://xdskit/gateway/infra/edge")

	containers, _, err := unstructured.NestedSlice(get("apps", "deployments", "xdskit-system", "xdskit").Object, "spec", "template", "spec", "containers")
	must(err)
	args, _, err := unstructured.NestedStringSlice(containers[0].(map[string]any), "args")
	must(err)
	outsideAPod := strings.NewReplacer(
		"--in-cluster", "--controller-namespace=xdskit-system --kubeconfig="+kubetest.Kubeconfig(t, server.ServiceAccount(t, "xdskit-system", "xdskit")),
		"=/tls", "="+serverTLS, "=:18000", "=127.0.0.1:0", "=:9090", "=127.0.0.1:0",
	)
	options := save(t, t.TempDir(), "options.yaml", fmt.Sprintf("listeners: {address: 127.0.0.1, portMap: {8080: %d}}", envoytest.FreePort(t)))
	s := startServe(t, append(strings.Fields(outsideAPod.Replace(strings.Join(args[1:], " "))), "--config", options)...)

	var bootstrap strings.Builder
	if code := run(t.Context(), []string{
		"bootstrap", "--gateway", "infra/edge", "--server", s.await(t, `serving xDS" address=(\S+)`)[1], "--server-name", serverName,
		"--server-ca", edgeTLS + "/ca.crt", "--tls-cert", edgeTLS + "/tls.crt", "--tls-key", edgeTLS + "/tls.key",
	}, nil, &bootstrap, t.Output()); code != 0 {
		t.Fatalf("bootstrap exits %d", code)
	}
	envoytest.StartJSON(t, []byte(bootstrap.String()))
	envoytest.Eventually(t, "the Gateway is programmed", func() bool {
		status, err := model.WrittenStatus(get("gateway.networking.k8s.io", "gateways", "infra", "edge"))
		return err == nil && meta.IsStatusConditionTrue(status.Gateway.Conditions, "Programmed")
	})
	if strings.Contains(s.log(), "grant list") || strings.Contains(s.log(), "forbidden") {
		t.Error("the account lacks a right")
	}
}
