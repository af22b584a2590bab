// Package golden_test shows, in each review, what a change to a team's manifests does to Envoy.
package golden_test

import (
	"flag"
	"testing"

	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/xdstest"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func TestManifests(t *testing.T) {
	xdstest.Golden{
		// The cluster issues the certificate, so no key is in the repository.
		Objects: []model.Object{xdstest.TLSSecret(t, "shop", "shop-tls", "shop.example.com")},
		Update:  *update,
	}.Run(t, "testdata")
}
