package translate_test

import (
	"flag"
	"testing"

	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/xdstest"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func TestGolden(t *testing.T) {
	xdstest.Golden{
		Update: *update,
		Objects: []model.Object{
			xdstest.TLSSecret(t, "default", "shop-cert", "shop.apps.test"),
			xdstest.TLSSecret(t, "default", "apps-cert", "*.apps.test"),
			xdstest.TLSSecret(t, "certs", "shared-cert", "shared.test"),
			xdstest.TLSSecret(t, "certs", "private-cert", "private.test"),
		},
	}.Run(t, "../testdata/golden")
}
