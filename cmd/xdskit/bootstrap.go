package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/xdskit/xdskit/bootstrap"
	"github.com/xdskit/xdskit/internal/render"
	"github.com/xdskit/xdskit/model"
)

type bootstrapCommand struct {
	proxy   proxyFlags
	options bootstrap.DynamicOptions
	tls     bootstrap.ClientTLS
}

func newBootstrapCommand() *cobra.Command {
	c := &bootstrapCommand{}
	cmd := &cobra.Command{
		Use:   "bootstrap PROXY --server ADDR",
		Short: "Print the configuration that points an Envoy or a gRPC client at a server",
		Long:  "Print the configuration that points an Envoy or a gRPC client at a server.\n" + proxyUsage,
		Example: "  xdskit bootstrap --gateway default/edge --server " + defaultListen + " > envoy.json\n" +
			"  xdskit bootstrap --sidecar shop --labels app=web --server xds.example.com:18000 --server-ca ca.crt \\\n" +
			"    --tls-cert tls.crt --tls-key tls.key > envoy.json\n" +
			"  xdskit bootstrap --grpc shop --server " + defaultListen + " > \"$GRPC_XDS_BOOTSTRAP\"",
		ValidArgsFunction: cobra.NoFileCompletions,
		Args:              cobra.NoArgs,
		RunE:              c.run,
	}
	c.proxy.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&c.options.Server, "server", "", "the server's `HOST:PORT`")
	flags.BoolVar(&c.options.StateOfTheWorld, "sotw", false, "use the state-of-the-world protocol in place of delta")
	flags.StringVar(&c.options.NodeID, "node-id", "", "the `NAME` of this Envoy in the server's logs")
	flags.StringVar(&c.tls.CAFile, "server-ca", "", "use TLS, and trust the authorities in this PEM `FILE`")
	flags.StringVar(&c.tls.ServerName, "server-name", "", "the `NAME` in the server's certificate, if it is not its host")
	flags.StringVar(&c.tls.CertFile, "tls-cert", "", "the PEM `FILE` of this Envoy's certificate")
	flags.StringVar(&c.tls.KeyFile, "tls-key", "", "the PEM `FILE` of its key")
	registerAdmin(cmd, &c.options.Admin)
	return cmd
}

func (c *bootstrapCommand) run(cmd *cobra.Command, _ []string) error {
	proxy, named := c.proxy.named("default")
	switch {
	case !named:
		return errors.New("name the proxy: " + strings.TrimSuffix(proxyUsage, "."))
	case strings.Contains(proxy.Name, "/"):
		return fmt.Errorf("--%s: write NS/NAME, or /NAME for a neutral gateway", proxy.Kind)
	case c.options.Server == "":
		return errors.New("name the server with --server HOST:PORT")
	case c.tls != bootstrap.ClientTLS{}:
		c.options.TLS = &c.tls
	}
	encoded, err := c.encode(proxy)
	if err != nil {
		return err
	}
	text, err := render.JSON(encoded)
	if err != nil {
		return err
	}
	_, err = cmd.OutOrStdout().Write(text)
	return err
}

func (c *bootstrapCommand) encode(proxy model.Proxy) (json.RawMessage, error) {
	if proxy.Kind == model.GRPC {
		return bootstrap.GRPC(proxy, c.options)
	}
	built, err := bootstrap.Dynamic(proxy, c.options)
	if err != nil {
		return nil, err
	}
	return render.Message(built)
}
