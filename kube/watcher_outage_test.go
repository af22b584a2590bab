//go:build e2e

package kube_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"sync/atomic"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/internal/kubetest"
	"github.com/xdskit/xdskit/kube"
	"github.com/xdskit/xdskit/model"
)

func inCluster(id string, key model.Key) model.Key {
	key.ClusterID = id
	return key
}

// interceptor stands between a watcher and its server.
type interceptor struct {
	next      http.RoundTripper
	intercept interception
}

// An interception returns neither a response nor an error to let a request pass.
type interception func(*http.Request) (*http.Response, error)

func (i interceptor) RoundTrip(request *http.Request) (*http.Response, error) {
	if response, err := i.intercept(request); response != nil || err != nil {
		return response, err
	}
	return i.next.RoundTrip(request)
}

func intercepted(config *rest.Config, intercept interception) *rest.Config {
	config = rest.CopyConfig(config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return interceptor{next, intercept} })
	return config
}

func jsonResponse(status int, body string) *http.Response {
	recorder := httptest.NewRecorder()
	recorder.Header().Set("Content-Type", "application/json")
	recorder.WriteHeader(status)
	recorder.Body.WriteString(body)
	return recorder.Result()
}

// holding delays the requests for a resource until released is closed.
func holding(resource string, released <-chan struct{}) interception {
	return func(request *http.Request) (*http.Response, error) {
		if path.Base(request.URL.Path) == resource {
			select {
			case <-released:
			case <-request.Context().Done():
			}
		}
		return nil, request.Context().Err()
	}
}

func TestWatcherOutlivesARestartOfOneCluster(t *testing.T) {
	t.Parallel()
	steady, restarted := shared.Get(t), kubetest.Start(t)
	widget := schema.GroupVersionKind{Group: "restart.example.com", Version: "v1", Kind: "Widget"}
	restarted.InstallCRD(t, widget, "widgets")
	restarted.Apply(t, namespaceYAML("restart", "")+customYAML(widget, "restart", "")+configMapYAML("restart", "kept")+configMapYAML("restart", "doomed"))
	steady.Apply(t, namespaceYAML("restart", ""))

	var isCut atomic.Bool
	link := intercepted(readerAccount(t, restarted, `"*"`, "restart"), func(*http.Request) (*http.Response, error) {
		if isCut.Load() {
			return nil, errors.New("the link is cut")
		}
		return nil, nil
	})
	config := kube.Config{Namespaces: []string{"restart"}, Kinds: []schema.GroupKind{widget.GroupKind()}}
	w := startWatching(t, config, clusterConfigs{"steady": steady.Config, "restarted": link})
	doomed := inCluster("restarted", configMapKey("restart", "doomed"))
	w.first(t)

	restarted.Stop()
	w.awaitLog(t, "cluster=restarted", "keeping its last state")
	steady.Apply(t, configMapYAML("restart", "meanwhile"))
	wantKeys(t, w.awaitPresent(t, inCluster("steady", configMapKey("restart", "meanwhile"))), map[model.Key]bool{doomed: true})
	restarted.Resume(t)
	restarted.Apply(t, configMapYAML("restart", "after"))
	w.awaitPresent(t, inCluster("restarted", configMapKey("restart", "after")))
	w.awaitLog(t, "cluster=restarted", "answers again")

	// A deletion that happens out of sight.
	isCut.Store(true)
	restarted.Stop()
	restarted.Resume(t)
	restarted.Delete(t, configMapYAML("restart", "doomed"))
	isCut.Store(false)
	w.awaitAbsent(t, doomed)

	w.wantAlways(t, inCluster("restarted", configMapKey("restart", "kept")))
	w.wantAlways(t, inCluster("restarted", model.NewKey(widget.GroupKind(), "restart", "it")))
}

func TestWatcherStartsWithoutAnUnreachableCluster(t *testing.T) {
	t.Parallel()
	server := shared.Get(t)
	server.Apply(t, namespaceYAML("unreachable", "")+configMapYAML("unreachable", "c"))
	key := configMapKey("unreachable", "c")
	released := make(chan struct{})
	w := startWatching(t, kube.Config{Namespaces: []string{"unreachable"}}, clusterConfigs{
		"up":       server.Config,
		"refusing": {Host: fmt.Sprint("https://127.0.0.1:", envoytest.FreePort(t))},
		"silent":   intercepted(server.Config, holding("readyz", released)),
	})
	wantKeys(t, w.first(t), map[model.Key]bool{inCluster("up", key): true, inCluster("silent", key): false})
	w.wantLoggedOnce(t, "cluster=refusing")

	close(released)
	w.awaitPresent(t, inCluster("silent", key))
}

func TestWatcherWaitsForASlowClusterAtTheStart(t *testing.T) {
	t.Parallel()
	server := shared.Get(t)
	server.Apply(t, namespaceYAML("slow", "")+configMapYAML("slow", "c"))
	released := make(chan struct{})
	w := startWatching(t, kube.Config{Namespaces: []string{"slow"}}, clusterConfigs{
		"quick": server.Config,
		"slow":  intercepted(server.Config, holding("configmaps", released)),
	})
	w.awaitLog(t, "cluster=quick", "has synced")
	w.wantNothingPublished(t)
	close(released)
	key := configMapKey("slow", "c")
	wantKeys(t, w.first(t), map[model.Key]bool{inCluster("quick", key): true, inCluster("slow", key): true})
}

func TestWatcherAddsReplacesAndRemovesClusters(t *testing.T) {
	t.Parallel()
	server := shared.Get(t)
	server.Apply(t, namespaceYAML("roster", "")+configMapYAML("roster", "c")+configMapYAML("roster", "old"))
	key := configMapKey("roster", "c")
	w := startWatching(t, kube.Config{Namespaces: []string{"roster"}}, nil)
	w.add(t, "east", server.Config)
	w.first(t)
	w.add(t, "west", server.Config)
	w.awaitPresent(t, inCluster("west", key))

	released := make(chan struct{})
	w.add(t, "east", intercepted(server.Config, holding("configmaps", released)))
	server.Delete(t, configMapYAML("roster", "old"))
	w.awaitAbsent(t, inCluster("west", configMapKey("roster", "old")))
	close(released)
	w.awaitAbsent(t, inCluster("east", configMapKey("roster", "old")))

	w.RemoveCluster("west")
	w.awaitAbsent(t, inCluster("west", key))
	w.wantAlways(t, inCluster("east", key))
	w.RemoveCluster("east")
	w.await(t, "the set is empty", func(set model.Set) bool { return set.Len() == 0 })
}

func TestWatcherWaitsForAKindThatFailsAndLogsNoSecret(t *testing.T) {
	t.Parallel()
	server := shared.Get(t)
	var isMended atomic.Bool
	link := intercepted(server.Config, func(request *http.Request) (*http.Response, error) {
		if path.Base(request.URL.Path) == "secrets" && !isMended.Load() {
			return jsonResponse(http.StatusOK, `{"items": [{"data": {"tls.key": "hush"}}]}`), nil // its decoder quotes what has no kind
		}
		return nil, nil
	})
	w := startWatching(t, kube.Config{Namespaces: []string{"failing"}}, clusterConfigs{"": link})
	w.awaitLog(t, "kind=Secret", "cannot be read")
	w.wantNothingPublished(t)
	isMended.Store(true)
	w.first(t)
	w.wantLoggedOnce(t, "kind=Secret", "cannot be read")
	if lines := w.logged("hush"); len(lines) > 0 {
		t.Errorf("a Secret is in the log: %s", lines)
	}
}
