package xdskit_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/xdskit/xdskit/"

// layers lists the packages from the bottom. Each may import only earlier layers.
var layers = [][]string{
	{"internal/parallel", "internal/trie", "internal/memo", "internal/check", "internal/api", "internal/weight"},
	{"internal/wire", "internal/kind"},
	{"internal/tlscontext", "internal/srds"},
	{"endpoint"},
	{"cluster"},
	{"route", "listener"},
	{"internal/filter"},
	{"model", "internal/selfsigned"},
	{"internal/yamlfile", "internal/kubeclient"},
	{"manifest", "kube", "internal/replica", "registry", "internal/input", "internal/report", "internal/policy"},
	{"registry/internal/record"},
	{"registry/internal/web"},
	{"registry/consul", "registry/eureka", "registry/nacos", "registry/zookeeper"},
	{"internal/hosts", "internal/secret"},
	{"internal/service"},
	{"internal/hook", "internal/mesh"},
	{"internal/plugin", "internal/source"},
	{"internal/source/gatewayapi", "internal/source/higress", "internal/source/ingress", "internal/source/istio", "internal/source/knative", "internal/source/neutral", "internal/source/unsupported"},
	{"internal/engine"},
	{"translate"},
	{"cache", "bootstrap", "internal/render"},
	{"ads", "internal/compare", "internal/explain"},
	{"internal/audit"},
	{"controller"},
	{"xdstest", "cmd/xdskit"},
}

// testSupport may import anything, and is imported only by tests.
var testSupport = []string{"internal/envoytest", "internal/generate", "internal/hostile", "internal/kubetest", "internal/leak", "internal/registrytest", "internal/workload"}

func goList(t *testing.T, args ...string) []string {
	output, err := exec.Command("go", append([]string{"list"}, args...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(output)), "\n")
}

func TestImportsPointOneWay(t *testing.T) {
	layerOf := func(name string) int {
		return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, name) })
	}
	for _, line := range goList(t, "-f", `{{if .GoFiles}}{{.ImportPath}} {{join .Imports " "}}{{end}}`, "./...") {
		paths := strings.Fields(line)
		name := strings.TrimPrefix(paths[0], module)
		if onlyComments := name+"/" == module; onlyComments || slices.Contains(testSupport, name) || strings.HasPrefix(name, "examples/") {
			continue
		}
		if layerOf(name) < 0 {
			t.Errorf("%s is in no layer", name)
		}
		for _, path := range paths[1:] {
			if imported, ours := strings.CutPrefix(path, module); ours && (layerOf(imported) < 0 || layerOf(imported) >= layerOf(name)) {
				t.Errorf("%s imports %s", name, imported)
			}
			if strings.HasPrefix(name, "internal/source/") && strings.Contains(path, "envoyproxy") {
				t.Errorf("the source %s imports %s", name, path)
			}
		}
	}
}

func TestCoreLinksNothingHeavy(t *testing.T) {
	for _, c := range []struct{ packages, forbidden []string }{
		{[]string{"./internal/trie", "./internal/memo"}, []string{"k8s.io", "google.golang.org"}},
		{[]string{"./endpoint", "./cluster", "./route", "./listener"}, []string{"k8s.io"}},
		{[]string{"./registry", "./controller", "./translate", "./cache"}, []string{module + "registry/", "hashicorp", "go-zookeeper"}},
		{[]string{"./registry/eureka", "./registry/nacos"}, []string{"client-go", "hashicorp", "go-zookeeper"}},
		{[]string{"./ads"}, []string{"client-go", "client_golang"}},
		{[]string{"./translate", "./cache"}, []string{"client-go", "controller-runtime", "google.golang.org/grpc", "client_golang", "gopkg.in/yaml"}},
	} {
		for _, dependency := range goList(t, append([]string{"-deps"}, c.packages...)...) {
			if slices.ContainsFunc(c.forbidden, func(part string) bool { return strings.Contains(dependency, part) }) {
				t.Errorf("%v link %s", c.packages, dependency)
			}
		}
	}
}
