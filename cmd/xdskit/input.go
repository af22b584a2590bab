package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/manifest"
	"github.com/xdskit/xdskit/model"
)

// inputFlags say what to translate, and how.
type inputFlags struct {
	paths      []string
	namespace  string
	config     string
	assumeRefs bool
	resolve    []string
}

func (f *inputFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVarP(&f.paths, "filename", "f", nil, "a `PATH` to read: a file, a folder, or - for standard input")
	f.registerOptions(cmd)
}

// registerOptions is for a command that takes its paths as arguments.
func (f *inputFlags) registerOptions(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVarP(&f.namespace, "namespace", "n", "default", "the `NAMESPACE` of objects that have none")
	flags.StringVar(&f.config, "config", "", "a YAML `FILE` of options")
	flags.BoolVar(&f.assumeRefs, "assume-refs", false, "treat missing Services and Secrets as present")
	flags.StringArrayVar(&f.resolve, "resolve", nil, "give a Service's port an endpoint, as `SERVICE:PORT=ADDR`")
}

// allPaths adds the arguments, which is where a shell puts the rest of "-f *.yaml".
func (f *inputFlags) allPaths(args []string) ([]string, error) {
	if len(f.paths) == 0 {
		return nil, errors.New("name the manifests with -f PATH")
	}
	return slices.Concat(f.paths, args), nil
}

func (f *inputFlags) loader(cmd *cobra.Command) *manifest.Loader {
	return &manifest.Loader{Namespace: f.namespace, Stdin: cmd.InOrStdin()}
}

func (f *inputFlags) options() (options model.Options, err error) {
	if err := check.Label(f.namespace); err != nil {
		return options, fmt.Errorf("--namespace: %w", err)
	}
	if f.config != "" {
		if options, err = manifest.LoadOptions(f.config); err != nil {
			return options, err
		}
	}
	options.AssumeRefs = options.AssumeRefs || f.assumeRefs
	for _, text := range f.resolve {
		resolution, err := parseResolution(text, f.namespace, options.ClusterDomain)
		if err != nil {
			return options, fmt.Errorf("--resolve %s: %w", text, err)
		}
		options.Backends.Resolve = append(options.Backends.Resolve, resolution)
	}
	return options, nil
}

func printProblems(cmd *cobra.Command, problems []model.Problem) {
	for _, problem := range problems {
		cmd.PrintErrln(problem)
	}
	noteMissingReferences(cmd, problems)
}

func noteMissingReferences(cmd *cobra.Command, problems []model.Problem) {
	if slices.ContainsFunc(problems, isMissingReference) {
		note(cmd, "--assume-refs treats missing Services and Secrets as present, and --resolve SERVICE:PORT=ADDR supplies an endpoint")
	}
}

func isMissingReference(problem model.Problem) bool {
	return problem.Reason == model.ServiceNotFound || problem.Reason == model.SecretNotFound
}

// load reads the options, and the manifests of -f and morePaths.
func (f *inputFlags) load(cmd *cobra.Command, morePaths []string) (set model.Set, options model.Options, problems []model.Problem, err error) {
	paths, err := f.allPaths(morePaths)
	if err != nil {
		return set, options, nil, err
	}
	if options, err = f.options(); err != nil {
		return set, options, nil, err
	}
	set, problems, err = f.loader(cmd).Load(paths...)
	return set, options, problems, err
}
