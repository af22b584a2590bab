package main

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/xdskit/xdskit/bootstrap"
	"github.com/xdskit/xdskit/internal/render"
	"github.com/xdskit/xdskit/internal/workload"
	"github.com/xdskit/xdskit/manifest"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

// BenchmarkCommand measures reading, printing and whole commands at 5,000 apps. The
// metric x-parse is the time as a multiple of the YAML library's bare parse of the input.
func BenchmarkCommand(b *testing.B) {
	must := func(err error) {
		b.Helper()
		if err != nil {
			b.Fatal(err)
		}
	}
	documents, err := workload.Documents(workload.Hosts, 5000)
	must(err)
	input := bytes.Join(documents, nil)
	var parseTime float64
	measure := func(name string, work func() error) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := work(); err != nil {
					b.Fatal(err)
				}
			}
			each := b.Elapsed().Seconds() / float64(b.N)
			if name == "parse" {
				parseTime = each
			}
			if parseTime > 0 {
				b.ReportMetric(each/parseTime, "x-parse")
			}
		})
	}
	load := func() (model.Set, error) {
		set, _, err := (&manifest.Loader{Stdin: bytes.NewReader(input)}).Load("-")
		return set, err
	}

	measure("parse", func() error { return parseBare(input) })
	measure("load", func() error { return errorOf(load()) })
	for _, args := range []string{"translate -o yaml", "translate -o json", "translate -o bootstrap", "translate -o status", "check"} {
		measure(args, func() error {
			var stderr strings.Builder
			if run(b.Context(), strings.Fields(args+" -f -"), bytes.NewReader(input), io.Discard, &stderr) != 0 {
				return errors.New(stderr.String())
			}
			return nil
		})
	}

	set, err := load()
	must(err)
	result, err := translate.Build(set, workload.Proxy(), model.Options{})
	must(err)
	statuses, err := translate.Statuses(set, model.Options{}, workload.Proxy())
	must(err)
	measure("print yaml", func() error {
		resources, err := render.Result(result)
		return errors.Join(err, errorOf(render.YAML(resources)))
	})
	measure("print json", func() error {
		resources, err := render.Result(result)
		return errors.Join(err, errorOf(render.JSON(resources)))
	})
	measure("print bootstrap", func() error {
		static, staticErr := bootstrap.Static(result, bootstrap.StaticOptions{})
		encoded, err := render.Message(static)
		return errors.Join(staticErr, err, errorOf(render.JSON(encoded)))
	})
	measure("print status", func() error {
		shown, err := render.Statuses(statuses.All())
		return errors.Join(err, errorOf(render.YAML(shown)))
	})
}

func errorOf[T any](_ T, err error) error { return err }

func parseBare(input []byte) error {
	for decoder := yaml.NewDecoder(bytes.NewReader(input)); ; {
		if err := decoder.Decode(new(yaml.Node)); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}
