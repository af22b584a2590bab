package main

import (
	"strings"
	"testing"

	"github.com/xdskit/xdskit/internal/registrytest"
)

func TestServeDialsARegistryOnlyIfItsTypeIsAllowed(t *testing.T) {
	for _, flags := range []string{"", "--allow-registries consul,nacos,zookeeper", "--allow-registries eureka", "--allow-registries consul --allow-registries eureka"} {
		t.Run(flags, func(t *testing.T) {
			eureka := registrytest.StartFakeEureka(t, registrytest.OneEurekaApplication)
			path := save(t, t.TempDir(), "bridge.yaml", registrytest.Bridge(registrytest.Entry("eureka", eureka.Address)))
			s := startServe(t, append(strings.Fields(flags), "--registry-wait", "1h", "-f", path)...)
			s.stop()

			// The first set has the discovered service beside the McpBridge, or never will.
			isAllowed, objects := strings.HasSuffix(flags, "eureka"), "objects=1"
			if isAllowed {
				objects = "objects=2"
			}
			isReported := strings.Contains(s.log(), "bridge.yaml:6: McpBridge/higress-system/default: spec.registries[0]: "+
				"a registry of the type eureka is not dialled; allow its type with --allow-registries")
			if isDialled := eureka.Requests.Load() > 0; isDialled != isAllowed || isReported == isAllowed || !strings.Contains(s.log(), objects) {
				t.Errorf("dialled: %t, and reported: %t; want %s", isDialled, isReported, objects)
			}
		})
	}
}

func TestServeStartsWithoutARegistryThatFails(t *testing.T) {
	eureka, dir := registrytest.StartFakeEureka(t, "<html>"), t.TempDir()
	save(t, dir, "bridge.yaml", registrytest.Bridge(registrytest.Entry("eureka", eureka.Address)))
	s := startServe(t, "--allow-registries", "eureka", "--registry-wait", "10ms", "--log-level", "debug", "-f", dir)
	s.await(t, `spec.registries\[0\]: the registry cannot be read: the reply is garbled.* reason=RegistryUnavailable`)
	eureka.Reply(registrytest.OneEurekaApplication)
	s.await(t, `"a registry has changed" revision=\d+ objects=2`)
}

func TestServeRefusesBadRegistryFlags(t *testing.T) {
	wantRefusal(t, `"etcd" is not consul`, "serve", "-f", "-", "--allow-registries", "consul,etcd")
	wantRefusal(t, `"all" is not consul`, "serve", "-f", "-", "--allow-registries", "all")
	wantRefusal(t, "must be positive", "serve", "-f", "-", "--registry-wait", "0s")
}
