package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"testing"
	"text/tabwriter"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func (c choice[T]) choices() []string { return c.words }

// Scripts rely on the record: a line may be added, or gain a word, but not change otherwise.
func TestFlagsAreAsRecorded(t *testing.T) {
	const record = "testdata/flags.txt"
	var current strings.Builder
	table := tabwriter.NewWriter(&current, 0, 0, 2, ' ', 0)
	listFlags(table, newRootCommand())
	if err := table.Flush(); err != nil {
		t.Fatal(err)
	}
	if *update {
		if err := os.WriteFile(record, []byte(current.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	recorded, err := os.ReadFile(record)
	if err != nil {
		t.Fatal(err)
	}
	if diff := gocmp.Diff(string(recorded), current.String()); diff != "" {
		t.Errorf("the flags differ from %s; if this only adds to them, run the test with -update (-recorded +now):\n%s", record, diff)
	}
}

// listFlags writes each flag's names, type and default. A stringSlice splits at commas, and a stringArray does not.
func listFlags(table *tabwriter.Writer, cmd *cobra.Command) {
	cmd.InitDefaultVersionFlag()
	_, _ = fmt.Fprintln(table, cmd.CommandPath())
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		names, takes := "--"+flag.Name, cmp.Or(flag.Value.Type(), "text")
		if flag.Shorthand != "" {
			names += ", -" + flag.Shorthand
		}
		if c, isChoice := flag.Value.(interface{ choices() []string }); isChoice {
			takes = strings.Join(c.choices(), "|")
		}
		_, _ = fmt.Fprintf(table, "  %s\t%s\t%s\n", names, takes, cmp.Or(flag.DefValue, `""`))
	})
	for _, sub := range cmd.Commands() {
		listFlags(table, sub)
	}
}
