package main

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xdskit/xdskit/manifest"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

// completeFlag keeps the completion that a flag already has, if any.
func completeFlag(cmd *cobra.Command, name string, complete cobra.CompletionFunc) {
	_ = cmd.RegisterFlagCompletionFunc(name, complete) // that is its only error for a flag that exists
}

// completeFilesOnlyForPaths stops a shell from offering files for every other flag. It goes
// by the placeholder in the flag's help.
func completeFilesOnlyForPaths(cmd *cobra.Command) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if placeholder, _ := pflag.UnquoteUsage(flag); !strings.Contains(placeholder, "FILE") && !strings.Contains(placeholder, "PATH") {
			completeFlag(cmd, flag.Name, cobra.NoFileCompletions)
		}
	})
}

// completeProxies offers those of one kind in the manifests that the command line names so far.
func completeProxies(proxyKind model.ProxyKind) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
		set := inputSoFar(cmd, args)
		if (model.Proxy{Kind: proxyKind}).InMesh() {
			return namespacesOf(set), cobra.ShellCompDirectiveNoFileComp
		}
		proxies, _ := translate.Proxies(set, model.Options{}) // only options can be wrong
		var names []cobra.Completion
		for _, proxy := range proxies {
			if name := flagValueOf(proxy); proxy.Kind == proxyKind && name != "" {
				names = append(names, name)
			}
		}
		return slices.Compact(names), cobra.ShellCompDirectiveNoFileComp
	}
}

// inputSoFar is empty if the input cannot be read: a shell has no place for the reason.
func inputSoFar(cmd *cobra.Command, args []string) model.Set {
	paths, err := cmd.Flags().GetStringArray("filename")
	if err != nil { // the command takes its manifests as arguments
		paths = args
	}
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { // standard input or a pipe would block
		info, err := os.Stat(path)
		return err != nil || !info.IsDir() && !info.Mode().IsRegular()
	})
	namespace, _ := cmd.Flags().GetString("namespace")
	set, _, _ := (&manifest.Loader{Namespace: namespace}).Load(paths...)
	return set
}
