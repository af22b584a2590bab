package engine

import (
	"errors"
	"fmt"
	"slices"

	listenerv3 "github.com/envoyproxy/go-control-plane/envoy/config/listener/v3"
	hcmv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/network/http_connection_manager/v3"
	"google.golang.org/protobuf/proto"

	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
)

// buildHTTPChain builds a chain with its filters, and with what plugins and hooks add to it.
func (e *Engine) buildHTTPChain(run *memo.Run, c call, port uint16, chain listener.Chain) (*listenerv3.FilterChain, *model.Problem) {
	if failure := e.addHTTPFilters(run, c, &chain); failure != nil {
		return nil, failure
	}
	added := e.addedFilters(run, c.layer, port, chain.Filters)
	if frame := e.frameOf(run, c.layer); frame != nil {
		chain.Filters = frame.Filters.Around(added)
	} else if proxyOf(c.layer).Kind == model.Gateway {
		chain.Filters = filter.AroundGateway(added)
	} else {
		chain.Filters = filter.Around(added)
	}
	built := listener.BuildChain(chain)
	if e.hooks.EditConnectionManager == nil {
		return built, nil
	}
	return built, e.editConnectionManager(run, c, built)
}

func (e *Engine) addHTTPFilters(run *memo.Run, c call, chain *listener.Chain) *model.Problem {
	for _, hooked := range e.hooks.HTTPFilters {
		failure := e.callHook(run, c, "of HTTP filter "+hooked.Name, "filter chain "+chain.Name, model.Dropped, func(ctx model.HookContext) error {
			config, err := hooked.Config(ctx)
			if err != nil {
				return err
			}
			if config, err = wire.Adopt(config); err != nil {
				return err
			}
			chain.Filters = append(chain.Filters, listener.HTTPFilter{Name: hooked.Name, Config: config, Disabled: hooked.Disabled})
			return nil
		})
		if failure != nil {
			return failure
		}
	}
	return nil
}

func (e *Engine) editConnectionManager(run *memo.Run, c call, chain *listenerv3.FilterChain) *model.Problem {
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
		for _, needed := range before.HttpFilters { // routes may count on each
			if !slices.ContainsFunc(after.HttpFilters, func(kept *hcmv3.HttpFilter) bool { return kept.GetName() == needed.Name }) {
				return fmt.Errorf("it may not remove the HTTP filter %q", needed.Name)
			}
		}
		return nil
	}
	ed := edit[*hcmv3.HttpConnectionManager]{c, "EditConnectionManager", e.hooks.EditConnectionManager, "filter chain " + chain.Name, model.Dropped, guard}
	edited, failure := ed.apply(e, run, manager)
	if failure == nil {
		keepUpgradesGuarded(edited)
		packed.Value = wire.Pack(edited).Value
	}
	return failure
}

// keepUpgradesGuarded gives websockets the filters that a hook has added, where they have a list of their own.
func keepUpgradesGuarded(manager *hcmv3.HttpConnectionManager) {
	for _, upgrade := range manager.UpgradeConfigs {
		if len(upgrade.Filters) > 0 && slices.ContainsFunc(manager.HttpFilters, isBodyLimit) {
			upgrade.Filters = slices.DeleteFunc(slices.Clone(manager.HttpFilters), isBodyLimit)
		}
	}
}

func isBodyLimit(f *hcmv3.HttpFilter) bool { return f.Name == filter.BodyName }

func (e *Engine) editListener(run *memo.Run, c call, head *listenerv3.Listener) (*listenerv3.Listener, *model.Problem) {
	if e.hooks.EditListener == nil {
		return head, nil
	}
	guard := func(before, after *listenerv3.Listener) error {
		if before.Name != after.Name || len(after.FilterChains) > 0 {
			return errors.New("it may not change the name, or add filter chains")
		}
		return nil
	}
	ed := edit[*listenerv3.Listener]{c, "EditListener", e.hooks.EditListener, "listener " + head.Name, model.Dropped, guard}
	return ed.apply(e, run, head)
}
