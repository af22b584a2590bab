package kubetest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/restmapper"
)

const crdKind = "CustomResourceDefinition"

// InstallGatewayAPI installs CRDs of the experimental channel, such as "httproutes", from
// the module that go.mod pins. It returns once they are served.
func (s *Server) InstallGatewayAPI(t testing.TB, plurals ...string) {
	t.Helper()
	module, err := exec.CommandContext(t.Context(), "go", "list", "-m", "-f", "{{.Dir}}", "sigs.k8s.io/gateway-api").Output()
	must(t, err)
	var resources []schema.GroupResource
	for _, plural := range plurals {
		group := "gateway.networking.k8s.io"
		if strings.HasPrefix(plural, "x") {
			group = "gateway.networking.x-k8s.io"
		}
		crd, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(module)), "config", "crd", "experimental", group+"_"+plural+".yaml"))
		must(t, err)
		s.Apply(t, string(crd))
		resources = append(resources, schema.GroupResource{Group: group, Resource: plural})
	}
	for _, resource := range resources {
		s.awaitServed(t, resource.WithVersion(""))
	}
}

// InstallCRD installs [CRD], and returns once it is served.
func (s *Server) InstallCRD(t testing.TB, kind schema.GroupVersionKind, plural string) {
	t.Helper()
	s.Apply(t, CRD(kind, plural))
	s.awaitServed(t, kind.GroupVersion().WithResource(plural))
}

// CRD returns the YAML that defines a namespaced kind with a status and any fields.
func CRD(kind schema.GroupVersionKind, plural string) string {
	return fmt.Sprintf(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: %[1]s.%[2]s
  annotations: {api-approved.kubernetes.io: "unapproved, for tests"}
spec:
  group: %[2]s
  scope: Namespaced
  names: {kind: %[3]s, plural: %[1]s}
  versions:
  - name: %[4]s
    served: true
    storage: true
    subresources: {status: {}}
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
`, plural, kind.Group, kind.Kind, kind.Version)
}

func (s *Server) awaitServed(t testing.TB, resource schema.GroupVersionResource) {
	t.Helper()
	retry(t, resource.String()+" is served", func() error {
		groups, err := restmapper.GetAPIGroupResources(s.discovery)
		if err != nil {
			return err
		}
		served, err := restmapper.NewDiscoveryRESTMapper(groups).ResourceFor(resource)
		if err == nil {
			_, err = s.Client.Resource(served).List(t.Context(), metav1.ListOptions{Limit: 1})
		}
		return err
	})
}
