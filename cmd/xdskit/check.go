package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/xdskit/xdskit/internal/audit"
	"github.com/xdskit/xdskit/internal/render"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

// The values of --fail-on, and the effects that they stand for, from the mildest.
var (
	effectNames = []string{"ignored", "approximated", "dropped", "error", "never"}
	effects     = []model.Effect{model.Ignored, model.Approximated, model.Dropped, model.AnswersError}
)

type checkCommand struct {
	subjectFlags
	output, failOn string
}

func newCheckCommand() *cobra.Command {
	c := &checkCommand{}
	cmd := &cobra.Command{
		Use:   "check -f PATH... [PROXY]",
		Short: "List every problem of some manifests, and the rules that can never match",
		Long: "List every problem of every proxy, and the rules that can never match. For Ingresses it counts the\n" +
			"annotations that are carried out, approximated and refused. It exits 1 if it finds a problem.\n" + proxyUsage,
		Example: "  xdskit check -f deploy/ --assume-refs\n" +
			"  kubectl get ingress -A -o yaml | xdskit check -f - --assume-refs --fail-on dropped",
		RunE: c.run,
	}
	c.register(cmd)
	cmd.Flags().StringVarP(&c.output, "output", "o", "text", "the `FORMAT`: text or json")
	cmd.Flags().StringVar(&c.failOn, "fail-on", effectNames[0], "the mildest `EFFECT` that exits 1: "+strings.Join(effectNames, ", "))
	return cmd
}

func (c *checkCommand) run(cmd *cobra.Command, args []string) error {
	threshold := slices.Index(effectNames, c.failOn)
	if threshold < 0 || c.output != "text" && c.output != "json" {
		return fmt.Errorf("-o takes text or json, and --fail-on one of %s", strings.Join(effectNames, ", "))
	}
	set, options, loadProblems, err := c.load(cmd, args)
	if err != nil {
		return err
	}
	proxies, err := c.proxies(set, options)
	if err != nil {
		return err
	}
	found, err := audit.Run(set, options, proxies)
	if err != nil {
		return err
	}
	found.Problems = append(loadProblems, found.Problems...)
	if err := c.print(cmd, found); err != nil {
		return err
	}
	if slices.ContainsFunc(found.Problems, func(p model.Problem) bool { return slices.Index(effects, p.Effect) >= threshold }) {
		return errFound
	}
	return nil
}

// proxies returns the named one, or else all.
func (c *checkCommand) proxies(set model.Set, options model.Options) ([]model.Proxy, error) {
	all, err := translate.Proxies(set, options)
	if err != nil {
		return nil, err
	}
	flagged, isNamed := c.proxy.named(c.input.namespace)
	if isNamed {
		chosen, err := c.proxy.choose(all, c.input.namespace)
		return []model.Proxy{chosen}, err
	}
	for i := range all {
		if all[i].Labels = flagged.Labels; all[i].Kind == model.Ingress {
			all[i].Dialect = flagged.Dialect
		}
	}
	return all, nil
}

func (c *checkCommand) print(cmd *cobra.Command, found audit.Findings) error {
	if c.output == "json" {
		encoded, err := render.JSON(found.Document())
		if err == nil {
			_, err = cmd.OutOrStdout().Write(encoded)
		}
		return err
	}
	printProblems(cmd, found.Problems)
	if len(found.Proxies) == 0 {
		note(cmd, "the input has no Gateway or Ingress, so no route was checked; add it, or ask for the mesh with --sidecar NS")
	}
	_, err := fmt.Fprint(cmd.OutOrStdout(), found.Summary(paletteFor(cmd.OutOrStdout())))
	return err
}
