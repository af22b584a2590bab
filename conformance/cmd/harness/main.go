// Harness runs one conformance suite against xdskit, in a cluster that it makes for the purpose.
// The script conformance/run builds what it needs, and starts it in namespaces of its own.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
)

type config struct {
	// Folders.
	bin, kubeBin, module, logs string

	envoy   string
	version string

	suite      suite
	tests      []string // none means all
	suiteFlags []string
}

func main() {
	if err := parseAndRun(); err != nil {
		fmt.Fprintln(os.Stderr, "conformance:", err)
		os.Exit(1)
	}
}

func parseAndRun() error {
	var c config
	flag.StringVar(&c.bin, "bin", "", "the `folder` of xdskit, the suites and images/")
	flag.StringVar(&c.kubeBin, "kube-bin", "", "the `folder` of etcd, kube-apiserver and kube-controller-manager")
	flag.StringVar(&c.module, "module", "", "the `folder` of the Go module that has the suite's CRDs")
	flag.StringVar(&c.logs, "logs", "", "the `folder` for logs and the report")
	flag.StringVar(&c.envoy, "envoy", "", "the `path` of Envoy")
	flag.StringVar(&c.version, "version", "", "xdskit's version, for the report")
	flag.Parse()

	switch flag.Arg(0) {
	case "gatewayapi":
		c.suite = gatewayAPISuite()
	case "knative":
		c.suite = knativeSuite()
	default:
		return errors.New("want gatewayapi or knative, then [TEST...] [-- SUITE-FLAG...]")
	}
	c.tests = flag.Args()[1:]
	if i := slices.Index(c.tests, "--"); i >= 0 {
		c.tests, c.suiteFlags = c.tests[:i], c.tests[i+1:]
	}

	// It changes the network and the mounts, and counts on the kernel to end its children.
	if os.Getpid() != 1 {
		return errors.New("the harness needs namespaces of its own; start it with conformance/run")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	return run(ctx, c)
}
