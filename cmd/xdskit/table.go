package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/xdskit/xdskit/internal/explain"
)

type testCommand struct{ subjectFlags }

func newTestCommand() *cobra.Command {
	c := &testCommand{}
	cmd := &cobra.Command{
		Use:     "test -f PATH... [PROXY] TESTS",
		Short:   "Check a table of requests against what a proxy will do",
		Long:    "Check a YAML table of requests against what a proxy will do. It exits 1 if any fares otherwise.\n" + proxyUsage,
		Example: "  xdskit test -f examples/quickstart examples/requests/quickstart.yaml",
		RunE:    c.run,
	}
	c.register(cmd)
	return cmd
}

func (c *testCommand) run(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return errors.New("name the file with the table of requests")
	}
	last := len(args) - 1
	cases, err := explain.LoadTable(args[last])
	if err != nil {
		return err
	}
	s, err := c.translate(cmd, args[:last])
	if err != nil {
		return err
	}
	explainer, palette, failed := explain.New(s.result), paletteFor(cmd.OutOrStdout()), 0
	var report strings.Builder
	for _, one := range cases {
		differences, err := explainer.Expect(one.Request(), one.Want)
		if err != nil {
			return err
		}
		if len(differences) == 0 {
			report.WriteString(palette.Green("ok  ") + "  " + one.Title() + "\n")
			continue
		}
		failed++
		report.WriteString(palette.Red("FAIL") + "  " + one.Title() + "\n")
		for _, difference := range differences {
			fmt.Fprintf(&report, "      %s:%d: %s\n", args[last], one.Line, difference)
		}
	}
	if _, err := fmt.Fprintf(cmd.OutOrStdout(), "%s%d passed, %d failed\n", &report, len(cases)-failed, failed); err != nil || failed == 0 {
		return err
	}
	return errFound
}
