package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/model"
)

// explainFlagError rewords what the flag parser refuses, for every command.
func explainFlagError(cmd *cobra.Command, err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return fmt.Errorf("--%s %s: %w", invalid.GetFlag().Name, cmp.Or(invalid.GetValue(), `""`), invalid.Unwrap())
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		// A long flag with one dash is taken for a run of short ones.
		written, _, _ := strings.Cut(cmp.Or(unknown.GetSpecifiedShortnames(), unknown.GetSpecifiedName()), "=")
		if nearest := nearestFlag(cmd, written); nearest != "" && len(written) > 1 {
			return fmt.Errorf("%w%s", err, check.DidYouMean("--"+nearest))
		}
	}
	return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
}

// nearestFlag also knows a flag by its start, as --ingress for --ingress-class.
func nearestFlag(cmd *cobra.Command, written string) string {
	var names []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	if i := slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(name, written) }); i >= 0 && len(written) > 2 {
		return names[i]
	}
	return check.Nearest(written, names...)
}

// nearestProxy goes by the name, since a slip may also be in the namespace or the kind.
func nearestProxy(written model.Proxy, choices []model.Proxy) (model.Proxy, bool) {
	var names []string
	for _, choice := range choices {
		names = append(names, choice.Name)
	}
	name := check.Nearest(written.Name, names...)
	for _, isAlike := range []func(model.Proxy) bool{
		func(choice model.Proxy) bool {
			return choice.Kind == written.Kind && choice.Namespace == written.Namespace
		},
		func(choice model.Proxy) bool { return choice.Namespace == written.Namespace },
		func(model.Proxy) bool { return true },
	} {
		if i := slices.IndexFunc(choices, func(choice model.Proxy) bool { return choice.Name == name && isAlike(choice) }); i >= 0 && name != "" {
			return choices[i], true
		}
	}
	return model.Proxy{}, false
}

// noteMistypedNamespace is no error, since any namespace may have the mesh's proxies.
func noteMistypedNamespace(cmd *cobra.Command, proxy model.Proxy, sets ...model.Set) {
	if !proxy.InMesh() {
		return
	}
	if known := namespacesOf(sets...); !slices.Contains(known, proxy.Namespace) {
		if suggestion := check.DidYouMean(check.Nearest(proxy.Namespace, known...)); suggestion != "" {
			note(cmd, "the input has nothing in the namespace %s%s", proxy.Namespace, suggestion)
		}
	}
}

func namespacesOf(sets ...model.Set) []string {
	found := map[string]bool{}
	for _, set := range sets {
		for key := range set.All() {
			found[key.Namespace] = true
		}
	}
	delete(found, "")
	return slices.Sorted(maps.Keys(found))
}
