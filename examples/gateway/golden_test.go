package main

import (
	"flag"
	"testing"

	"github.com/xdskit/xdskit/xdstest"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// testdata/input is a link to manifests.
func TestManifests(t *testing.T) {
	xdstest.Golden{Options: gatewayOptions(), Update: *update}.Check(t, "testdata")
}
