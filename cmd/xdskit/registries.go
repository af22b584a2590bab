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

var registryTypes = []string{"consul", "nacos", "eureka", "zookeeper", "all"}

// registryFlags say which of a McpBridge's registries may be dialled.
type registryFlags struct {
	allowed []string
	config  registry.Config
}

func (f *registryFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringSliceVar(&f.allowed, "allow-registries", nil,
		"connect to the registries of these `TYPES` that a McpBridge names: consul, nacos, eureka, zookeeper, or all")
	completeFlag(cmd, "allow-registries", cobra.FixedCompletions(registryTypes, cobra.ShellCompDirectiveNoFileComp))
	flags.DurationVar(&f.config.Wait, "registry-wait", registry.DefaultWait, "how long to wait at the start for the registries' first answers")
}

// link gives the configuration a client for each type that is allowed.
func (f *registryFlags) link() error {
	if f.config.Wait <= 0 {
		return errors.New("--registry-wait must be positive")
	}
	f.config.Advice = "allow its type with --allow-registries"
	all := registry.Types{Consul: consul.New, Nacos: nacos.New, Eureka: eureka.New, ZooKeeper: zookeeper.New}
	for _, name := range f.allowed {
		switch types := &f.config.Types; name {
		case "all":
			*types = all
		case "consul":
			types.Consul = all.Consul
		case "nacos", "nacos2", "nacos3":
			types.Nacos = all.Nacos
		case "eureka":
			types.Eureka = all.Eureka
		case "zookeeper":
			types.ZooKeeper = all.ZooKeeper
		default:
			return fmt.Errorf("--allow-registries: %q is not consul, nacos, eureka, zookeeper or all%s", name, check.DidYouMean(check.Nearest(name, registryTypes...)))
		}
	}
	return nil
}
