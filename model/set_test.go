package model_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
	gatewayv1beta1 "sigs.k8s.io/gateway-api/apis/v1beta1"

	"github.com/xdskit/xdskit/model"
)

var webMeta = metav1.ObjectMeta{Namespace: "shop", Name: "web"}

func newSet(t *testing.T, objects ...model.Object) model.Set {
	t.Helper()
	set, err := model.NewSet(objects...)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func fromJSON(t *testing.T, text string) *unstructured.Unstructured {
	t.Helper()
	object := &unstructured.Unstructured{}
	if err := object.UnmarshalJSON([]byte(text)); err != nil {
		t.Fatal(err)
	}
	return object
}

func TestSetHoldsEachKindAsOneGoType(t *testing.T) {
	service := &corev1.Service{ObjectMeta: webMeta}
	class := &gatewayv1.GatewayClass{ObjectMeta: webMeta}
	gateway := &gatewayv1.Gateway{ObjectMeta: webMeta, Spec: gatewayv1.GatewaySpec{GatewayClassName: "xdskit"}}
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "cert"}}
	foreign := fromJSON(t, `{"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "w"}}`)
	tests := []struct {
		name        string
		added, want model.Object
		key         model.Key
	}{
		{"typed", service, service, model.Key{Kind: "Service", Namespace: "shop", Name: "web"}},
		{"located", model.Located{Object: service}, service, model.Key{Kind: "Service", Namespace: "shop", Name: "web"}},
		{"no namespace", secret, secret, model.Key{Kind: "Secret", Namespace: "default", Name: "cert"}},
		{"cluster-scoped", class, class, model.Key{Group: gatewayv1.GroupName, Kind: "GatewayClass", Name: "web"}},
		{"v1beta1", (*gatewayv1beta1.Gateway)(gateway), gateway, model.Key{Group: gatewayv1.GroupName, Kind: "Gateway", Namespace: "shop", Name: "web"}},
		{
			"unstructured",
			fromJSON(t, `{"apiVersion": "v1", "kind": "Service", "metadata": {"namespace": "shop", "name": "web"}}`),
			&corev1.Service{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Service"}, ObjectMeta: webMeta},
			model.Key{Kind: "Service", Namespace: "shop", Name: "web"},
		},
		{"foreign", foreign, foreign, model.Key{Group: "example.com", Kind: "Widget", Namespace: "default", Name: "w"}},
		{"neutral", model.Service{Host: "web"}, &model.Service{Host: "web"}, model.Key{Group: "xdskit.dev", Kind: "Service", Name: "web"}},
	}
	for _, test := range tests {
		got, _ := newSet(t, test.added).Get(test.key)
		if diff := cmp.Diff(test.want, got.Object); diff != "" {
			t.Errorf("%s (-want +got):\n%s", test.name, diff)
		}
	}
}

func TestBadObjectCostsOnlyItself(t *testing.T) {
	for name, bad := range map[string]model.Object{
		"nil":                nil,
		"nil pointer":        (*corev1.Service)(nil),
		"nil neutral":        (*model.Route)(nil),
		"empty Located":      model.Located{},
		"nameless":           &corev1.Service{},
		"kindless":           &metav1.PartialObjectMetadata{ObjectMeta: webMeta},
		"slash in namespace": model.Route{Gateway: "a/b", Name: "r"},
		"empty *Located":     &model.Located{},
		"neutral group":      fromJSON(t, `{"apiVersion": "xdskit.dev/v1", "kind": "Route", "metadata": {"name": "a"}}`),
	} {
		if set, err := model.NewSet(bad, model.Service{Host: "web"}); err == nil || set.Len() != 1 {
			t.Errorf("%s: got %d objects and the error %v, want one and an error", name, set.Len(), err)
		}
	}
}

func changes(now, since model.Set) []string {
	var names []string
	for key := range now.Changes(since) {
		names = append(names, key.Name)
	}
	slices.Sort(names)
	return names
}

func TestEditsLeaveTheOldSetAlone(t *testing.T) {
	old := newSet(t, model.Service{Host: "kept"}, model.Service{Host: "edited"}, model.Service{Host: "removed"})
	edited, err := old.With(model.Service{Host: "edited", DNS: true}, model.Service{Host: "added"})
	if err != nil {
		t.Fatal(err)
	}
	edited = edited.Without(model.Key{Group: "xdskit.dev", Kind: "Service", Name: "removed"})
	if diff := cmp.Diff([]string{"added", "edited", "removed"}, changes(edited, old)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestChangesIgnoreBookkeeping(t *testing.T) {
	stored := metav1.ObjectMeta{Namespace: "shop", Name: "web", ResourceVersion: "2", ManagedFields: []metav1.ManagedFieldsEntry{{Manager: "kubectl"}}}
	route := &gatewayv1.HTTPRoute{ObjectMeta: webMeta}
	withStatus := route.DeepCopy()
	withStatus.Status.Parents = []gatewayv1.RouteParentStatus{{ControllerName: model.DefaultControllerName}}
	widget := func(version string) model.Object {
		return fromJSON(t, `{"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "w", "resourceVersion": "`+version+`"}}`)
	}
	tests := []struct {
		name     string
		from, to model.Object
		changed  bool
	}{
		{"resourceVersion and managedFields", route, &gatewayv1.HTTPRoute{ObjectMeta: stored}, false},
		{"unstructured resourceVersion", widget("1"), widget("2"), false},
		{"own status", route, withStatus, false},
		{"moved lines", route, model.Located{Object: route, Origin: &model.Origin{File: "a.yaml", Line: 9}}, false},
		{"a new unread field", route, model.Located{Object: route, Origin: &model.Origin{Unread: []model.UnreadField{{Field: "spec.x"}}}}, true},
		{"generation", route, &gatewayv1.HTTPRoute{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "web", Generation: 2}}, true},
	}
	for _, test := range tests {
		if got := changes(newSet(t, test.to), newSet(t, test.from)); (len(got) > 0) != test.changed {
			t.Errorf("%s: got the changes %q, want any: %t", test.name, got, test.changed)
		}
	}
}

func TestSetNeverModifiesItsObjects(t *testing.T) {
	route := &gatewayv1.HTTPRoute{ObjectMeta: metav1.ObjectMeta{Name: "web", ResourceVersion: "1"}}
	route.Status.Parents = []gatewayv1.RouteParentStatus{{ControllerName: model.DefaultControllerName}}
	widget := fromJSON(t, `{"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "w", "resourceVersion": "1"}}`)
	added, pristine := []model.Object{route, widget}, []model.Object{route.DeepCopy(), widget.DeepCopy()}
	changes(newSet(t, added...), newSet(t, route.DeepCopy(), widget.DeepCopy()))
	if diff := cmp.Diff(pristine, added); diff != "" {
		t.Errorf("(-before +after):\n%s", diff)
	}
}

func TestUnstructuredFieldsThatDoNotFitAreUnread(t *testing.T) {
	route := fromJSON(t, `{"apiVersion": "gateway.networking.k8s.io/v1", "kind": "HTTPRoute", "metadata": {"name": "a"}, "status": {"new": 1},
		"spec": {"rules": [{"filter": []}, {"backendRefs": [{"name": "a", "port": "80"}, 7, {"name": "c", "port": 4294967376}]}]}}`)
	key, _ := model.KeyOf(route)
	got, _ := newSet(t, route).Get(key)
	var fields []string
	for _, unread := range got.Origin.Unread {
		fields = append(fields, unread.Field)
	}
	want := []string{"spec.rules[0].filter", "spec.rules[1].backendRefs[0].port", "spec.rules[1].backendRefs[1]", "spec.rules[1].backendRefs[2].port"}
	if diff := cmp.Diff(want, fields); diff != "" {
		t.Error(diff)
	}
	if last := got.Object.(*gatewayv1.HTTPRoute).Spec.Rules[1].BackendRefs[2]; last.Name != "c" || last.Port != nil {
		t.Errorf("the last backend is %+v", last)
	}
}

func TestChangesTakeHandBuiltUnstructuredObjects(t *testing.T) {
	deployment := func(replicas int) model.Set {
		object := fromJSON(t, `{"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "a"}}`)
		object.Object["spec"] = map[string]int{"replicas": replicas}
		return newSet(t, object)
	}
	if got := changes(deployment(2), deployment(1)); len(got) != 1 {
		t.Errorf("the changes are %v", got)
	}
}
