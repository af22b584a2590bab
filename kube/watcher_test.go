package kube_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/xdskit/xdskit/kube"
	"github.com/xdskit/xdskit/model"
)

func TestAddClusterRefusesBadArguments(t *testing.T) {
	const host = "https://127.0.0.1:1"
	for name, c := range map[string]struct {
		id     string
		config *rest.Config
	}{
		"no configuration":    {"east", nil},
		"an unprintable id":   {"ea\nst", &rest.Config{Host: host}},
		"a missing authority": {"east", &rest.Config{Host: host, TLSClientConfig: rest.TLSClientConfig{CAFile: t.TempDir() + "/ca.crt"}}},
	} {
		if err := kube.NewWatcher(kube.Config{}).AddCluster(c.id, c.config); err == nil {
			t.Errorf("%s is accepted", name)
		}
	}
}

func TestWatcherRunsOnce(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	w := kube.NewWatcher(kube.Config{})
	publish := func(model.Set) { t.Error("a set of no cluster is published") }
	if err := w.Run(ctx, publish); err != nil {
		t.Errorf("the first run: %v", err)
	}
	if err := w.Run(ctx, publish); err == nil {
		t.Error("the second run is accepted")
	}
}

// An empty set would take every route from the proxies of a controller that restarts.
func TestWatcherPublishesNothingWithoutAReadyCluster(t *testing.T) {
	starting := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/readyz" {
			w.WriteHeader(http.StatusInternalServerError)
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(starting.Close)
	w := startWatching(t, kube.Config{}, clusterConfigs{"east": {Host: starting.URL}})
	w.awaitLog(t, "cluster=east", "not ready")
	w.wantNothingPublished(t)
}
