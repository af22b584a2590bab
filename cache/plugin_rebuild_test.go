package cache_test

import (
	"fmt"
	"testing"

	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

func TestPluginEditRebuildsOnlyWhatItAlters(t *testing.T) {
	first := model.PluginRule{Routes: []string{"r0"}, Config: "first"}
	plugin := func(rules ...model.PluginRule) model.Object {
		return model.Plugin{Name: "login", Module: model.Module{File: "/p.wasm"}, Rules: rules}
	}
	objects := []model.Object{model.Listener{Name: "http", Port: 80}, plugin(first)}
	for n := range 20 {
		objects = append(objects, model.Route{Name: fmt.Sprint("r", n), Hostnames: []string{fmt.Sprintf("h%d.test", n)}, Rules: []route.Spec{{}}})
	}
	for name, c := range map[string]struct {
		edit model.Object
		want cache.Rebuilds
	}{
		"a configuration": {edit: plugin(model.PluginRule{Routes: first.Routes, Config: "second"})},
		"a route":         {plugin(first, model.PluginRule{Routes: []string{"r1"}}), cache.Rebuilds{Routes: 1, VirtualHosts: 1, RouteConfigs: 1}},
		"a host":          {plugin(first, model.PluginRule{Hostnames: []string{"h1.test"}}), cache.Rebuilds{VirtualHosts: 2, RouteConfigs: 1}}, // with the one for any host
	} {
		t.Run(name, func(t *testing.T) {
			s := startFor(t, model.Proxy{Kind: model.Gateway}, objects)
			got := rebuildsOf(s.cache, func() { s.apply(t, c.edit) })
			got.Total = 0
			mustEqual(t, "rebuilds", c.want, got)
		})
	}
}
