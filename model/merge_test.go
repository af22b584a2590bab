package model_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/xdskit/xdskit/model"
)

// In the cases, OLD and NOW stand for transition times, and US for our controller.
var placeholders = strings.NewReplacer(
	"OLD", `lastTransitionTime: "2020-01-01T00:00:00Z"`,
	"NOW", `lastTransitionTime: "2030-01-01T00:00:00Z"`,
	"US", "controllerName: "+model.DefaultControllerName,
	"THEM", "controllerName: example.com/other",
	"GATEWAY", "group: gateway.networking.k8s.io, kind: Gateway",
)

func parseStatus(t *testing.T, text string) (status model.Status) {
	t.Helper()
	if err := yaml.UnmarshalStrict([]byte(placeholders.Replace(text)), &status); err != nil {
		t.Fatal(err)
	}
	return status
}

func TestMergeInto(t *testing.T) {
	fullOfAncestors := "policy: {ancestors: [" + strings.Repeat("{ancestorRef: {name: x}, THEM},", 16) + "]}"
	now := time.Date(2030, 1, 1, 0, 0, 0, 500, time.UTC)
	for name, c := range map[string]struct{ written, ours, want string }{
		"only a condition whose status changes gets a new time": {
			written: `gatewayClass: {conditions: [{type: Accepted, status: "True", reason: A, OLD}, {type: SupportedVersion, status: "False", OLD}]}`,
			ours:    `gatewayClass: {conditions: [{type: Accepted, status: "True", reason: B}, {type: SupportedVersion, status: "True"}]}`,
			want:    `gatewayClass: {conditions: [{type: Accepted, status: "True", reason: B, OLD}, {type: SupportedVersion, status: "True", NOW}]}`,
		},
		"foreign conditions keep their place, and our stale ones go": {
			written: `gateway: {conditions: [{type: example.com/DNS, status: "True", OLD}, {type: ResolvedRefs, status: "False", OLD}],
				listeners: [{name: gone}, {name: web, conditions: [{type: Programmed, status: "True", OLD}, {type: Billed, status: "True", OLD}]}]}`,
			ours: `gateway: {conditions: [{type: Accepted, status: "True"}], listeners: [{name: web, attachedRoutes: 1, conditions: [{type: Programmed, status: "True"}]}]}`,
			want: `gateway: {conditions: [{type: example.com/DNS, status: "True", OLD}, {type: Accepted, status: "True", NOW}],
				listeners: [{name: web, attachedRoutes: 1, conditions: [{type: Programmed, status: "True", OLD}, {type: Billed, status: "True", OLD}]}]}`,
		},
		"a ListenerSet's listeners are matched by name": {
			written: `listenerSet: {listeners: [{name: b, conditions: [{type: Accepted, status: "True", OLD}]}]}`,
			ours:    `listenerSet: {listeners: [{name: a, conditions: [{type: Accepted, status: "True"}]}, {name: b, conditions: [{type: Accepted, status: "True"}]}]}`,
			want:    `listenerSet: {listeners: [{name: a, conditions: [{type: Accepted, status: "True", NOW}]}, {name: b, conditions: [{type: Accepted, status: "True", OLD}]}]}`,
		},
		"foreign parents stay, even for a Gateway that is ours": {
			written: `route: {parents: [{parentRef: {GATEWAY, name: gone}, US}, {parentRef: {GATEWAY, name: edge}, THEM}]}`,
			ours:    `route: {parents: [{parentRef: {name: edge}, US, conditions: [{type: Accepted, status: "True"}]}]}`,
			want:    `route: {parents: [{parentRef: {GATEWAY, name: edge}, THEM}, {parentRef: {GATEWAY, name: edge}, US, conditions: [{type: Accepted, status: "True", NOW}]}]}`,
		},
		"neither order nor the server's defaults are a change": {
			written: `policy: {ancestors: [{ancestorRef: {GATEWAY, name: b}, US}, {ancestorRef: {name: x}, THEM}, {ancestorRef: {GATEWAY, name: a}, US}]}`,
			ours:    `policy: {ancestors: [{ancestorRef: {name: a}, US}, {ancestorRef: {name: b}, US}]}`,
		},
		"a full list gets no more": {written: fullOfAncestors, ours: `policy: {ancestors: [{ancestorRef: {name: a}, US}]}`},
		"no status removes our parents": {
			written: `route: {parents: [{parentRef: {name: edge}, US}]}`,
			want:    `route: {parents: []}`,
		},
		"no status removes our ancestors": {
			written: `policy: {ancestors: [{ancestorRef: {name: a}, US}, {ancestorRef: {name: b}, THEM}]}`,
			want:    `policy: {ancestors: [{ancestorRef: {name: b}, THEM}]}`,
		},
		"no status leaves a foreign route":   {written: `route: {}`},
		"no status leaves a foreign Gateway": {written: `gateway: {conditions: [{type: Accepted, status: "True", OLD}]}`},
		"an Ingress loses an address": {
			written: `ingress: {loadBalancer: {ingress: [{ip: 192.0.2.1}]}}`, ours: `ingress: {}`, want: `ingress: {}`,
		},
		"Knative's conditions are merged too": {
			written: `knative: {conditions: [{type: Extra, status: "False", severity: Info, OLD}, {type: NetworkConfigured, status: "True", OLD}, {type: Ready, status: Unknown, OLD}]}`,
			ours:    `knative: {observedGeneration: 2, conditions: [{type: NetworkConfigured, status: "True"}, {type: Ready, status: "True"}]}`,
			want: `knative: {observedGeneration: 2,
				conditions: [{type: Extra, status: "False", severity: Info, OLD}, {type: NetworkConfigured, status: "True", OLD}, {type: Ready, status: "True", NOW}]}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			written, ours := parseStatus(t, c.written), parseStatus(t, c.ours)
			merged, changed := ours.MergeInto(written, "", now)
			if changed != (c.want != "") {
				t.Errorf("changed is %t", changed)
			}
			if diff := cmp.Diff(parseStatus(t, c.want), merged, cmpopts.EquateEmpty()); c.want != "" && diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
			if merged.Route != nil && merged.Route.Parents == nil {
				t.Error("the parents are null, which a server refuses")
			}
			if _, changed := ours.MergeInto(merged, "", now.Add(time.Hour)); changed {
				t.Error("merging again is a change")
			}
			if !cmp.Equal(written, parseStatus(t, c.written)) || !cmp.Equal(ours, parseStatus(t, c.ours)) {
				t.Error("an argument was modified")
			}
		})
	}
}

func objectWithStatus(t *testing.T, apiVersion, kind, status string) *unstructured.Unstructured {
	t.Helper()
	object := &unstructured.Unstructured{}
	text := fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: a}, status: %s}", apiVersion, kind, placeholders.Replace(status))
	if err := yaml.Unmarshal([]byte(text), object); err != nil {
		t.Fatal(err)
	}
	return object
}

func TestWrittenStatus(t *testing.T) {
	for _, c := range []struct{ apiVersion, kind, field, status string }{
		{"gateway.networking.k8s.io/v1", "GatewayClass", "gatewayClass", `{conditions: [{type: Accepted, OLD}]}`},
		{"gateway.networking.k8s.io/v1", "Gateway", "gateway", `{addresses: [{value: 192.0.2.1}]}`},
		{"gateway.networking.k8s.io/v1beta1", "HTTPRoute", "route", `{parents: [{US}]}`},
		{"networking.k8s.io/v1", "Ingress", "ingress", `{loadBalancer: {ingress: [{ip: 192.0.2.1}]}}`},
		{"networking.internal.knative.dev/v1alpha1", "Ingress", "knative", `{observedGeneration: 3, conditions: [{type: Ready, OLD}]}`},
	} {
		got, err := model.WrittenStatus(objectWithStatus(t, c.apiVersion, c.kind, c.status))
		want := parseStatus(t, c.field+": "+c.status)
		want.Object = got.Object
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v, -want +got:\n%s", c.field, err, diff)
		}
	}
}

func TestANewStatusIsARewriteAndNoChange(t *testing.T) {
	const knative = "networking.internal.knative.dev/v1alpha1"
	before, err := model.NewSet(objectWithStatus(t, knative, "Ingress", "{}"))
	if err != nil {
		t.Fatal(err)
	}
	after, err := before.With(objectWithStatus(t, knative, "Ingress", "{observedGeneration: 1}"))
	if err != nil {
		t.Fatal(err)
	}
	for key := range after.Changes(before) {
		t.Errorf("%s has changed", key)
	}
	if keys := slices.Collect(after.Rewritten(before)); len(keys) != 1 {
		t.Errorf("the rewritten keys are %v", keys)
	}
}
