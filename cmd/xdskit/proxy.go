package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/model"
)

var errNoProxy = errors.New("the input has no Gateway or Ingress; add the file that has it with -f, or ask for the mesh with --sidecar NS or --grpc NS")

const proxyUsage = "PROXY is --gateway NS/NAME, --ingress-class NAME, --istio-gateway NS/NAME, --sidecar NS or --grpc NS."

// proxyFlags name a proxy.
type proxyFlags struct {
	// names has, by kind, the flag that names a proxy.
	names map[model.ProxyKind]*pflag.Flag
	// workload has all the other fields.
	workload model.Proxy
	labels   map[string]string
	inbound  []string
}

func (f *proxyFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	f.names = map[model.ProxyKind]*pflag.Flag{}
	var exclusive []string
	for proxyKind, usage := range map[model.ProxyKind]string{
		model.Gateway:      "the proxy of the Gateway `NS/NAME`",
		model.Ingress:      "the proxy of the Ingresses and Knative Ingresses of the class `NAME`",
		model.IstioGateway: "the proxy of Istio's Gateway `NS/NAME`",
		model.Sidecar:      "the sidecar of a workload in the namespace `NS`",
		model.GRPC:         "a gRPC client in the namespace `NS`",
	} {
		flags.String(flagOf(proxyKind), "", usage)
		completeFlag(cmd, flagOf(proxyKind), completeProxies(proxyKind))
		f.names[proxyKind], exclusive = flags.Lookup(flagOf(proxyKind)), append(exclusive, flagOf(proxyKind))
	}
	cmd.MarkFlagsMutuallyExclusive(slices.Sorted(slices.Values(exclusive))...)
	registerChoice(cmd, &f.workload.Dialect, "dialect", "",
		"how an ingress proxy reads annotations: as the controller `NAME` nginx or higress (default by the class)", model.Nginx, model.Higress)
	registerChoice(cmd, &f.workload.Capture, "capture", "",
		"how traffic reaches a sidecar: the `MODE` redirect (the default) or none", model.CaptureRedirect, model.CaptureNone)
	flags.StringSliceVar(&f.inbound, "inbound", nil, "a port of a sidecar's workload, as `PORT[:TARGET][/PROTOCOL]`")
	flags.StringToStringVar(&f.labels, "labels", nil, "those of the proxy's workload, as `KEY=VALUE,...`")
	flags.StringVar(&f.workload.Locality, "locality", "", "where the proxy runs, as `REGION/ZONE/SUBZONE`")
	flags.StringVar(&f.workload.ClusterID, "cluster-id", "", "the `ID` of the proxy's Kubernetes cluster, where the input has several")
	flags.StringVar(&f.workload.Network, "network", "", "the `NAME` of the proxy's network, if it is not its cluster's")
}

func flagOf(proxyKind model.ProxyKind) string {
	if proxyKind == model.Ingress {
		return "ingress-class"
	}
	return string(proxyKind)
}

// named returns the proxy that the flags name, if they do. It may be invalid.
func (f *proxyFlags) named(defaultNamespace string) (model.Proxy, bool) {
	proxy := f.workload
	proxy.Labels, proxy.Inbound = model.LabelsOf(f.labels), model.InboundPorts(strings.Join(f.inbound, ","))
	for proxyKind, flag := range f.names {
		name := flag.Value.String()
		if name == "" && (proxyKind != model.Ingress || !flag.Changed) { // an empty class is that of the Ingresses with none
			continue
		}
		proxy.Kind = proxyKind
		switch namespace, short, qualified := strings.Cut(name, "/"); {
		case proxy.InMesh():
			proxy.Namespace = name
		case proxyKind == model.Ingress:
			proxy.Name = name
		case qualified:
			proxy.Namespace, proxy.Name = namespace, short
		default:
			proxy.Namespace, proxy.Name = defaultNamespace, name
		}
	}
	return proxy, proxy.Kind != ""
}

// choose returns the named proxy, or else the only choice. A gateway must be among the
// choices, while any namespace may have the mesh's proxies.
func (f *proxyFlags) choose(choices []model.Proxy, defaultNamespace string) (model.Proxy, error) {
	proxy, named := f.named(defaultNamespace)
	isNamed := func(choice model.Proxy) bool {
		if choice.Kind == model.Ingress && choice.Name == "" { // options may give those to any class
			choice.Name = proxy.Name
		}
		return choice.Kind == proxy.Kind && choice.Namespace == proxy.Namespace && choice.Name == proxy.Name &&
			(proxy.ClusterID != "" || choice.ClusterID == "") // which clusters count for another is the options' to say
	}
	switch {
	case proxy.InMesh() || named && slices.ContainsFunc(choices, isNamed):
		return proxy, nil
	case len(choices) == 0:
		return proxy, errNoProxy
	case named:
		if nearest, ok := nearestProxy(proxy, choices); ok {
			return proxy, fmt.Errorf("the input has no %s%s", proxy, check.DidYouMean(asFlag(nearest)))
		}
		return proxy, fmt.Errorf("the input has no %s; choose one of:%s", proxy, asFlags(choices))
	case len(choices) > 1:
		return proxy, fmt.Errorf("the input has %d proxies; choose one of:%s", len(choices), asFlags(choices))
	}
	return withIdentity(proxy, choices[0]), nil
}

// chooseAll returns the named proxy, or else every choice, each with the flags that suit its kind.
func (f *proxyFlags) chooseAll(choices []model.Proxy, defaultNamespace string) ([]model.Proxy, error) {
	workload, named := f.named(defaultNamespace)
	if named || len(choices) == 0 {
		proxy, err := f.choose(choices, defaultNamespace)
		return []model.Proxy{proxy}, err
	}
	var proxies []model.Proxy
	for _, choice := range choices {
		proxy := withIdentity(workload, choice)
		if proxy.Kind != model.Ingress {
			proxy.Dialect = ""
		}
		if proxy.Kind != model.Sidecar {
			proxy.Capture, proxy.Inbound = "", ""
		}
		if !slices.Contains(proxies, proxy) { // --cluster-id can make one of several
			proxies = append(proxies, proxy)
		}
	}
	return proxies, nil
}

func withIdentity(workload, of model.Proxy) model.Proxy {
	workload.Kind, workload.Namespace, workload.Name, workload.ClusterID = of.Kind, of.Namespace, of.Name, cmp.Or(workload.ClusterID, of.ClusterID)
	workload.Labels = cmp.Or(workload.Labels, of.Labels)
	return workload
}

func asFlags(proxies []model.Proxy) string {
	var lines strings.Builder
	for _, proxy := range proxies {
		lines.WriteString("\n  " + asFlag(proxy))
	}
	return lines.String()
}

func asFlag(proxy model.Proxy) string {
	flag := "--" + flagOf(proxy.Kind) + " " + cmp.Or(flagValueOf(proxy), `""`)
	if proxy.ClusterID != "" {
		flag += " --cluster-id " + proxy.ClusterID
	}
	return flag
}

func flagValueOf(proxy model.Proxy) string { return strings.Trim(proxy.Namespace+"/"+proxy.Name, "/") }
