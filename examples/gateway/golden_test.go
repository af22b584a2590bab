package main

import (
	"flag"
	"testing"

	"github.com/xdskit/xdskit/xdstest"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func TestManifests(t *testing.T) {
	xdstest.Golden{Options: gatewayOptions(), Paths: []string{"manifests"}, Update: *update}.Check(t, "testdata")
}
