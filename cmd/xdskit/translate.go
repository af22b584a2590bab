package main

import (
	"errors"
	"net/netip"

	"github.com/spf13/cobra"
	discoveryv1 "k8s.io/api/discovery/v1"

	"github.com/xdskit/xdskit/bootstrap"
	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/internal/render"
	"github.com/xdskit/xdskit/internal/selfsigned"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

type translateCommand struct {
	input  inputFlags
	proxy  proxyFlags
	output string
	admin  netip.AddrPort
}

func newTranslateCommand() *cobra.Command {
	c := &translateCommand{output: "yaml"}
	cmd := &cobra.Command{
		Use:   "translate -f PATH... [PROXY]",
		Short: "Print the xDS that manifests give one proxy",
		Long: "Print the xDS that manifests give one proxy. Problems go to standard error, and do not\n" +
			"change the exit code. Only -o bootstrap prints private keys.\n" + proxyUsage,
		Example: "  xdskit translate -f examples/quickstart\n" +
			"  helm template shop | xdskit translate -f - --assume-refs\n" +
			"  xdskit translate -f deploy/ --resolve web:80=127.0.0.1:3000 -o bootstrap > envoy.json",
		RunE: c.run,
	}
	c.input.register(cmd)
	c.proxy.register(cmd)
	registerChoice(cmd, &c.output, "output", "o", "the `FORMAT`: yaml, json, bootstrap (for envoy -c) or status", "yaml", "json", "bootstrap", "status")
	registerAdmin(cmd, &c.admin)
	return cmd
}

func registerAdmin(cmd *cobra.Command, admin *netip.AddrPort) {
	cmd.Flags().TextVar(admin, "admin", netip.AddrPort{}, "have the bootstrap open Envoy's admin interface on `IP:PORT`")
}

func (c *translateCommand) run(cmd *cobra.Command, args []string) error {
	if c.admin.IsValid() && c.output != "bootstrap" {
		return errors.New("--admin needs -o bootstrap")
	}
	set, options, loadProblems, err := c.input.load(cmd, args)
	if err != nil {
		return err
	}
	printProblems(cmd, loadProblems)
	if set.Len() == 0 { // as when the command before a pipe has failed
		note(cmd, "the input holds no object at all")
	}
	text, err := c.render(cmd, set, options)
	if err != nil {
		return err
	}
	_, err = cmd.OutOrStdout().Write(text)
	return err
}

func (c *translateCommand) render(cmd *cobra.Command, set model.Set, options model.Options) ([]byte, error) {
	choices, err := translate.Proxies(set, options)
	if err != nil {
		return nil, err
	}
	if named, ok := c.proxy.named(c.input.namespace); !named.InMesh() && len(choices) == 0 || !ok && c.output == "status" {
		return renderAllStatuses(cmd, set, options, choices)
	}
	proxy, err := c.proxy.choose(choices, c.input.namespace)
	if err != nil {
		return nil, err
	}
	noteMistypedNamespace(cmd, proxy, set)
	resolveByDNS := c.output == "bootstrap" && options.Backends.Discovery == "" && !hasEndpoints(set)
	if resolveByDNS {
		options.Backends.Discovery = model.ByDNS
	}
	result, err := translate.Build(set, proxy, options)
	if err != nil {
		return nil, err
	}
	printProblems(cmd, result.Problems())
	if len(result.Problems()) == 0 && len(result.Resources(translate.ListenerType)) == 0 {
		note(cmd, "%s has no listener, as nothing in the input gives it traffic to serve; add its routes or Services with -f", proxy)
	}
	noteResolutions(cmd, result, options.Backends.Resolve, resolveByDNS)

	switch c.output {
	case "status":
		return renderStatuses(set, options, proxy)
	case "bootstrap":
		return c.renderBootstrap(cmd, result)
	}
	resources, err := render.Result(result)
	if err != nil {
		return nil, err
	}
	if c.output == "json" {
		return render.JSON(resources)
	}
	return render.YAML(resources)
}

// renderAllStatuses also serves an input with no proxy, whose problems say why.
func renderAllStatuses(cmd *cobra.Command, set model.Set, options model.Options, proxies []model.Proxy) ([]byte, error) {
	problems, err := translate.Problems(set, options)
	if err != nil {
		return nil, err
	}
	printProblems(cmd, problems)
	if len(proxies) == 0 {
		return nil, errNoProxy
	}
	return renderStatuses(set, options, proxies...)
}

func renderStatuses(set model.Set, options model.Options, adopted ...model.Proxy) ([]byte, error) {
	statuses, err := translate.Statuses(set, options, adopted...)
	if err != nil {
		return nil, err
	}
	shown, err := render.Statuses(statuses.All())
	if err != nil {
		return nil, err
	}
	return render.YAML(shown)
}

func (c *translateCommand) renderBootstrap(cmd *cobra.Command, result *translate.Result) ([]byte, error) {
	static, err := bootstrap.Static(result, bootstrap.StaticOptions{
		Admin: c.admin,
		StandIn: func(secret string) (listener.KeyPair, error) {
			note(cmd, "the secret %s is only assumed, so a throwaway self-signed certificate stands in for it", secret)
			return selfsigned.New()
		},
	})
	if err != nil {
		return nil, err
	}
	encoded, err := render.Message(static)
	if err != nil {
		return nil, err
	}
	return render.JSON(encoded)
}

func hasEndpoints(set model.Set) bool {
	for _, located := range set.All() {
		switch object := located.Object.(type) {
		case *discoveryv1.EndpointSlice:
			if len(object.Endpoints) > 0 {
				return true
			}
		case *api.Endpoints, *api.WorkloadEntry:
			return true
		}
	}
	return false
}
