package main

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
)

// saveKubeconfig writes one whose server must not be contacted.
func saveKubeconfig(t *testing.T, context string) string {
	address := envoytest.Serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the cluster was contacted") }))
	return save(t, t.TempDir(), "config", fmt.Sprintf(`{apiVersion: v1, kind: Config, current-context: %[1]s,
  clusters: [{name: c, cluster: {server: "http://%[2]s"}}], contexts: [{name: %[1]s, context: {cluster: c, namespace: of-%[1]s}}]}`, context, address))
}

func TestClusterIDs(t *testing.T) {
	east, west := saveKubeconfig(t, "east"), saveKubeconfig(t, "west")
	for _, c := range []struct{ kubeconfigs, want []string }{
		{[]string{east}, []string{""}},
		{[]string{"home=" + east}, []string{"home"}},
		{[]string{east, west}, []string{"east", "west"}},
		{[]string{"=" + east, west}, []string{"", "west"}},
	} {
		servers, config, err := (&clusterFlags{kubeconfigs: c.kubeconfigs, isSet: func(string) bool { return false }}).load(nil)
		var got []string
		for _, s := range servers {
			got = append(got, s.id)
		}
		if err != nil || !slices.Equal(got, c.want) || config.ControllerNamespace != "of-east" {
			t.Errorf("%v: the ids are %q, and the namespace %q: %v", c.kubeconfigs, got, config.ControllerNamespace, err)
		}
	}
}

func TestServeRefusesBadClusterFlags(t *testing.T) {
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	path := saveKubeconfig(t, "east")
	valid := "--kubeconfig " + path + " "
	dir := t.TempDir()
	save(t, dir, "twice", "users: [{name: u, user: {token: hush}}, {name: u, user: {token: hush}}]")
	save(t, dir, "empty", "")
	for flags, message := range map[string]string{
		"--in-cluster":                          "--in-cluster:",
		"--kubeconfig " + path + ".missing":     "no such file",
		"--kubeconfig east=":                    "name a file",
		valid + path:                            `two clusters have the id "east"`,
		valid + "-f .":                          "kubeconfig",
		valid + "--in-cluster-id east":          "needs --in-cluster",
		valid + "--watch-namespaces a,B":        `the namespace "B"`,
		valid + "--watch-namespace-selector ==": "--watch-namespace-selector:",
		valid + "--watch-namespaces=":           "leave the flag out",
		valid + "--watch-namespace-selector=":   "leave the flag out",
		valid + "--lease-duration 0":            "must not be zero",
		"--kubeconfig " + dir + "/twice":        "twice: it cannot be read as a kubeconfig; kubectl",
		"--kubeconfig " + dir + "/empty":        "no current-context",
		valid + "--lease-duration 1500ms":       "whole seconds",
	} {
		wantRefusal(t, message, strings.Fields("serve --listen 127.0.0.1:0 "+flags)...)
	}
}
