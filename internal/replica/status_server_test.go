//go:build e2e

package replica_test

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/internal/replica"
	"github.com/xdskit/xdskit/model"
)

// oneAddress gives every object the same status.
type oneAddress string

func (a oneAddress) Get(key model.Key) (model.Status, bool) {
	status := &networkingv1.IngressStatus{}
	status.LoadBalancer.Ingress = []networkingv1.IngressLoadBalancerIngress{{IP: string(a)}}
	return model.Status{Object: key, Ingress: status}, true
}

type statusReads struct {
	count *atomic.Int32
	next  http.RoundTripper
}

func (s statusReads) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method == http.MethodGet && strings.HasSuffix(request.URL.Path, "/status") {
		defer s.count.Add(1)
	}
	return s.next.RoundTrip(request)
}

func TestAStatusGoesOnlyToTheObjectThatItWasComputedFor(t *testing.T) {
	t.Parallel()
	const namespace = "stale-status"
	server := shared.Get(t)
	server.Apply(t, "{apiVersion: v1, kind: Namespace, metadata: {name: "+namespace+"}}")
	ingress := func(name, label string, port int) string {
		return fmt.Sprintf(`{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: %s, namespace: %s, labels: {l: %s}},
  spec: {defaultBackend: {service: {name: web, port: {number: %d}}}}}`, name, namespace, label, port)
	}
	get := func(name string) model.Object {
		object, err := server.Client.Resource(networkingv1.SchemeGroupVersion.WithResource("ingresses")).Namespace(namespace).Get(t.Context(), name, metav1.GetOptions{})
		if err != nil {
			t.Fatal(err)
		}
		return object
	}
	hasAddress := func(name string) bool {
		status, err := model.WrittenStatus(get(name))
		return err == nil && len(status.Ingress.LoadBalancer.Ingress) > 0
	}
	var objects []model.Object
	for _, name := range []string{"relabelled", "edited", "recreated"} {
		server.Apply(t, ingress(name, "a", 80))
		objects = append(objects, get(name))
	}
	stale, err := model.NewSet(objects...)
	if err != nil {
		t.Fatal(err)
	}
	server.Apply(t, ingress("relabelled", "b", 80))
	server.Apply(t, ingress("edited", "a", 81))
	server.Delete(t, ingress("recreated", "a", 80))
	server.Apply(t, ingress("recreated", "a", 80))

	var rereads atomic.Int32
	config := rest.CopyConfig(server.Config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return statusReads{&rereads, next} })
	writer, err := replica.NewStatusWriter(config, replica.Config{Namespace: namespace, LeaseDuration: time.Minute, Logger: slog.New(slog.NewTextHandler(t.Output(), nil))})
	if err != nil {
		t.Fatal(err)
	}
	writer.Update(stale, oneAddress("192.0.2.1"), nil)
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- writer.Run(ctx) }()
	t.Cleanup(func() {
		cancel()
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})

	envoytest.Eventually(t, "each conflict is followed up", func() bool { return rereads.Load() >= 3 && hasAddress("relabelled") })
	for _, name := range []string{"edited", "recreated"} {
		if hasAddress(name) {
			t.Errorf("the %s Ingress has a status that was not computed for it", name)
		}
	}
}
