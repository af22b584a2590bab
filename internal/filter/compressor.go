package filter

import (
	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	brotliv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/compression/brotli/compressor/v3"
	gzipv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/compression/gzip/compressor/v3"
	compressorv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/compressor/v3"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/route"
)

// Compressor compresses responses for the clients that accept that. Zero numbers are left to Envoy.
type Compressor struct {
	// Brotli is in place of gzip.
	Brotli bool
	// Types are the media types to compress. "*" stands for all.
	Types    []string
	MinBytes uint32
	// SkipTagged leaves alone the responses with an ETag.
	SkipTagged bool
	// Level is up to 9 for gzip, and 11 for Brotli.
	Level uint32
	// These are zlib's. Strategy is a name such as "FILTERED".
	MemoryLevel, WindowBits, ChunkSize uint32
	Strategy                           string
}

// Validate reports all that would make Envoy refuse the filter.
func (c Compressor) Validate() error {
	var faults check.Faults
	_, known := gzipv3.Gzip_CompressionStrategy_value[c.Strategy]
	faults.Require(known || c.Strategy == "", "compressionStrategy", "must be DEFAULT_STRATEGY, FILTERED, HUFFMAN_ONLY, RLE or FIXED")
	faults.Require(c.Level <= 9 || c.Brotli && c.Level <= 11, "compressionLevel", "is too high")
	faults.Require(c.MemoryLevel <= 9, "memoryLevel", "must be 1 to 9")
	faults.Require(c.WindowBits == 0 || c.WindowBits >= 9 && c.WindowBits <= 15, "windowBits", "must be 9 to 15")
	faults.Require(c.ChunkSize == 0 || c.ChunkSize >= 4096 && c.ChunkSize <= 65536, "chunkSize", "must be 4096 to 65536")
	for i, mediaType := range c.Types {
		faults.AddItem("contentType", i, check.Name(mediaType))
	}
	return faults.Err()
}

func (c Compressor) filter() listener.HTTPFilter {
	common := &compressorv3.Compressor_CommonDirectionConfig{MinContentLength: ifSet(c.MinBytes)}
	for _, mediaType := range c.Types {
		matcher := route.ValueExact.Build(mediaType, route.Site{})
		if mediaType == "*" {
			matcher = route.ValueRegex.Build(".*", route.Site{})
		}
		common.ContentTypeMatcher = append(common.ContentTypeMatcher, matcher)
	}
	library := c.library()
	return listener.HTTPFilter{Name: "xdskit." + library.Name, Config: &compressorv3.Compressor{
		CompressorLibrary:       library,
		ResponseDirectionConfig: &compressorv3.Compressor_ResponseDirectionConfig{CommonConfig: common, DisableOnEtagHeader: c.SkipTagged},
		ChooseFirst:             c.Brotli, // browsers list gzip first, with the same weight
	}}
}

func (c Compressor) library() *corev3.TypedExtensionConfig {
	if c.Brotli {
		return wire.Extension("brotli", &brotliv3.Brotli{Quality: ifSet(c.Level)})
	}
	return wire.Extension("gzip", &gzipv3.Gzip{
		CompressionLevel:    gzipv3.Gzip_CompressionLevel(c.Level),
		CompressionStrategy: gzipv3.Gzip_CompressionStrategy(gzipv3.Gzip_CompressionStrategy_value[c.Strategy]),
		MemoryLevel:         ifSet(c.MemoryLevel),
		WindowBits:          ifSet(c.WindowBits),
		ChunkSize:           ifSet(c.ChunkSize),
	})
}

func ifSet(n uint32) *wrapperspb.UInt32Value {
	if n == 0 {
		return nil
	}
	return wrapperspb.UInt32(n)
}
