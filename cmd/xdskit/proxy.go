package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/xdskit/xdskit/model"
)

var errNoProxy = errors.New("the input has no Gateway; add the file that has it with -f")

// proxyFlags name a proxy.
type proxyFlags struct {
	gateway string
}

func (f *proxyFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.gateway, "gateway", "", "the proxy of the Gateway `NS/NAME`")
}

// named returns the proxy that the flags name, if they do.
func (f *proxyFlags) named(defaultNamespace string) (model.Proxy, bool) {
	namespace, name, qualified := strings.Cut(f.gateway, "/")
	if !qualified {
		namespace, name = defaultNamespace, f.gateway
	}
	return model.Proxy{Kind: model.Gateway, Namespace: namespace, Name: name}, f.gateway != ""
}

// choose returns the named proxy if it is among the choices, or else the only one.
func (f *proxyFlags) choose(choices []model.Proxy, defaultNamespace string) (model.Proxy, error) {
	proxy, named := f.named(defaultNamespace)
	switch {
	case len(choices) == 0:
		return proxy, errNoProxy
	case named && slices.Contains(choices, proxy):
		return proxy, nil
	case named:
		return proxy, fmt.Errorf("the input has no %s; choose one of:%s", proxy, asFlags(choices))
	case len(choices) > 1:
		return proxy, fmt.Errorf("the input has %d proxies; choose one of:%s", len(choices), asFlags(choices))
	}
	return choices[0], nil
}

func asFlags(proxies []model.Proxy) string {
	var lines strings.Builder
	for _, proxy := range proxies {
		fmt.Fprintf(&lines, "\n  --gateway %s/%s", proxy.Namespace, proxy.Name)
	}
	return lines.String()
}
