//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"path"
	"testing"
	"time"

	"github.com/go-zookeeper/zk"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/internal/registrytest"
	"github.com/xdskit/xdskit/registry"
	"github.com/xdskit/xdskit/registry/zookeeper"
)

// A znodeWriter is one session, as an application has.
type znodeWriter struct {
	*testing.T
	*zk.Conn
}

func newZnodeWriter(t *testing.T, server *registrytest.ZooKeeper) znodeWriter {
	t.Helper()
	conn, _, err := zk.Connect([]string{server.Address.String()}, time.Minute, zk.WithLogger(log.New(io.Discard, "", 0)))
	must(t, err)
	t.Cleanup(conn.Close)
	envoytest.Eventually(t, "a session begins", func() bool { return conn.State() == zk.StateHasSession })
	return znodeWriter{t, conn}
}

// create makes the node's parents too.
func (w znodeWriter) create(node, data string, flags int32) {
	w.Helper()
	if parent := path.Dir(node); parent != "/" {
		w.create(parent, "", zk.FlagPersistent)
	}
	if _, err := w.Create(node, []byte(data), flags, zk.WorldACL(zk.PermAll)); !errors.Is(err, zk.ErrNodeExists) {
		must(w.T, err)
	}
}

func providerNode(protocol string, backend *envoytest.Backend, parameters string) string {
	return "/dubbo/shop.Cart/providers/" + url.QueryEscape(fmt.Sprintf("%s://%s/shop.Cart?side=provider&note=100%%;&%s", protocol, backend.Address, parameters))
}

func curatorRecord(backend *envoytest.Backend, metadata string) string {
	return fmt.Sprintf(`{"name": "Shop", "address": "127.0.0.1", "port": %d, "sslPort": null, "payload": {"@class": "a.B", "metadata": {%s}}}`, backend.Address.Port(), metadata)
}

func TestTrafficFollowsZooKeeper(t *testing.T) {
	t.Parallel()
	server := registrytest.StartZooKeeper(t)
	first, second := envoytest.StartBackend(t, "first"), envoytest.StartBackend(t, "second")
	const dubbo, spring, application = 0, 1, 2
	g := registrytest.StartGateway(t, registry.Types{ZooKeeper: zookeeper.New},
		cluster.Name{Host: "providers:shop.Cart:1.0:eu.zookeeper", Port: 80}, cluster.Name{Host: "Shop.zookeeper", Port: 80}, cluster.Name{Host: "cart.zookeeper", Port: 80})
	g.Apply(t, registrytest.Bridge(registrytest.Entry("zookeeper", server.Address)+", zkServicesPath: [/more/apps/], vport: {default: 80}"))
	bothReach := func(names ...string) {
		t.Helper()
		g.AwaitBackends(t, dubbo, names...)
		g.AwaitBackends(t, spring, names...)
	}
	register := func(w znodeWriter, backend *envoytest.Backend, flags int32) {
		t.Helper()
		w.create(providerNode("tri", backend, "version=1.0&group=eu"), "", flags)
		w.create("/services/Shop/"+backend.Name, curatorRecord(backend, `"instance_status": "UP"`), flags)
	}

	w := newZnodeWriter(t, server)
	register(w, first, zk.FlagPersistent)
	w.create("/dubbo/mapping/shop.Cart", "cart", zk.FlagPersistent)
	w.create("/more/apps/cart/one", curatorRecord(first,
		fmt.Sprintf(`"dubbo.endpoints": "[{\"port\": %d, \"protocol\": \"dubbo\"}, {\"port\": %d, \"protocol\": \"tri\"}]"`, first.Address.Port(), second.Address.Port())), zk.FlagPersistent)
	bothReach("first")
	g.AwaitBackends(t, application, "second")
	equal(t, "protocol of Triple", g.Send(t, dubbo).Echo.Protocol, "HTTP/2.0")
	equal(t, "protocol of Spring Cloud", g.Send(t, spring).Echo.Protocol, "HTTP/1.1")

	g.MustChangeOnlyEndpoints(t, func() {
		leaver := newZnodeWriter(t, server)
		register(leaver, second, zk.FlagEphemeral)
		bothReach("first", "second")
		_, err := leaver.Set("/services/Shop/second", []byte(curatorRecord(second, `"instance_status": "OUT_OF_SERVICE"`)), -1)
		must(t, err)
		g.AwaitBackends(t, spring, "first")
		leaver.Close()
		bothReach("first")

		server.Stop()
		g.AwaitProblems(t, "its last instances stay")
		bothReach("first")
		server.Resume(t)
		w = newZnodeWriter(t, server)
		register(w, second, zk.FlagEphemeral)
		bothReach("first", "second")
		g.AwaitProblems(t)
	})

	w.create(providerNode("dubbo", first, ""), "", zk.FlagEphemeral)
	w.create("/services/Shop/garbled", "{", zk.FlagEphemeral)
	g.AwaitProblems(t, `"Shop.zookeeper" has instances whose records cannot be read`, `"providers:shop.Cart:0.0.0:.zookeeper" has instances of the classic Dubbo protocol`)
	bothReach("first", "second")

	g.Apply(t, "")
	g.AwaitStatus(t, spring, http.StatusInternalServerError)
}
