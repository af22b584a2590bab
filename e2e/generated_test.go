//go:build e2e

package e2e

import (
	"fmt"
	"testing"

	"github.com/xdskit/xdskit/bootstrap"
	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/internal/generate"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

func TestGeneratedInputsLoad(t *testing.T) {
	t.Parallel()
	for seed := range uint64(12) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := generate.New(seed)
			options := random.Options()
			options.AssumeRefs = false // a static configuration needs its secrets
			set, err := model.NewSet(append(random.Objects(150), random.Broken(), random.Broken())...)
			must(t, err)
			result, err := translate.Build(set, generate.Proxies()[int(seed)%len(generate.Proxies())], options)
			must(t, err)
			static, err := bootstrap.Static(result, bootstrap.StaticOptions{})
			must(t, err)
			must(t, envoytest.Validate(t, static))
		})
	}
}
