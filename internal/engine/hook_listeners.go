package engine

import (
	"errors"
	"fmt"
	"slices"

	listenerv3 "github.com/envoyproxy/go-control-plane/envoy/config/listener/v3"
	hcmv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/network/http_connection_manager/v3"
	"google.golang.org/protobuf/proto"

	"github.com/xdskit/xdskit/internal/hook"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
)

// buildHookedChain builds an open chain with what hooks add to it. It returns nil if one fails.
func (e *Engine) buildHookedChain(run *memo.Run, table hosts.SiteID, chain listener.Chain) *listenerv3.FilterChain {
	if len(e.hooks.HTTPFilters) == 0 && e.hooks.EditConnectionManager == nil {
		return listener.BuildChain(chain)
	}
	site := table.Value()
	var members []hosts.Listener
	if member, found := e.table.Listener(run, table); site.TLS && found {
		members = append(members, member)
	} else {
		members = e.table.Listeners(run, hosts.Port{Proxy: site.Proxy, Number: site.Port})
	}
	call := callFor(site.Proxy, members...)
	failure := e.addHTTPFilters(run, call, &chain)
	built := listener.BuildChain(chain)
	if failure == nil && e.hooks.EditConnectionManager != nil {
		failure = e.editConnectionManager(run, call, built)
	}
	if failure != nil {
		e.table.FailListeners(run, members, *failure)
		return nil
	}
	return built
}

func (e *Engine) addHTTPFilters(run *memo.Run, call hook.Call, chain *listener.Chain) *model.Problem {
	for _, filter := range e.hooks.HTTPFilters {
		failure := e.callHook(run, call, "of HTTP filter "+filter.Name, "filter chain "+chain.Name, model.Dropped, func(ctx model.Context) error {
			config, err := filter.Config(ctx)
			if err != nil {
				return err
			}
			if config, err = wire.Adopt(config); err != nil {
				return err
			}
			chain.Filters = append(chain.Filters, listener.HTTPFilter{Name: filter.Name, Config: config, Disabled: filter.Disabled})
			return nil
		})
		if failure != nil {
			return failure
		}
	}
	return nil
}

func (e *Engine) editConnectionManager(run *memo.Run, call hook.Call, chain *listenerv3.FilterChain) *model.Problem {
	packed, manager := chain.Filters[0].GetTypedConfig(), &hcmv3.HttpConnectionManager{}
	_ = packed.UnmarshalTo(manager) // it has just been packed
	guard := func(before, after *hcmv3.HttpConnectionManager) error {
		if !proto.Equal(before.GetRds(), after.GetRds()) {
			return errors.New("it may not change where the routes come from")
		}
		router := before.HttpFilters[len(before.HttpFilters)-1].Name
		if n := len(after.HttpFilters); n == 0 || after.HttpFilters[n-1].GetName() != router {
			return errors.New("the router must stay the last HTTP filter")
		}
		for _, filter := range before.HttpFilters { // routes may count on each
			if !slices.ContainsFunc(after.HttpFilters, func(kept *hcmv3.HttpFilter) bool { return kept.GetName() == filter.Name }) {
				return fmt.Errorf("it may not remove the HTTP filter %q", filter.Name)
			}
		}
		return nil
	}
	ed := edit[*hcmv3.HttpConnectionManager]{call, "EditConnectionManager", e.hooks.EditConnectionManager, "filter chain " + chain.Name, model.Dropped, guard}
	edited, failure := ed.apply(e, run, manager)
	if failure == nil {
		packed.Value = wire.Pack(edited).Value
	}
	return failure
}

// editListener returns nil if the hook fails.
func (e *Engine) editListener(run *memo.Run, proxy model.Proxy, members []hosts.Listener, head *listenerv3.Listener) *listenerv3.Listener {
	if e.hooks.EditListener == nil {
		return head
	}
	guard := func(before, after *listenerv3.Listener) error {
		if before.Name != after.Name || len(after.FilterChains) > 0 {
			return errors.New("it may not change the name, or add filter chains")
		}
		return nil
	}
	ed := edit[*listenerv3.Listener]{callFor(proxy, members...), "EditListener", e.hooks.EditListener, "listener " + head.Name, model.Dropped, guard}
	edited, failure := ed.apply(e, run, head)
	if failure != nil {
		e.table.FailListeners(run, members, *failure)
		return nil
	}
	return edited
}
