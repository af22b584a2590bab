package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/xdskit/xdskit/internal/explain"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

// subjectFlags name one proxy of some manifests.
type subjectFlags struct {
	input inputFlags
	proxy proxyFlags
}

// A subject is that proxy, translated.
type subject struct {
	set    model.Set
	proxy  model.Proxy
	result *translate.Result
}

func (f *subjectFlags) register(cmd *cobra.Command) {
	f.input.register(cmd)
	f.proxy.register(cmd)
}

// translate prints the problems too.
func (f *subjectFlags) translate(cmd *cobra.Command, morePaths []string) (subject, error) {
	set, options, problems, err := f.input.load(cmd, morePaths)
	if err != nil {
		return subject{}, err
	}
	choices, err := translate.Proxies(set, options)
	if err != nil {
		return subject{}, err
	}
	s := subject{set: set}
	if s.proxy, err = f.proxy.choose(choices, f.input.namespace); err != nil {
		printProblems(cmd, problems)
		return subject{}, err
	}
	noteMistypedNamespace(cmd, s.proxy, set)
	if s.result, err = translate.Build(set, s.proxy, options); err != nil {
		return subject{}, err
	}
	printProblems(cmd, append(problems, s.result.Problems()...))
	return s, nil
}

type explainCommand struct {
	subjectFlags
	request explain.Request
	headers []string
}

func newExplainCommand() *cobra.Command {
	c := &explainCommand{}
	cmd := &cobra.Command{
		Use:   "explain -f PATH... [PROXY] [-X METHOD] [-H 'Name: value']... URL",
		Short: "Say what a proxy will do with one request",
		Long:  "Say what a proxy will do with one request, and why. It needs no cluster and no Envoy, and sends nothing.\n" + proxyUsage,
		Example: "  xdskit explain -f examples/quickstart http://shop.example.com:8080/api/items\n" +
			"  xdskit explain -f deploy/ --assume-refs -X POST -H 'X-Canary: always' https://shop.example.com/cart",
		RunE: c.run,
	}
	c.register(cmd)
	flags := cmd.Flags()
	flags.StringVarP(&c.request.Method, "method", "X", "GET", "the request's `METHOD`")
	flags.StringArrayVarP(&c.headers, "header", "H", nil, "a header, as `'Name: value'`")
	flags.StringVar(&c.request.From, "from", "", "the client's `IP`, for address lists")
	flags.StringVar(&c.request.To, "to", "", "the `IP` that a sidecar's workload connects to (default that of the URL's service)")
	return cmd
}

func (c *explainCommand) run(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return errors.New("name the request's URL, such as http://shop.example.com/api")
	}
	last := len(args) - 1
	c.request.URL, c.request.Headers = args[last], map[string]string{}
	for _, line := range c.headers {
		name, value, isHeader := strings.Cut(line, ":")
		if !isHeader {
			return errors.New("-H takes 'Name: value'")
		}
		name, value = strings.ToLower(name), strings.TrimSpace(value)
		if earlier, isRepeat := c.request.Headers[name]; isRepeat {
			separator := ","
			if name == "cookie" {
				separator = "; "
			}
			value = earlier + separator + value
		}
		c.request.Headers[name] = value
	}
	s, err := c.translate(cmd, args[:last])
	if err != nil {
		return err
	}
	explanation, err := explain.New(s.result).Explain(c.request)
	if err != nil {
		return err
	}
	printer := explain.Printer{
		Sources: explain.NewSources(s.set), Cluster: s.proxy.ClusterID, Problems: s.result.Problems(), Palette: paletteFor(cmd.OutOrStdout()),
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), printer.Text(explanation))
	return err
}
