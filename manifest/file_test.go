package manifest

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/xdskit/xdskit/model"
)

const (
	webYAML = `apiVersion: v1
kind: Service
metadata:
  name: web
  labels: {team: "a/😀"}
spec:
  ports:
  - port: 80
    targetPort: http
`
	webJSON = `{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web", "labels": {"team": "a\/\ud83d\ude00"}},
	"spec": {
		"ports": [{"port": 80, "targetPort": "http"}]}}
`
	shopYAML = "apiVersion: v1\nkind: Namespace\nmetadata: {name: shop}\n"
	shopJSON = `{"apiVersion":"v1","kind":"Namespace","metadata":{"name":"shop"}}`
)

func mustParse(t *testing.T, text string) *file {
	t.Helper()
	parsed, err := parseFile("in.yaml", []byte(text), "default")
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func asItem(document string) string {
	return "- " + strings.ReplaceAll(strings.TrimSpace(document), "\n", "\n  ") + "\n"
}

func inUTF16(t *testing.T, order unicode.Endianness, text string) string {
	t.Helper()
	encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func TestEveryFormGivesTheSameObjects(t *testing.T) {
	want := []model.Object{
		&corev1.Namespace{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Namespace"}, ObjectMeta: metav1.ObjectMeta{Name: "shop"}},
		&corev1.Service{
			TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Service"},
			ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "web", Labels: map[string]string{"team": "a/😀"}},
			Spec:       corev1.ServiceSpec{Ports: []corev1.ServicePort{{Port: 80, TargetPort: intstr.FromString("http")}}},
		},
	}
	const clean = shopYAML + "---\n" + webYAML
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	tests := []struct {
		name, text string
		portLine   int
	}{
		{"clean", clean, 12},
		{"empty documents and comments", "---\n# Source: a\n--- # b\n" + clean + "...\n---\nnull\n---", 15},
		{"Helm output", "---\n# Source: shop/templates/off.yaml\n\n---\n# Source: shop/templates/all.yaml\n" + clean + "\n  \n", 17},
		{"Kustomize output, with sorted keys", shopYAML + "---\napiVersion: v1\nkind: Service\nmetadata:\n  creationTimestamp: null\n  labels:\n" +
			"    team: \"a/\\U0001F600\"\n  name: web\nspec:\n  ports:\n  - port: 80\n    targetPort: http\nstatus:\n  loadBalancer: {}\n", 14},
		{"kubectl output, with the kind last", "apiVersion: v1\nitems:\n" + asItem(shopYAML) + asItem(webYAML) + "kind: List\nmetadata:\n  resourceVersion: \"\"\n", 13},
		{"directive", shopYAML + "...\n%YAML 1.1\n---\n" + webYAML, 14},
		{"CRLF", crlf, 12},
		{"byte-order mark", "\ufeff" + clean, 12},
		{"UTF-16 little-endian", inUTF16(t, unicode.LittleEndian, crlf), 12},
		{"UTF-16 big-endian JSON", inUTF16(t, unicode.BigEndian, shopJSON+webJSON), 3},
		{"JSON in a row", shopJSON + "\n" + webJSON, 4},
		{"JSON among YAML", shopYAML + "---\n" + webJSON, 7},
		{"JSON List", `{"apiVersion":"v1","kind":"List","items":[` + shopJSON + ",\n" + webJSON + "]}", 4},
		{"flow style", `{"apiVersion": v1, kind: Namespace, metadata: {name: shop}}` + "\n---\n" + webYAML, 10},
		{"List", "apiVersion: v1\nkind: List\nitems:\n" + asItem(shopYAML) + asItem(webYAML), 14},
		{"list that implies its items' kind", shopYAML + "---\napiVersion: v1\nkind: ServiceList\nitems:\n" +
			asItem(strings.TrimPrefix(webYAML, "apiVersion: v1\nkind: Service\n")), 13},
		{"nulls", clean + "    name:\n  selector: ~\nstatus: null\n", 12},
		{"namespace on a cluster-scoped kind", strings.Replace(clean, "name: shop", "name: shop, namespace: x", 1), 12},
		{"anchors and merge keys", `apiVersion: &v v1
kind: List
first: &first {port: 1, targetPort: http}
second: &second {targetPort: 2}
items:
- &shop {apiVersion: *v, kind: Namespace, metadata: {name: shop}}
- kind: Service
  <<: *shop
  metadata: {name: web, labels: {team: "a/😀"}}
  spec:
    ports:
    - <<: [*first, *second]
      port: 80
`, 13},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			parsed := mustParse(t, test.text)
			var got []model.Object
			for _, object := range parsed.objects {
				got = append(got, object.Object)
				if len(object.Origin.Unread) > 0 {
					t.Errorf("unread: %v", object.Origin.Unread)
				}
			}
			if diff := cmp.Diff(want, got); diff != "" || len(parsed.problems) > 0 {
				t.Fatalf("problems %v, objects (-want +got):\n%s", parsed.problems, diff)
			}
			if line := parsed.objects[1].Origin.FieldLine("spec.ports[0].port"); line != test.portLine {
				t.Errorf("the port is at line %d, want %d", line, test.portLine)
			}
		})
	}
}

func TestABadDocumentLosesOnlyItself(t *testing.T) {
	const service = "apiVersion: v1\nkind: Service\n"
	tests := []struct{ name, text, want string }{
		{"no object", "replicas: 2", "1: not a Kubernetes object: it has no apiVersion and kind"},
		{"plain text", "hello", "1: not a Kubernetes object"},
		{"no kind", "apiVersion: v2\nname: chart", "1: not a Kubernetes object: it has no kind"},
		{"no apiVersion", "kind: Service", "1: not a Kubernetes object: it has no apiVersion ("},
		{"no version", "kind: Gateway\napiVersion: gateway.networking.k8s.io", "2: apiVersion: must be GROUP/VERSION"},
		{"kind in the wrong case", "apiVersion: gateway.networking.k8s.io/v1\nkind: HttpRoute", "2: kind: is in the wrong case; write HTTPRoute"},
		{"kind with a stray character", "apiVersion: v1\nkind: Service.", "2: kind: must be ASCII letters"},
		{"no name", service + "metadata: {}", "3: metadata.name: is missing"},
		{"no name on a foreign kind", "apiVersion: apps/v1\nkind: Deployment", "1: metadata.name: is missing"},
		{"number for a name", service + "metadata:\n  name: 404", "4: metadata.name: must be a string, not a number; quote it"},
		{"number for a namespace", service + "metadata:\n  name: a\n  namespace: 7", "5: metadata.namespace: must be a string"},
		{"unusable namespace", service + "metadata: {name: a, namespace: a/b}", "3: metadata: the namespace of Service"},
		{"missing separator", webYAML + shopYAML, "11: kind: is written more than once; put a line with ---"},
		{"neutral group", "apiVersion: xdskit.dev/v1\nkind: Route\nmetadata: {name: a}", "1: apiVersion: the group xdskit.dev has no YAML form"},
		{"Kustomization", "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization", "2: kind: a Kustomization is not carried out"},
		{"items that are no list", "apiVersion: v1\nkind: List\nitems: 3", "3: items: must be a list"},
		{"item that is no object", "apiVersion: v1\nkind: List\nitems:\n- a: b", "4: not a Kubernetes object"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			parsed := mustParse(t, test.text+"\n---\n"+shopYAML)
			if len(parsed.problems) != 1 || !strings.HasPrefix(parsed.problems[0].String(), "in.yaml:"+test.want) {
				t.Errorf("problems = %v, want one like %q", parsed.problems, test.want)
			}
			if len(parsed.objects) != 1 || parsed.objects[0].key.Name != "shop" {
				t.Errorf("objects = %v, want only the Namespace", parsed.objects)
			}
		})
	}
}

func TestUnreadableText(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 9; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
	}
	tests := []struct {
		name, text string
		line       int
		message    string
	}{
		{"first line", "a: b: c\nd: e\n", 1, "mapping values"},
		{"indentation", "a:\n  b:\n    c: 1\n    d: 2\n   e: 3\n\n# f\ng: 4\n", 5, "expected key"},
		{"item among fields", "a: 1\nb: 2\n- c\n", 3, "expected key"},
		{"tab", "a:\n  b: 1\n\tc: 2\n", 3, "indent with spaces"},
		{"no colon", "a: 1\nb\nc: 2\n", 2, "expected ':'"},
		{"open quote", "a: 1\nb: \"x\nc: 2\nd: 3\ne: 4\n", 2, "end of stream"},
		{"open bracket", "a: 1\nb: [x, y\nc: 2\n", 2, "expected ','"},
		{"unknown anchor", "a: 1\npassword: *hunter2\nb: 2\n", 2, "quote a value that starts with *"},
		{"wildcard host", "hostnames:\n- *.example.com\n", 2, "quote a value that starts with *"},
		{"template", "a: 1\n{{- if .Values.b }}\nb: 2\n", 2, "render it first"},
		{"Latin-1", "a: 1\nb: caf\xe9 noir\nc: 2\n", 2, "save the file as UTF-8"},
		{"Latin-1 in JSON", "{\"a\": 1,\n\"b\": \"caf\xe9 noir\"}\n", 2, "save the file as UTF-8"},
		{"Markdown fence", "```yaml\na: 1\n```\n", 1, "remove the Markdown fence"},
		{"no-break space", "a:\u00a01\nb: 2\n", 2, "no-break space"},
		{"bad merge", "a: 1\n<<: 2\n", 2, "<< must be followed"},
		{"JSON without a comma", "{\n\"a\": \"x\",\n\"b\": \"y\"\n\"c\": 3\n}\n", 4, "invalid JSON"},
		{"JSON after a comment", "// a\n{\n\"a\": 1}\n", 3, "remove the // comments"},
		{"JSON cut short", shopJSON + "\n{\"a\":\n[1,\n", 3, "unexpected end"},
		{"alias bomb", bomb, 6, "aliases stand for more than"},
		{"alias to a long text", "a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a,", 100) + "]", 2, "aliases stand for more than"},
		{"alias in its own anchor", "a: &a\n  b: *a\n", 2, "inside its own anchor"},
		{"deep YAML", "a: " + strings.Repeat("[", 300) + strings.Repeat("]", 300), 1, "more than 200 deep"},
		{"deep JSON", `{"a":` + strings.Repeat("[", 300) + strings.Repeat("]", 300) + "}", 1, "more than 200 deep"},
		{"endless JSON", `{"a":` + strings.Repeat("[", 1<<20), 1, "exceeded max depth"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			for before, linesBefore := range map[string]int{"": 0, shopYAML + "---\n": 4} {
				_, err := parseFile("in.yaml", []byte(before+test.text), "default")
				got, ok := errors.AsType[*Error](err)
				if !ok || got.File != "in.yaml" || got.Line != linesBefore+test.line || !strings.Contains(got.Error(), test.message) {
					t.Fatalf("error = %v, want %q at line %d", err, test.message, linesBefore+test.line)
				}
				if strings.Contains(got.Error(), "hunter2") {
					t.Errorf("the error quotes a value: %v", got)
				}
			}
		})
	}
}

func TestFieldLine(t *testing.T) {
	origin := mustParse(t, shopYAML+`---
# The certificate.
apiVersion: v1
kind: Secret
metadata:
  name: cert
  finalizers:
  - a
  - b
data:
  tls: ""
  tls.crt: ""
`).objects[1].Origin
	if origin.Line != 6 {
		t.Errorf("Line = %d, want 6", origin.Line)
	}
	for field, want := range map[string]int{
		"": 6, "spec.rules[0]": 6, "metadata.name": 9, "metadata.namespace": 8, "metadata.finalizers[1]": 12,
		"metadata.finalizers[2]": 10, "metadata[0]": 8, "data.tls": 14, "data.tls.crt": 15, "data[tls.crt]": 15,
	} {
		if got := origin.FieldLine(field); got != want {
			t.Errorf("FieldLine(%q) = %d, want %d", field, got, want)
		}
	}
}

func TestAListIsParsedAgainOnlyOnce(t *testing.T) {
	objects := mustParse(t, "apiVersion: v1\nkind: List\nitems:\n"+strings.Repeat(asItem(shopYAML), 100)).objects
	next := 0
	allocations := testing.AllocsPerRun(len(objects)-1, func() {
		if got, want := objects[next].Origin.FieldLine("metadata.name"), 6+3*next; got != want {
			t.Errorf("item %d has its name at line %d, want %d", next, got, want)
		}
		next++
	})
	if allocations > 10 {
		t.Errorf("FieldLine allocates %v times for each item", allocations)
	}
}
