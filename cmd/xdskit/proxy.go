package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/xdskit/xdskit/model"
)

var errNoProxy = errors.New("the input has no Gateway; add the file that has it with -f, or ask for the mesh with --sidecar NS or --grpc NS")

const proxyUsage = "PROXY is --gateway NS/NAME, --istio-gateway NS/NAME, --sidecar NS or --grpc NS."

// proxyFlags name a proxy.
type proxyFlags struct {
	// names has, by kind, the value of the flag of that name.
	names map[model.ProxyKind]*string
	// workload has all the other fields.
	workload model.Proxy
	labels   map[string]string
	inbound  []string
}

func (f *proxyFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	f.names = map[model.ProxyKind]*string{
		model.Gateway:      flags.String("gateway", "", "the proxy of the Gateway `NS/NAME`"),
		model.IstioGateway: flags.String("istio-gateway", "", "the proxy of Istio's Gateway `NS/NAME`"),
		model.Sidecar:      flags.String("sidecar", "", "the sidecar of a workload in the namespace `NS`"),
		model.GRPC:         flags.String("grpc", "", "a gRPC client in the namespace `NS`"),
	}
	cmd.MarkFlagsMutuallyExclusive("gateway", "istio-gateway", "sidecar", "grpc")
	flags.StringVar((*string)(&f.workload.Capture), "capture", "", "how traffic reaches a sidecar: the `MODE` redirect (the default) or none")
	flags.StringSliceVar(&f.inbound, "inbound", nil, "a port of a sidecar's workload, as `PORT[:TARGET][/PROTOCOL]`")
	flags.StringToStringVar(&f.labels, "labels", nil, "those of the proxy's workload, as `KEY=VALUE,...`")
	flags.StringVar(&f.workload.Locality, "locality", "", "where the proxy runs, as `REGION/ZONE/SUBZONE`")
	flags.StringVar(&f.workload.Cluster, "cluster", "", "the `NAME` of the proxy's cluster, where the input has several")
	flags.StringVar(&f.workload.Network, "network", "", "the `NAME` of the proxy's network, if it is not its cluster's")
}

// named returns the proxy that the flags name, if they do. It may be invalid.
func (f *proxyFlags) named(defaultNamespace string) (model.Proxy, bool) {
	proxy := f.workload
	proxy.Labels, proxy.Inbound = model.LabelsOf(f.labels), model.InboundPorts(strings.Join(f.inbound, ","))
	for proxyKind, name := range f.names {
		if *name == "" {
			continue
		}
		if proxy.Kind = proxyKind; proxy.InMesh() {
			proxy.Namespace = *name
		} else if namespace, short, qualified := strings.Cut(*name, "/"); qualified {
			proxy.Namespace, proxy.Name = namespace, short
		} else {
			proxy.Namespace, proxy.Name = defaultNamespace, *name
		}
	}
	return proxy, proxy.Kind != ""
}

// choose returns the named proxy, or else the only choice. A gateway must be among the
// choices, while any namespace may have the mesh's proxies.
func (f *proxyFlags) choose(choices []model.Proxy, defaultNamespace string) (model.Proxy, error) {
	proxy, named := f.named(defaultNamespace)
	isNamed := func(choice model.Proxy) bool {
		return choice.Kind == proxy.Kind && choice.Namespace == proxy.Namespace && choice.Name == proxy.Name &&
			(proxy.Cluster != "" || choice.Cluster == "") // which clusters count for another is the options' to say
	}
	switch {
	case proxy.InMesh() || named && slices.ContainsFunc(choices, isNamed):
		return proxy, nil
	case len(choices) == 0:
		return proxy, errNoProxy
	case named:
		return proxy, fmt.Errorf("the input has no %s; choose one of:%s", proxy, asFlags(choices))
	case len(choices) > 1:
		return proxy, fmt.Errorf("the input has %d proxies; choose one of:%s", len(choices), asFlags(choices))
	}
	only := choices[0]
	proxy.Kind, proxy.Namespace, proxy.Name, proxy.Cluster = only.Kind, only.Namespace, only.Name, cmp.Or(proxy.Cluster, only.Cluster)
	return proxy, nil
}

func asFlags(proxies []model.Proxy) string {
	var lines strings.Builder
	for _, proxy := range proxies {
		fmt.Fprintf(&lines, "\n  --%s %s", proxy.Kind, proxy.Namespace)
		if !proxy.InMesh() {
			lines.WriteString("/" + proxy.Name)
		}
		if proxy.Cluster != "" {
			lines.WriteString(" --cluster " + proxy.Cluster)
		}
	}
	return lines.String()
}
