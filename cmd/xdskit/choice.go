package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/xdskit/xdskit/internal/check"
)

// choice is a flag that takes one of a few words.
type choice[T ~string] struct {
	target *T
	words  []string
}

// registerChoice adds a flag that refuses any other word, suggests the nearest, and is
// completed by the shell. Its default is what target holds.
func registerChoice[T ~string](cmd *cobra.Command, target *T, name, shorthand, usage string, words ...T) {
	c := choice[T]{target: target}
	for _, word := range words {
		c.words = append(c.words, string(word))
	}
	cmd.Flags().VarP(c, name, shorthand, usage)
	completeFlag(cmd, name, cobra.FixedCompletions(c.words, cobra.ShellCompDirectiveNoFileComp))
}

func (c choice[T]) String() string { return string(*c.target) }

func (c choice[T]) Type() string { return "string" }

func (c choice[T]) Set(written string) error {
	i := slices.IndexFunc(c.words, func(word string) bool { return strings.EqualFold(word, written) })
	if i < 0 {
		last := len(c.words) - 1
		return fmt.Errorf("use %s or %s%s", strings.Join(c.words[:last], ", "), c.words[last], check.DidYouMean(check.Nearest(written, c.words...)))
	}
	*c.target = T(c.words[i])
	return nil
}
