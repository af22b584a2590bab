//go:build e2e

package kube_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/xdskit/xdskit/internal/envoytest"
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

// grantYAML lets the account "reader" of one namespace list and watch resources in another.
func grantYAML(home, namespace, resources string) string {
	return fmt.Sprintf(`---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {namespace: %[2]s, name: reader}
rules: [{apiGroups: ["*"], resources: [%[3]s], verbs: [list, watch]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {namespace: %[2]s, name: reader}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
subjects: [{kind: ServiceAccount, namespace: %[1]s, name: reader}]
`, home, namespace, resources)
}

// readerAccount returns an account once it may list ConfigMaps in some namespaces, since a
// grant takes a moment to count. It has no right outside them.
func readerAccount(t *testing.T, server *kubetest.Server, resources string, namespaces ...string) *rest.Config {
	t.Helper()
	home := namespaces[0]
	server.Apply(t, fmt.Sprintf("{apiVersion: v1, kind: ServiceAccount, metadata: {namespace: %s, name: reader}}", home))
	account := server.ServiceAccount(t, home, "reader")
	for _, namespace := range namespaces {
		server.Apply(t, grantYAML(home, namespace, resources))
		awaitListable(t, account, namespace)
	}
	return account
}

func awaitListable(t *testing.T, account *rest.Config, namespace string) {
	t.Helper()
	client, err := dynamic.NewForConfig(account)
	if err != nil {
		t.Fatal(err)
	}
	envoytest.Eventually(t, "a grant counts", func() bool {
		_, err := client.Resource(corev1.SchemeGroupVersion.WithResource("configmaps")).Namespace(namespace).List(t.Context(), metav1.ListOptions{})
		return err == nil
	})
}

func published[T any](t *testing.T, set model.Set, key model.Key) *T {
	t.Helper()
	located, _ := set.Get(key)
	object, ok := any(located.Object).(*T)
	if !ok {
		t.Fatalf("%s is a %T", key, located.Object)
	}
	if located.Origin != nil {
		t.Errorf("%s has the unread fields %v", key, located.Origin.Unread)
	}
	return object
}

func TestWatcherFollowsAnObject(t *testing.T) {
	t.Parallel()
	server := shared.Get(t)
	server.Apply(t, namespaceYAML("follow", "")+configMapYAML("follow", "early"))
	config, err := clientcmd.BuildConfigFromFlags("", kubetest.Kubeconfig(t, server.Config))
	if err != nil {
		t.Fatal(err)
	}
	w := startWatching(t, kube.Config{ControllerNamespace: "elsewhere"}, clusterConfigs{"": config})
	wantKeys(t, w.first(t), map[model.Key]bool{configMapKey("follow", "early"): true, model.NewKey(kind.Namespace, "", "follow"): true})

	late := configMapKey("follow", "late")
	server.Apply(t, configMapYAML("follow", "late"))
	w.awaitPresent(t, late)
	server.Apply(t, "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: follow, name: late}, data: {edited: 'yes'}}")
	w.await(t, "the edit is published", func(set model.Set) bool { return published[corev1.ConfigMap](t, set, late).Data["edited"] == "yes" })
	server.Delete(t, configMapYAML("follow", "late"))
	w.awaitAbsent(t, late)
	w.wantAlways(t, configMapKey("follow", "early"))
}

func TestWatcherCoalescesABurst(t *testing.T) {
	t.Parallel()
	server := shared.Get(t)
	server.Apply(t, namespaceYAML("burst", ""))
	w := startWatching(t, kube.Config{Namespaces: []string{"burst"}}, clusterConfigs{"": server.Config})
	w.first(t)

	const size = 100
	var burst strings.Builder
	for i := range size {
		burst.WriteString(configMapYAML("burst", fmt.Sprint("c", i)))
	}
	start, before := time.Now(), len(w.published())
	server.Apply(t, burst.String())
	w.awaitPresent(t, configMapKey("burst", fmt.Sprint("c", size-1)))
	sets := len(w.published()) - before
	if took := time.Since(start); sets > 1+int(took/(50*time.Millisecond)) {
		t.Errorf("%d sets in %s", sets, took)
	}
}

func TestWatcherNeedsRightsOnlyInListedNamespaces(t *testing.T) {
	t.Parallel()
	server := shared.Get(t)
	for _, namespace := range []string{"list-own", "list-in", "list-out"} {
		server.Apply(t, namespaceYAML(namespace, "")+configMapYAML(namespace, "c"))
	}
	clusters := clusterConfigs{"": readerAccount(t, server, `"*"`, "list-own", "list-in"), "admin": server.Config}
	w := startWatching(t, kube.Config{Namespaces: []string{"list-in"}, ControllerNamespace: "list-own"}, clusters)
	for id := range clusters {
		wantKeys(t, w.first(t), map[model.Key]bool{
			inCluster(id, configMapKey("list-own", "c")):                true,
			inCluster(id, configMapKey("list-in", "c")):                 true,
			inCluster(id, configMapKey("list-out", "c")):                false,
			inCluster(id, model.NewKey(kind.Namespace, "", "list-in")):  id == "admin",
			inCluster(id, model.NewKey(kind.Namespace, "", "list-out")): false,
		})
	}
}

func TestWatcherFollowsANamespaceSelector(t *testing.T) {
	t.Parallel()
	server := shared.Get(t)
	for namespace, labels := range map[string]string{"select-own": "", "select-in": "select: me", "select-later": ""} {
		server.Apply(t, namespaceYAML(namespace, labels)+configMapYAML(namespace, "c"))
	}
	config := kube.Config{NamespaceSelector: labels.Set{"select": "me"}.AsSelector(), ControllerNamespace: "select-own"}
	w := startWatching(t, config, clusterConfigs{"": server.Config})
	later, laterNamespace := configMapKey("select-later", "c"), model.NewKey(kind.Namespace, "", "select-later")
	wantKeys(t, w.first(t), map[model.Key]bool{configMapKey("select-own", "c"): true, configMapKey("select-in", "c"): true, later: false})

	// One watch delivers both, in order.
	server.Apply(t, configMapYAML("select-later", "hidden")+configMapYAML("select-in", "marker"))
	wantKeys(t, w.awaitPresent(t, configMapKey("select-in", "marker")), map[model.Key]bool{configMapKey("select-later", "hidden"): false})

	server.Apply(t, namespaceYAML("select-later", "select: me"))
	wantKeys(t, w.awaitPresent(t, later), map[model.Key]bool{configMapKey("select-later", "hidden"): true})
	server.Apply(t, namespaceYAML("select-later", "select: other"))
	wantKeys(t, w.awaitAbsent(t, later), map[model.Key]bool{configMapKey("select-later", "hidden"): false})
	for i, set := range w.published() {
		if holdsKey(set, later) != holdsKey(set, laterNamespace) {
			t.Errorf("set %d has part of a namespace", i)
		}
	}
	w.wantAlways(t, configMapKey("select-own", "c"))
}

func TestWatcherNamesAForbiddenKindAndReadsItOnceAllowed(t *testing.T) {
	t.Parallel()
	server := shared.Get(t)
	server.Apply(t, namespaceYAML("forbidden", "")+configMapYAML("forbidden", "c")+"---\n{apiVersion: v1, kind: Secret, metadata: {namespace: forbidden, name: s}}")
	w := startWatching(t, kube.Config{Namespaces: []string{"forbidden"}}, clusterConfigs{"": readerAccount(t, server, "configmaps", "forbidden")})
	secret := model.NewKey(kind.Secret, "forbidden", "s")
	wantKeys(t, w.first(t), map[model.Key]bool{configMapKey("forbidden", "c"): true, secret: false})

	server.Apply(t, grantYAML("forbidden", "forbidden", "configmaps, secrets"))
	w.awaitPresent(t, secret)
	w.wantLoggedOnce(t, "may not be read", "kind=Secret", "namespace=forbidden")
	w.wantLoggedOnce(t, "may not be read", "kind=Node")
}

const trimmedObjects = `---
apiVersion: v1
kind: Pod
metadata: {namespace: trim, name: web, labels: {app: web}, annotations: {note: long}}
spec:
  nodeName: trim
  serviceAccountName: web
  containers:
  - {name: app, image: app, env: [{name: PASSWORD, value: hush}], ports: [{name: http, containerPort: 80}, {containerPort: 81}]}
  - {name: helper, image: helper}
  initContainers: [{name: proxy, image: proxy, restartPolicy: Always, ports: [{name: https, containerPort: 443}]}]
status:
  phase: Running
  podIP: 10.1.0.1
  conditions: [{type: Initialized, status: "True"}, {type: Ready, status: "True", message: long}]
---
apiVersion: v1
kind: Node
metadata: {name: trim, labels: {topology.kubernetes.io/zone: a}, annotations: {note: long}}
status: {images: [{names: [app]}]}
---
apiVersion: v1
kind: Service
metadata: {namespace: trim, name: web, labels: {app: web}}
spec: {type: LoadBalancer, externalIPs: [192.0.2.1], ports: [{port: 80}]}
status: {loadBalancer: {ingress: [{ip: 192.0.2.2}]}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  namespace: trim
  name: web
  annotations: {kubectl.kubernetes.io/last-applied-configuration: "{}", note: long}
spec: {ingressClassName: trim, defaultBackend: {service: {name: web, port: {number: 80}}}}
status: {loadBalancer: {ingress: [{ip: 192.0.2.2}]}}
---
{apiVersion: v1, kind: Secret, metadata: {namespace: trim, name: plain}, stringData: {auth: hush}}
---
{apiVersion: v1, kind: Secret, metadata: {namespace: trim, name: release}, type: helm.sh/release.v1}
---
apiVersion: v1
kind: Secret
metadata: {namespace: trim, name: token, annotations: {kubernetes.io/service-account.name: web}}
type: kubernetes.io/service-account-token
---
{apiVersion: v1, kind: Endpoints, metadata: {namespace: trim, name: manual}}
---
{apiVersion: v1, kind: Endpoints, metadata: {namespace: trim, name: web, labels: {endpoints.kubernetes.io/managed-by: endpoint-controller}}}
`

func TestWatcherKeepsOnlyWhatIsNeeded(t *testing.T) {
	t.Parallel()
	server := shared.Get(t)
	server.Apply(t, namespaceYAML("trim", "")+trimmedObjects)
	w := startWatching(t, kube.Config{Namespaces: []string{"trim"}}, clusterConfigs{"": server.Config})
	ingressKey, serviceKey := model.NewKey(kind.Ingress, "trim", "web"), model.NewKey(kind.Service, "trim", "web")
	podKey := model.NewKey(kind.Pod, "trim", "web")
	set := w.first(t)
	wantKeys(t, set, map[model.Key]bool{
		model.NewKey(kind.Secret, "trim", "plain"):     true,
		model.NewKey(kind.Secret, "trim", "release"):   false,
		model.NewKey(kind.Secret, "trim", "token"):     false,
		model.NewKey(kind.Endpoints, "trim", "manual"): true,
		model.NewKey(kind.Endpoints, "trim", "web"):    false,
	})

	assigned := cmpopts.IgnoreFields(metav1.ObjectMeta{}, "UID", "CreationTimestamp")
	pod := published[corev1.Pod](t, set, podKey)
	if diff := cmp.Diff(&corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: "trim", Name: "web", Labels: map[string]string{"app": "web"}},
		Spec: corev1.PodSpec{NodeName: "trim", ServiceAccountName: "web", Containers: []corev1.Container{
			{Name: "app", Ports: []corev1.ContainerPort{{Name: "http", ContainerPort: 80, Protocol: corev1.ProtocolTCP}}},
		}, InitContainers: []corev1.Container{{
			Name: "proxy", RestartPolicy: new(corev1.ContainerRestartPolicyAlways),
			Ports: []corev1.ContainerPort{{Name: "https", ContainerPort: 443, Protocol: corev1.ProtocolTCP}},
		}}},
		Status: corev1.PodStatus{
			Phase: corev1.PodRunning, PodIP: "10.1.0.1", PodIPs: []corev1.PodIP{{IP: "10.1.0.1"}},
			Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}},
		},
	}, pod, assigned); diff != "" {
		t.Errorf("the Pod (-want +got):\n%s", diff)
	}
	wantNode := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "trim", Labels: map[string]string{corev1.LabelTopologyZone: "a"}}}
	if diff := cmp.Diff(wantNode, published[corev1.Node](t, set, model.NewKey(kind.Node, "", "trim")), assigned); diff != "" {
		t.Errorf("the Node (-want +got):\n%s", diff)
	}

	ingress := published[networkingv1.Ingress](t, set, ingressKey)
	if ingress.ManagedFields != nil || !cmp.Equal(ingress.Annotations, map[string]string{"note": "long"}) {
		t.Errorf("the Ingress keeps its bookkeeping: %+v", ingress.ObjectMeta)
	}
	if ingress.UID == "" || ingress.ResourceVersion == "" || ingress.Generation == 0 || len(ingress.Status.LoadBalancer.Ingress) != 1 {
		t.Errorf("the Ingress lacks what a status writer needs: %+v", ingress)
	}
	if service := published[corev1.Service](t, set, serviceKey); len(service.Labels) != 1 || len(service.Spec.ExternalIPs) != 1 || len(service.Status.LoadBalancer.Ingress) != 1 {
		t.Errorf("the Service lacks what a Gateway's addresses come from: %+v", service)
	}

	// The second Pod comes after the edit, on the same watch.
	server.Apply(t, strings.ReplaceAll(trimmedObjects, "note: long", "note: longer")+
		"---\n{apiVersion: v1, kind: Pod, metadata: {namespace: trim, name: marker}, spec: {containers: [{name: app, image: app}]}}")
	if set = w.awaitPresent(t, model.NewKey(kind.Pod, "trim", "marker")); published[corev1.Pod](t, set, podKey) != pod {
		t.Error("an edit to a field that is not kept replaces the Pod")
	}
}
