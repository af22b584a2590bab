//go:build e2e

package e2e

import (
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
)

// A download is a document that a client asks for, and the encoding that it must come in.
type download struct {
	mediaType string
	size      int
	// accepted is gzip if empty.
	accepted string
	tagged   bool
	encoding string
}

func serveDocuments(t *testing.T, s ingressScenario) ingressProxy {
	t.Helper()
	documents := envoytest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		size, _ := strconv.Atoi(r.Header.Get("X-Size"))
		w.Header().Set("Content-Type", r.Header.Get("X-Type"))
		w.Header().Set("Content-Length", strconv.Itoa(size))
		if r.Header.Get("X-Tagged") == "true" {
			w.Header().Set("ETag", `"1"`)
		}
		_, _ = io.WriteString(w, strings.Repeat("x", size)) // the client checks that it came
	}))
	s.manifests, s.objects = []string{serviceFor("a", documents)}, ingresses(ingressOf{name: "web"})
	return s.serve(t)
}

func (p ingressProxy) download(t *testing.T, d download) (body string) {
	t.Helper()
	got := p.visit(t, visit{host: "web.test", headers: []string{
		"X-Type: " + d.mediaType, fmt.Sprint("X-Size: ", d.size), fmt.Sprint("X-Tagged: ", d.tagged), "Accept-Encoding: " + cmp.Or(d.accepted, "gzip"),
	}})
	equal(t, fmt.Sprintf("encoding of %+v", d), got.Header.Get("Content-Encoding"), d.encoding)
	if got.Header.Get("Content-Encoding") == "gzip" {
		reader, err := gzip.NewReader(strings.NewReader(got.Body))
		must(t, err)
		plain, err := io.ReadAll(reader)
		must(t, err)
		equal(t, "size when unpacked", len(plain), d.size)
	}
	return got.Body
}

// A gzip header tells whether the level was the lowest or the highest.
const (
	gzipLevelAt  = 8
	gzipSmallest = 2
	gzipFastest  = 4
)

func TestIngressConfigCompression(t *testing.T) {
	t.Parallel()
	const html, css, csv, png = "text/html; charset=utf-8", "text/css", "text/csv", "image/png"
	higress := func(gzip string) ingressScenario {
		return ingressScenario{dialect: model.Higress, config: map[string]string{"higress": "gzip: {" + gzip + "}"}}
	}
	invalid := higress("minContentLength: 10, windowBits: 99")
	invalid.problems = []model.Reason{model.InvalidValue}
	for name, c := range map[string]struct {
		scenario  ingressScenario
		level     byte
		downloads []download
	}{
		"nginx by default": {downloads: []download{{mediaType: html, size: 5000, accepted: "gzip, br"}}},
		"nginx with both": {ingressScenario{config: map[string]string{"use-gzip": "true", "enable-brotli": "true"}}, gzipFastest, []download{
			{mediaType: css, size: 256, encoding: "gzip"},
			{mediaType: css, size: 255},
			{mediaType: png, size: 5000},
			{mediaType: html, size: 5000, tagged: true, encoding: "gzip"},
			{mediaType: html, size: 5000, accepted: "identity"},
			{mediaType: html, size: 5000, accepted: "gzip, deflate, br", encoding: "br"},
			{mediaType: html, size: 20, accepted: "br", encoding: "br"},
			{mediaType: html, size: 19, accepted: "br"},
		}},
		"nginx tuned": {ingressScenario{config: map[string]string{
			"use-gzip": "true", "gzip-level": "9", "gzip-min-length": "100", "gzip-types": csv,
			"enable-brotli": "true", "brotli-level": "11", "brotli-min-length": "1000", "brotli-types": "*",
		}}, gzipSmallest, []download{
			{mediaType: csv, size: 100, encoding: "gzip"},
			{mediaType: html, size: 100, encoding: "gzip"},
			{mediaType: css, size: 5000},
			{mediaType: png, size: 1000, accepted: "br", encoding: "br"},
			{mediaType: png, size: 999, accepted: "br"},
		}},
		"Higress by default": {ingressScenario{dialect: model.Higress}, gzipSmallest, []download{
			{mediaType: html, size: 1024, encoding: "gzip"},
			{mediaType: html, size: 1023},
			{mediaType: html, size: 5000, tagged: true},
			{mediaType: csv, size: 5000},
		}},
		"Higress without": {scenario: higress("enable: false"), downloads: []download{{mediaType: html, size: 5000}}},
		"Higress tuned": {higress(`minContentLength: 100, contentType: [text/csv], disableOnEtagHeader: false, compressionLevel: BEST_SPEED,
  memoryLevel: 9, windowBits: 15, chunkSize: 8192, compressionStrategy: FILTERED`), gzipFastest, []download{
			{mediaType: csv, size: 100, tagged: true, encoding: "gzip"},
			{mediaType: html, size: 5000},
		}},
		"Higress with a fault": {invalid, gzipSmallest, []download{{mediaType: html, size: 1024, encoding: "gzip"}, {mediaType: html, size: 100}}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := serveDocuments(t, c.scenario)
			for _, d := range c.downloads {
				if body := p.download(t, d); d.encoding == "gzip" {
					equal(t, "mark of the level", body[gzipLevelAt], c.level)
				}
			}
		})
	}
}
