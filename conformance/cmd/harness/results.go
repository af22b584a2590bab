package main

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// results holds the names of a suite's tests, by outcome.
type results struct {
	passed, failed, skipped []string
}

// resultLine goes by indentation, since a slash in a name need not mean a subtest.
var resultLine = regexp.MustCompile(`(?m)^    --- (PASS|FAIL|SKIP): ` + rootTest + `/(\S+)`)

// parseResults reads the output of a test binary that ran with -test.v.
func parseResults(output string) results {
	var r results
	for _, match := range resultLine.FindAllStringSubmatch(output, -1) {
		switch outcome, name := match[1], match[2]; outcome {
		case "PASS":
			r.passed = append(r.passed, name)
		case "FAIL":
			r.failed = append(r.failed, name)
		case "SKIP":
			r.skipped = append(r.skipped, name)
		}
	}
	return r
}

// requireRan keeps a misspelt or unsupported test from looking like a success.
func (r results) requireRan(tests []string) error {
	var errs []error
	for _, test := range tests {
		if !slices.Contains(r.passed, test) && !slices.Contains(r.failed, test) {
			errs = append(errs, fmt.Errorf("the test %s did not run", test))
		}
	}
	return errors.Join(errs...)
}

func (r results) String() string {
	var text strings.Builder
	if len(r.skipped) > 0 {
		fmt.Fprintln(&text, "Skipped:", strings.Join(r.skipped, " "))
	}
	if len(r.failed) > 0 {
		fmt.Fprintln(&text, "Failed:", strings.Join(r.failed, " "))
	}
	fmt.Fprintf(&text, "%d passed, %d failed and %d skipped", len(r.passed), len(r.failed), len(r.skipped))
	return text.String()
}
