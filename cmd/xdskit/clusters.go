package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/xdskit/xdskit/controller"
)

// clusterFlags say which clusters to serve, and how much of each.
type clusterFlags struct {
	kubeconfigs []string
	inCluster   bool
	inClusterID string
	selector    string
	config      controller.Config
	// isSet tells an empty value from none.
	isSet func(flag string) bool
}

func (f *clusterFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	f.isSet = flags.Changed
	flags.StringArrayVar(&f.kubeconfigs, "kubeconfig", nil, "serve the cluster of a kubeconfig's current context, given as `[ID=]FILE`")
	flags.BoolVar(&f.inCluster, "in-cluster", false, "serve the cluster that this Pod runs in")
	flags.StringVar(&f.inClusterID, "in-cluster-id", "", "the `ID` of that cluster, if there are several")
	flags.StringVar(&f.config.ControllerNamespace, "controller-namespace", "",
		"the `NAMESPACE` of the Leases, and of the ingress classes' Services (default the Pod's, or the first context's)")
	flags.StringSliceVar(&f.config.Namespaces, "watch-namespaces", nil, "read only these `NAMESPACES`, and the controller's")
	flags.StringVar(&f.selector, "watch-namespace-selector", "", "read only the namespaces with these `LABELS`, and the controller's")
	flags.DurationVar(&f.config.LeaseDuration, "lease-duration", controller.DefaultLeaseDuration, "how long it takes to notice that a replica has died")
	forClusters := []string{
		"kubeconfig", "in-cluster", "in-cluster-id", "controller-namespace", "watch-namespaces", "watch-namespace-selector", "lease-duration",
	}
	for _, name := range forClusters {
		cmd.MarkFlagsMutuallyExclusive("filename", name)
	}
}

func (f *clusterFlags) given() bool { return f.inCluster || len(f.kubeconfigs) > 0 }

// A server is how to reach one cluster.
type server struct {
	id     string
	config *rest.Config
	// namespace is the Pod's or the context's.
	namespace string
}

// load returns the clusters, and a configuration with what the flags say. More kubeconfigs may
// be among the arguments, which is where a shell puts the rest of "--kubeconfig *.yaml".
func (f *clusterFlags) load(args []string) ([]server, controller.Config, error) {
	servers, err := f.servers(args)
	if err != nil {
		return nil, f.config, err
	}
	config := f.config
	switch {
	case f.isSet("watch-namespaces") && len(config.Namespaces) == 0 || f.isSet("watch-namespace-selector") && strings.TrimSpace(f.selector) == "":
		return nil, config, errors.New("the namespaces to watch are empty; leave the flag out to watch all")
	case f.isSet("lease-duration") && config.LeaseDuration == 0:
		return nil, config, errors.New("--lease-duration must not be zero")
	}
	config.ControllerNamespace = cmp.Or(config.ControllerNamespace, servers[0].namespace)
	for _, namespace := range append([]string{config.ControllerNamespace}, config.Namespaces...) {
		if faults := validation.IsDNS1123Label(namespace); len(faults) > 0 {
			return nil, config, fmt.Errorf("the namespace %q is invalid: %s", namespace, faults[0])
		}
	}
	if f.selector != "" {
		if config.NamespaceSelector, err = labels.Parse(f.selector); err != nil {
			return nil, config, fmt.Errorf("--watch-namespace-selector: %w", err)
		}
	}
	return servers, config, nil
}

func (f *clusterFlags) servers(args []string) (servers []server, err error) {
	if f.inCluster {
		own, err := ownServer(f.inClusterID)
		if err != nil {
			return nil, fmt.Errorf("--in-cluster: %w", err)
		}
		servers = append(servers, own)
	} else if f.inClusterID != "" {
		return nil, errors.New("--in-cluster-id needs --in-cluster")
	}
	written := slices.Concat(f.kubeconfigs, args)
	for _, text := range written {
		loaded, err := loadKubeconfig(text, len(written) == 1 && !f.inCluster)
		if err != nil {
			return nil, fmt.Errorf("--kubeconfig %s: %w", text, err)
		}
		for _, other := range servers {
			if other.id == loaded.id {
				return nil, fmt.Errorf("two clusters have the id %q; give each its own with --kubeconfig ID=FILE", loaded.id)
			}
		}
		servers = append(servers, loaded)
	}
	return servers, nil
}

func ownServer(id string) (server, error) {
	config, err := rest.InClusterConfig()
	if err != nil {
		return server{}, err
	}
	// With no file to load, this is the Pod's.
	namespace, _, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(&clientcmd.ClientConfigLoadingRules{}, &clientcmd.ConfigOverrides{}).Namespace()
	return server{id, config, namespace}, err
}

// loadKubeconfig names a cluster after its context, unless it has an id or is the only one.
func loadKubeconfig(text string, isOnly bool) (loaded server, err error) {
	id, path, hasID := strings.Cut(text, "=")
	if !hasID || strings.Contains(id, "/") {
		id, path, hasID = "", text, false
	}
	if path == "" {
		return loaded, errors.New("name a file")
	}
	file, err := (&clientcmd.ClientConfigLoadingRules{ExplicitPath: path}).Load()
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return loaded, err
	case err != nil: // the decoder's own error may quote a token
		return loaded, errors.New("it cannot be read as a kubeconfig; kubectl config view can say why")
	case file.CurrentContext == "":
		return loaded, errors.New("it has no current-context; set one with kubectl config use-context")
	}
	if loaded.id = id; !hasID && !isOnly {
		loaded.id = file.CurrentContext
	}
	client := clientcmd.NewDefaultClientConfig(*file, &clientcmd.ConfigOverrides{})
	if loaded.config, err = client.ClientConfig(); err != nil {
		return loaded, err
	}
	loaded.namespace, _, err = client.Namespace()
	return loaded, err
}
