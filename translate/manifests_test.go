package translate_test

import (
	"cmp"
	"fmt"
	"net"
	"regexp"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/manifest"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

// Documents in these tests are one line each: an API group's nickname, a kind, metadata and the rest.
var apiVersions = map[string]string{
	"core": "v1", "discovery": "discovery.k8s.io/v1", "istio": "networking.istio.io/v1", "security": "security.istio.io/v1",
	"gateway": "gateway.networking.k8s.io/v1", "networking": "networking.k8s.io/v1", "mcs": "multicluster.x-k8s.io/v1alpha1",
	"extensions": "extensions.istio.io/v1alpha1", "higress": "extensions.higress.io/v1alpha1", "bridge": "networking.higress.io/v1",
}

// parse reads lines such as "core Service east:shop/web spec: {...}". The cluster and namespace
// may be left out, and more metadata may follow the name in braces.
func parse(t *testing.T, lines ...string) model.Set {
	t.Helper()
	form := regexp.MustCompile(`(?s)^(\w+) (\w+) (?:(\w+):)?(?:([\w-]+)/)?([\w.-]+)(?: \((.*?)\))? ?(.*)$`)
	var text strings.Builder
	for _, line := range lines {
		parts := form.FindStringSubmatch(line)
		metadata := "name: " + parts[5] + ", namespace: " + cmp.Or(parts[4], "default")
		if parts[3] != "" {
			metadata += ", annotations: {xdskit.dev/cluster: " + parts[3] + "}"
		}
		fmt.Fprintf(&text, "---\n{apiVersion: %s, kind: %s, metadata: {%s, %s}, %s}\n", apiVersions[parts[1]], parts[2], metadata, parts[6], parts[7])
	}
	set, problems, err := (&manifest.Loader{Stdin: strings.NewReader(text.String())}).Load("-")
	if err != nil || len(problems) > 0 {
		t.Fatal(err, problems)
	}
	return set
}

func build(t *testing.T, set model.Set, proxy model.Proxy, options model.Options) *translate.Result {
	t.Helper()
	result, err := translate.Build(set, proxy, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func sidecar(namespace string) model.Proxy {
	return model.Proxy{Kind: model.Sidecar, Namespace: namespace}
}

func service(name string) string {
	return "core Service " + name + " spec: {ports: [{name: http, port: 80}]}"
}

// slice gives a Service some endpoints, each an address or a whole item.
func slice(name string, endpoints ...string) string {
	for i, e := range endpoints {
		if !strings.HasPrefix(e, "{") {
			endpoints[i] = `{addresses: ["` + e + `"]}`
		}
	}
	owner := name[strings.LastIndexAny(name, ":/")+1:]
	return fmt.Sprintf("discovery EndpointSlice %s (labels: {kubernetes.io/service-name: %s}) ports: [{name: http, port: 8080}], endpoints: [%s]",
		name, owner, strings.Join(endpoints, ", "))
}

// endpointsOf lists a cluster's as "ADDRESS:PORT", with any weight, locality and priority after it.
func endpointsOf(t *testing.T, result *translate.Result, name string) string {
	t.Helper()
	clusters := result.Clusters(name)
	if len(clusters) == 0 {
		return "no cluster"
	}
	assignment := clusters[0].LoadAssignment
	for _, assignment = range result.Endpoints(name) {
	}
	var all []string
	for _, group := range assignment.GetEndpoints() {
		for _, e := range group.LbEndpoints {
			socket := e.GetEndpoint().Address.GetSocketAddress()
			text := net.JoinHostPort(socket.Address, fmt.Sprint(socket.GetPortValue()))
			if e.LoadBalancingWeight != nil {
				text += fmt.Sprint("*", e.LoadBalancingWeight.Value)
			}
			if where := (endpoint.Locality{Region: group.Locality.Region, Zone: group.Locality.Zone, SubZone: group.Locality.SubZone}).String(); where != "" {
				text += "@" + where
			}
			all = append(all, text+strings.Repeat("!", int(group.Priority)))
		}
	}
	return strings.Join(all, " ")
}

// problemsOf lists a result's as "OBJECT FIELD REASON".
func problemsOf(result *translate.Result) []string {
	var all []string
	for _, p := range result.Problems() {
		all = append(all, strings.Join(strings.Fields(fmt.Sprint(p.Object, " ", p.Field, " ", p.Reason)), " "))
	}
	return all
}

func assertEqual[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := gocmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
