package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// rootTest is the one test function of each suite's binary. The suite's tests are its subtests.
const rootTest = "TestSuite"

// A suite is a test binary, and what it expects to find.
type suite struct {
	binary string
	// crds is a pattern for files in the suite's module.
	crds string
	// options are xdskit's, in YAML. Empty means the defaults.
	options string
	// prepare runs once xdskit has been started.
	prepare func(context.Context, *harness) error
	flags   func(*harness) []string
}

func (h *harness) runSuite(ctx context.Context) error {
	path := filepath.Join(h.logs, "suite.log")
	log, err := os.Create(path)
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, filepath.Join(h.bin, h.suite.binary), slices.Concat(
		[]string{"-test.v", "-test.timeout=1h", "-test.run=" + testPattern(h.tests)},
		h.suite.flags(h),
		h.suiteFlags,
	)...)
	cmd.Env = []string{"KUBECONFIG=" + h.cluster.Kubeconfig}
	cmd.Dir = h.logs
	var output bytes.Buffer
	cmd.Stdout = io.MultiWriter(log, &output)
	cmd.Stderr = cmd.Stdout

	slog.Info("running the suite", "log", path)
	started := time.Now()
	if err = cmd.Run(); err != nil {
		err = fmt.Errorf("the suite failed with %w; see %s", err, path)
	}
	results := parseResults(output.String())
	fmt.Printf("%s in %s\n", results, time.Since(started).Round(time.Second))
	return errors.Join(err, results.requireRan(h.tests), log.Close())
}

// testPattern selects tests by name. Unlike the Gateway API suite's own flag for that,
// it takes several, and leaves the features to be read from the GatewayClass.
func testPattern(tests []string) string {
	patterns := make([]string, len(tests))
	for i, test := range tests {
		patterns[i] = "^" + strings.ReplaceAll(regexp.QuoteMeta(rootTest+"/"+test), "/", "$/^") + "$"
	}
	return strings.Join(patterns, "|")
}
