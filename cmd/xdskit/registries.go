package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/registry"
	"github.com/xdskit/xdskit/registry/consul"
	"github.com/xdskit/xdskit/registry/eureka"
	"github.com/xdskit/xdskit/registry/nacos"
	"github.com/xdskit/xdskit/registry/zookeeper"
)

// registryTypes has no word for all, by which an upgrade would dial a new type unasked.
var registryTypes = []string{"consul", "nacos", "eureka", "zookeeper"}

// registryFlags say which of a McpBridge's registries may be dialled.
type registryFlags struct {
	allowed []string
	config  registry.Config
}

func (f *registryFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringSliceVar(&f.allowed, "allow-registries", nil,
		"connect to the registries of these `TYPES` that a McpBridge names: consul, nacos, eureka or zookeeper")
	completeFlag(cmd, "allow-registries", cobra.FixedCompletions(registryTypes, cobra.ShellCompDirectiveNoFileComp))
	flags.DurationVar(&f.config.Wait, "registry-wait", registry.DefaultWait, "how long to wait at the start for the registries' first answers")
}

// link gives the configuration a client for each type that is allowed.
func (f *registryFlags) link() error {
	if f.config.Wait <= 0 {
		return errors.New("--registry-wait must be positive")
	}
	for _, name := range f.allowed {
		switch types := &f.config.Types; name {
		case "consul":
			types.Consul = consul.New
		case "nacos", "nacos2", "nacos3":
			types.Nacos = nacos.New
		case "eureka":
			types.Eureka = eureka.New
		case "zookeeper":
			types.ZooKeeper = zookeeper.New
		default:
			return fmt.Errorf("--allow-registries: %q is not consul, nacos, eureka or zookeeper%s", name, check.DidYouMean(check.Nearest(name, registryTypes...)))
		}
	}
	return nil
}
