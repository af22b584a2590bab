package main

import (
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/internal/audit"
	"github.com/xdskit/xdskit/internal/compare"
	"github.com/xdskit/xdskit/internal/explain"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

type diffCommand struct {
	input inputFlags
	proxy proxyFlags
}

func newDiffCommand() *cobra.Command {
	c := &diffCommand{}
	cmd := &cobra.Command{
		Use:   "diff OLD NEW [PROXY]",
		Short: "Show what changes between two sets of manifests, and which connections that drains",
		Long: "Show what changes between two sets of manifests, and which connections that drains. OLD and NEW are\n" +
			"each a file, a folder, or - for standard input. Without PROXY it covers every proxy of either.\n" +
			"It exits 0 if nothing differs, 1 if something does, and 2 if it cannot run.\n" + proxyUsage,
		Example: "  xdskit diff examples/quickstart examples/quickstart-v2\n" +
			"  git show main:deploy/shop.yaml | xdskit diff - deploy/shop.yaml --assume-refs\n" +
			"  helm template shop | xdskit diff released/ - --gateway infra/edge",
		Args: checkDiffArgs,
		RunE: c.run,
	}
	c.input.registerOptions(cmd)
	c.proxy.register(cmd)
	return cmd
}

func checkDiffArgs(_ *cobra.Command, args []string) error {
	switch {
	case len(args) != 2:
		return errors.New("name two sets of manifests, as in: xdskit diff OLD NEW; each is a file, a folder, or - for standard input")
	case args[0] == "-" && args[1] == "-":
		return errors.New("only one of OLD and NEW can be standard input")
	}
	return nil
}

// side is OLD or NEW.
type side struct {
	set          model.Set
	proxies      []model.Proxy
	translations *cache.Cache
	problems     []model.Problem
	reach        *explain.Reach
}

func (c *diffCommand) load(cmd *cobra.Command, path string, options model.Options) (s side, err error) {
	if s.set, s.problems, err = c.input.loader(cmd).Load(path); err != nil {
		return s, err
	}
	if s.proxies, err = translate.Proxies(s.set, options); err != nil {
		return s, err
	}
	if _, isNamed := c.proxy.named(c.input.namespace); !isNamed {
		s.proxies = append(s.proxies, audit.Sidecars(s.set)...)
	}
	s.reach = explain.NewReach(explain.NewSources(s.set))
	if s.translations, err = cache.New(options); err != nil {
		return s, err
	}
	s.translations.Store(s.set)
	return s, nil
}

// translate also adds the result's problems to the side's.
func (s *side) translate(proxy model.Proxy) (*translate.Result, error) {
	result, err := s.translations.Get(proxy)
	if err == nil {
		s.problems = append(s.problems, result.Problems()...)
		s.reach.Add(result, proxy.ClusterID)
	}
	return result, err
}

func (s *side) distinctProblems() []model.Problem {
	return slices.Compact(slices.SortedFunc(slices.Values(slices.Concat(s.problems, s.reach.Problems())), model.Problem.Compare))
}

func (c *diffCommand) run(cmd *cobra.Command, args []string) error {
	options, err := c.input.options()
	if err != nil {
		return err
	}
	options.Listeners.ScopedRoutes = false // they change no traffic, and would show a wildcard host's change in each
	before, err := c.load(cmd, args[0], options)
	if err != nil {
		return err
	}
	after, err := c.load(cmd, args[1], options)
	if err != nil {
		return err
	}
	choices := slices.Concat(before.proxies, slices.DeleteFunc(after.proxies, func(p model.Proxy) bool { return slices.Contains(before.proxies, p) }))
	proxies, err := c.proxy.chooseAll(choices, c.input.namespace)
	if errors.Is(err, errNoProxy) { // the problems say what is missing
		printProblems(cmd, slices.Concat(after.problems, after.translations.Problems()))
	}
	if err != nil {
		return err
	}
	report := diffReport{palette: paletteFor(cmd.OutOrStdout())}
	for _, proxy := range proxies {
		noteMistypedNamespace(cmd, proxy, before.set, after.set)
		resources, err := compareSides(proxy, &before, &after)
		if err != nil {
			return err
		}
		report.add(proxy, resources)
	}
	report.gone, report.appeared = compare.Problems(before.distinctProblems(), after.distinctProblems())
	if _, err := io.WriteString(cmd.OutOrStdout(), report.String()); err != nil {
		return err
	}
	noteMissingReferences(cmd, slices.Concat(before.problems, after.problems))
	if !report.isEmpty() {
		return errFound
	}
	return nil
}

func compareSides(proxy model.Proxy, before, after *side) ([]compare.Resource, error) {
	from, err := before.translate(proxy)
	if err != nil {
		return nil, err
	}
	to, err := after.translate(proxy)
	if err != nil {
		return nil, err
	}
	return compare.Results(proxy, from, to)
}
