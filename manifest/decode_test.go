package manifest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	sigsyaml "sigs.k8s.io/yaml"

	"github.com/xdskit/xdskit/internal/kind"
)

const (
	routeHeader   = "apiVersion: gateway.networking.k8s.io/v1beta1\nkind: HTTPRoute\nmetadata: {name: a, namespace: b}\n"
	serviceHeader = "apiVersion: v1\nkind: Service\nmetadata: {name: a, namespace: b}\n"
	secretHeader  = "apiVersion: v1\nkind: Secret\nmetadata: {name: a, namespace: b}\n"
	bareService   = "apiVersion: v1\nkind: Service\n"
)

// Each object must equal what Kubernetes' own decoder makes of the readable part.
func TestDecode(t *testing.T) {
	const stored = `metadata:
  name: a
  namespace: b
  creationTimestamp: "2024-01-02T03:04:05+02:00"
  annotations: {since: 2024-01-02, 80: x}
  managedFields: [{manager: kubectl, time: 2024-01-02T03:04:05Z, fieldsV1: {"f:spec": {".": {}}}}]
spec: {publishNotReadyAddresses: yes, ports: [{port: 80.0, targetPort: 0x50}]}
status: {loadBalancer: {ingress: [{ip: 192.0.2.1}]}}`
	tests := []struct {
		name, header, written, readable string
		unread                          []string
	}{
		{"as a cluster stores it", bareService, stored, stored, nil},
		{"misspelt field", routeHeader, "spec:\n  rules:\n  - name: r\n    filtres: []", "spec: {rules: [{name: r}]}",
			[]string{"7 spec.rules[0].filtres is not a known field; did you mean filters?"}},
		{"wrong case", routeHeader, "spec: {ParentRefs: []}", "",
			[]string{"4 spec.ParentRefs is not a known field; did you mean parentRefs?"}},
		{"field like no other", routeHeader, "rules: []", "",
			[]string{"4 rules is not a known field; those here are apiVersion, kind, metadata, spec, status"}},
		{"repeated field", serviceHeader, "spec:\n  type: NodePort\n  clusterIP: None\n  type: ClusterIP", "spec: {clusterIP: None}",
			[]string{"7 spec.type is written more than once"}},
		{"repeated key in a merged map", serviceHeader, "spec: {selector: {<<: {a: x, a: z}, b: c}}", "spec: {selector: {b: c}}",
			[]string{"4 spec.selector.a is written more than once"}},
		{"unquoted values", routeHeader, "spec: {rules: [{matches: [{headers: [{name: a, value: true}, {name: b, value: 1.10}]}]}]}",
			"spec: {rules: [{matches: [{headers: [{name: a}, {name: b}]}]}]}", []string{
				"4 spec.rules[0].matches[0].headers[0].value must be a string, not a boolean; quote it",
				"4 spec.rules[0].matches[0].headers[1].value must be a string, not a number; quote it",
			}},
		{"bad items keep their place", routeHeader, "spec:\n  hostnames:\n  - [a]\n  -\n  - c", `spec: {hostnames: ["", "", c]}`,
			[]string{"6 spec.hostnames[0] must be a string, not a list", "7 spec.hostnames[1] is empty; fill it in or remove it"}},
		{"bad pointer stays nil", routeHeader, `spec: {rules: [{timeouts: 5s, backendRefs: [{weight: "1"}]}]}`, "spec: {rules: [{backendRefs: [{}]}]}",
			[]string{"4 spec.rules[0].timeouts must be a mapping, not a string", "4 spec.rules[0].backendRefs[0].weight must be a whole number, not a string"}},
		{"mapping for a list", serviceHeader, "spec: {ports: {port: 80}}", "", []string{"4 spec.ports must be a list, not a mapping"}},
		{"numbers that do not fit", serviceHeader, "spec: {ports: [{port: 4294967376, targetPort: 1.5}]}", "spec: {ports: [{}]}", []string{
			"4 spec.ports[0].port must be a whole number from -2147483648 to 2147483647",
			"4 spec.ports[0].targetPort must be a whole number from -2147483648 to 2147483647",
		}},
		{"quoted boolean", secretHeader, `immutable: "yes"`, "", []string{"4 immutable must be true or false, not a string"}},
		{"base64", secretHeader, "data:\n  a.b: not base64\n  c: |\n    aGVs\n    bG8=\nstringData: {d: e}", "data: {c: aGVsbG8=}\nstringData: {d: e}",
			[]string{"5 data.a.b must be base64; encode it, or move it to stringData"}},
		{"tag", secretHeader, "type: !env TYPE", "", []string{"4 type must be a string, not a value with a YAML tag"}},
		{"template", serviceHeader, "spec:\n  selector: {{ labels }}", "spec: {selector: {}}",
			[]string{"5 spec.selector.? has no name; if this is a template, render it first"}},
		{"time", bareService, "metadata: {name: a, namespace: b, creationTimestamp: today}", "metadata: {name: a, namespace: b}",
			[]string{"3 metadata.creationTimestamp must be a time such as 2026-01-31T09:00:00Z"}},
		{"status", routeHeader, "status: {parents: 3, newer: true}", "", nil},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			parsed := mustParse(t, test.header+test.written)
			if len(parsed.objects) != 1 || len(parsed.problems) > 0 {
				t.Fatalf("got %d objects and the problems %v", len(parsed.objects), parsed.problems)
			}
			got := parsed.objects[0]
			want := kind.New(got.key.GroupKind())
			if err := sigsyaml.UnmarshalStrict([]byte(test.header+test.readable), want); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(want, got.Object); diff != "" {
				t.Errorf("object (-want +got):\n%s", diff)
			}
			var unread []string
			for _, field := range got.Origin.Unread {
				unread = append(unread, fmt.Sprint(got.Origin.FieldLine(field.Field), " ", field.Field, " ", field.Message))
			}
			if diff := cmp.Diff(test.unread, unread); diff != "" {
				t.Errorf("unread (-want +got):\n%s", diff)
			}
		})
	}
}

func TestForeignKindsAreUnstructured(t *testing.T) {
	parsed := mustParse(t, strings.Join([]string{
		"apiVersion: example.com/v1\nkind: AllowList\nmetadata: {name: a}\nspec: {1: [2, 2.5, true, on, '3', 2024-01-02, .inf, ~], gone: ~}",
		"apiVersion: install.istio.io/v1alpha1\nkind: IstioOperator",
	}, "\n---\n"))
	if len(parsed.objects) != 1 || len(parsed.problems) > 0 || len(parsed.objects[0].Origin.Unread) > 0 {
		t.Fatalf("got the objects %v and the problems %v", parsed.objects, parsed.problems)
	}
	want := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "example.com/v1",
		"kind":       "AllowList",
		"metadata":   map[string]any{"name": "a", "namespace": "default"},
		"spec":       map[string]any{"1": []any{int64(2), 2.5, true, "on", "3", "2024-01-02", ".inf", nil}},
	}}
	if diff := cmp.Diff(want, parsed.objects[0].Object); diff != "" {
		t.Errorf("object (-want +got):\n%s", diff)
	}
}
