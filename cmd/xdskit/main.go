// Command xdskit translates Kubernetes manifests into Envoy configuration.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
)

const (
	// exitFound says that a command has run, and found what it looks for: problems, failures or differences.
	exitFound     = 1
	exitCannotRun = 2
)

// errFound ends a command with exitFound. The command has said why.
var errFound = errors.New("found")

func main() {
	os.Exit(run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "xdskit",
		Short: "Translate Kubernetes manifests into Envoy configuration",
		Example: "  xdskit translate -f examples/quickstart                  # the xDS that a proxy would get\n" +
			"  xdskit check -f examples/quickstart                      # all that is wrong with the manifests\n" +
			"  xdskit diff examples/quickstart examples/quickstart-v2   # what an edit changes\n" +
			"  xdskit serve -f examples/quickstart                      # serve it to running proxies",
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(newTranslateCommand(), newServeCommand(), newBootstrapCommand())
	root.AddCommand(newExplainCommand(), newCheckCommand(), newTestCommand(), newDiffCommand(), newVersionCommand())
	root.SetFlagErrorFunc(explainFlagError)
	for _, cmd := range root.Commands() {
		completeFilesOnlyForPaths(cmd)
	}
	return root
}

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRootCommand()
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	if err := root.ExecuteContext(ctx); errors.Is(err, errFound) {
		return exitFound
	} else if err != nil {
		_, _ = fmt.Fprintln(stderr, "xdskit:", strings.TrimSpace(err.Error())) // there is nowhere else to say it
		return exitCannotRun
	}
	return 0
}

// note tells the user of a choice that was made for them.
func note(cmd *cobra.Command, format string, args ...any) {
	cmd.PrintErrf("note: "+format+"\n", args...)
}
