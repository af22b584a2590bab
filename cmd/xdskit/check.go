package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/xdskit/xdskit/internal/audit"
	"github.com/xdskit/xdskit/internal/render"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

// effectNames are the values of --fail-on, from the mildest. No problem has the last.
var effectNames = []string{string(model.Ignored), string(model.Approximated), string(model.Dropped), string(model.AnswersError), "never"}

type checkCommand struct {
	subjectFlags
	output, failOn string
}

func newCheckCommand() *cobra.Command {
	c := &checkCommand{output: "text", failOn: effectNames[0]}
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
	registerChoice(cmd, &c.output, "output", "o", "the `FORMAT`: text or json", "text", "json")
	registerChoice(cmd, &c.failOn, "fail-on", "", "the mildest `EFFECT` that exits 1: "+strings.Join(effectNames, ", "), effectNames...)
	return cmd
}

func (c *checkCommand) run(cmd *cobra.Command, args []string) error {
	set, options, loadProblems, err := c.input.load(cmd, args)
	if err != nil {
		return err
	}
	if set.Len()+len(loadProblems) == 0 { // as when the command before a pipe has failed
		return errors.New("the input holds no object to check")
	}
	proxies, err := c.proxies(cmd, set, options)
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
	threshold := slices.Index(effectNames, c.failOn)
	if slices.ContainsFunc(found.Problems, func(p model.Problem) bool { return slices.Index(effectNames, string(p.Effect)) >= threshold }) {
		return errFound
	}
	return nil
}

// proxies returns the named one, or else all.
func (c *checkCommand) proxies(cmd *cobra.Command, set model.Set, options model.Options) ([]model.Proxy, error) {
	all, err := translate.Proxies(set, options)
	if err != nil {
		return nil, err
	}
	if flagged, isNamed := c.proxy.named(c.input.namespace); isNamed {
		noteMistypedNamespace(cmd, flagged, set)
	} else if all = append(all, audit.Sidecars(set)...); len(all) == 0 {
		return nil, nil
	}
	return c.proxy.chooseAll(all, c.input.namespace)
}

func (c *checkCommand) print(cmd *cobra.Command, found audit.Findings) error {
	if c.output == "json" {
		encoded, err := render.JSON(found.Document())
		if err == nil {
			_, err = cmd.OutOrStdout().Write(encoded)
		}
		return err
	}
	noteMissingReferences(cmd, found.Problems)
	if len(found.Proxies) == 0 {
		note(cmd, "the input has no Gateway, Ingress or rule for a mesh, so no route was checked; add one with -f")
	}
	_, err := fmt.Fprint(cmd.OutOrStdout(), found.Text(paletteFor(cmd.OutOrStdout())))
	return err
}
