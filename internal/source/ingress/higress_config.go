package ingress

import (
	"cmp"
	"maps"
	"math"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// higressDocument is the YAML in the key "higress" of its ConfigMap. Times are seconds, unless they say otherwise.
type higressDocument struct {
	Downstream struct {
		IdleTimeout            *uint32 `json:"idleTimeout"`
		RouteTimeout           uint32  `json:"routeTimeout"`
		MaxRequestHeadersKb    uint32  `json:"maxRequestHeadersKb"`
		ConnectionBufferLimits uint32  `json:"connectionBufferLimits"`
		HTTP2                  struct {
			MaxConcurrentStreams        uint32 `json:"maxConcurrentStreams"`
			InitialStreamWindowSize     uint32 `json:"initialStreamWindowSize"`
			InitialConnectionWindowSize uint32 `json:"initialConnectionWindowSize"`
		} `json:"http2"`
	} `json:"downstream"`
	Upstream struct {
		IdleTimeout            *uint32 `json:"idleTimeout"`
		ConnectionBufferLimits uint32  `json:"connectionBufferLimits"`
	} `json:"upstream"`
	Gzip             higressGzip    `json:"gzip"`
	Tracing          higressTracing `json:"tracing"`
	MCPServer        higressMCP     `json:"mcpServer"`
	AddXRealIPHeader bool           `json:"addXRealIpHeader"`
	// Envoy's own headers are always left out.
	DisableXEnvoyHeaders bool `json:"disableXEnvoyHeaders"`
}

type higressGzip struct {
	Enable              *bool    `json:"enable"`
	MinContentLength    uint32   `json:"minContentLength"`
	ContentType         []string `json:"contentType"`
	DisableOnEtagHeader *bool    `json:"disableOnEtagHeader"`
	MemoryLevel         uint32   `json:"memoryLevel"`
	WindowBits          uint32   `json:"windowBits"`
	ChunkSize           uint32   `json:"chunkSize"`
	CompressionLevel    string   `json:"compressionLevel"`
	CompressionStrategy string   `json:"compressionStrategy"`
}

type higressTracing struct {
	Enable   bool     `json:"enable"`
	Sampling *float64 `json:"sampling"`
	// Timeout is in milliseconds.
	Timeout       uint32            `json:"timeout"`
	Zipkin        *higressCollector `json:"zipkin"`
	SkyWalking    *higressCollector `json:"skywalking"`
	OpenTelemetry *higressCollector `json:"opentelemetry"`
}

type higressCollector struct {
	Service     string             `json:"service"`
	Port        intstr.IntOrString `json:"port"`
	AccessToken string             `json:"access_token"`
}

const higressField = "data.higress"

// readHigress ignores a section with a fault, where Higress ignores the whole document and
// keeps its last one. A translation has no last one.
func (g *configuring) readHigress(written input.Object[corev1.ConfigMap]) {
	var document higressDocument
	if encoded, err := yaml.YAMLToJSON([]byte(written.Value.Data["higress"])); err != nil {
		g.lose(report.At(higressField), model.InvalidValue, Nothing, "it is not YAML; mend it")
	} else if faults, err := kind.Decode(encoded, &document); err != nil {
		g.lose(report.At(higressField), model.InvalidValue, Nothing, "it must be a mapping")
	} else {
		g.problems.Invalid(report.At(higressField), model.Ignored, faults.Err())
	}
	g.readDownstream(&document)
	s := g.settings
	s.https.keepSlash = true
	s.backend.tuning.IdleTimeout = cmp.Or(secondsOf(document.Upstream.IdleTimeout), s.backend.tuning.IdleTimeout, new(10*time.Second))
	s.backend.tuning.BufferLimit = cmp.Or(document.Upstream.ConnectionBufferLimits, 10<<20)
	if document.AddXRealIPHeader {
		g.request.Set = []route.Header{{Name: "x-real-ip", Value: clientAddressFormat, Format: true}}
	}
	g.readGzip(document.Gzip)
	g.readMCP(document.MCPServer)
	g.finishDefaults()
	if document.Tracing.Enable {
		g.readTracing(document.Tracing)
	}
}

func secondsOf(n *uint32) *time.Duration {
	if n == nil {
		return nil
	}
	return new(time.Duration(*n) * time.Second)
}

func (g *configuring) readDownstream(document *higressDocument) {
	written, standard := &document.Downstream, 180*time.Second
	settings := g.HTTP
	settings.MaxHeadersKiB = cmp.Or(written.MaxRequestHeadersKb, settings.MaxHeadersKiB)
	settings.HTTP2 = listener.HTTP2Settings{
		MaxStreams:       cmp.Or(written.HTTP2.MaxConcurrentStreams, settings.HTTP2.MaxStreams, 100),
		StreamWindow:     cmp.Or(written.HTTP2.InitialStreamWindowSize, settings.HTTP2.StreamWindow, math.MaxUint16),
		ConnectionWindow: cmp.Or(written.HTTP2.InitialConnectionWindowSize, settings.HTTP2.ConnectionWindow, 1<<20),
	}
	if !g.problems.Invalid(report.At(higressField+".downstream"), model.Ignored, check.Renamed(settings.Validate(), "maxHeadersKiB", "maxRequestHeadersKb")) {
		g.HTTP = settings
	}
	g.HTTP.IdleTimeout = cmp.Or(secondsOf(written.IdleTimeout), g.HTTP.IdleTimeout, &standard)
	g.settings.timeouts.idle = *cmp.Or(secondsOf(written.IdleTimeout), g.HTTP.StreamIdleTimeout, &standard)
	g.settings.timeouts.whole = *secondsOf(&written.RouteTimeout)
	g.BufferLimit = cmp.Or(written.ConnectionBufferLimits, 32<<10)
}

func (g *configuring) readGzip(written higressGzip) {
	if !ptr.Deref(written.Enable, true) {
		return
	}
	standard := filter.Compressor{
		Types:    strings.Fields("text/html text/css text/plain text/xml application/json application/javascript application/xhtml+xml image/svg+xml"),
		MinBytes: 1024, SkipTagged: true, Level: 9, MemoryLevel: 5, WindowBits: 12, ChunkSize: 4096,
	}
	c := standard
	if len(written.ContentType) > 0 {
		c.Types = written.ContentType
	}
	c.MinBytes = cmp.Or(written.MinContentLength, c.MinBytes)
	c.SkipTagged = ptr.Deref(written.DisableOnEtagHeader, true)
	c.Strategy = written.CompressionStrategy
	c.MemoryLevel = cmp.Or(written.MemoryLevel, c.MemoryLevel)
	c.WindowBits = cmp.Or(written.WindowBits, c.WindowBits)
	c.ChunkSize = cmp.Or(written.ChunkSize, c.ChunkSize)
	var faults check.Faults
	namedLevels := map[string]string{"": "9", "BEST_COMPRESSION": "9", "BEST_SPEED": "1", "DEFAULT_COMPRESSION": "0"}
	name := cmp.Or(namedLevels[written.CompressionLevel], written.CompressionLevel)
	level, err := strconv.ParseUint(strings.TrimPrefix(name, "COMPRESSION_LEVEL_"), 10, 8)
	faults.Require(err == nil, "compressionLevel", "must be BEST_COMPRESSION, BEST_SPEED, DEFAULT_COMPRESSION or COMPRESSION_LEVEL_1 to 9")
	c.Level = uint32(level)
	faults.Add("", c.Validate())
	if g.problems.Invalid(report.At(higressField+".gzip"), model.Ignored, faults.Err()) {
		c = standard
	}
	g.Filters.Compressors = []filter.Compressor{c}
}

func (g *configuring) readTracing(written higressTracing) {
	at := report.At(higressField + ".tracing")
	collectors := map[listener.Tracer]*higressCollector{
		listener.Zipkin:        written.Zipkin,
		listener.SkyWalking:    written.SkyWalking,
		listener.OpenTelemetry: written.OpenTelemetry,
	}
	maps.DeleteFunc(collectors, func(_ listener.Tracer, c *higressCollector) bool { return c == nil })
	percent := ptr.Deref(written.Sampling, 100)
	var faults check.Faults
	faults.Require(len(collectors) == 1, "", "must have exactly one of zipkin, skywalking and opentelemetry")
	faults.Add("sampling", check.Percent(percent))
	if g.problems.Invalid(at, model.Ignored, faults.Err()) {
		return
	}
	for tracer, c := range collectors {
		port, _ := strconv.ParseUint(c.Port.String(), 10, 16) // zero is no port either
		if g.problems.Invalid(at.Child(string(tracer)), model.Ignored, cmp.Or(check.Address(c.Service), check.Port(uint16(port)))) {
			return
		}
		g.config.samplePercent, g.settings.telemetry.traced = percent, true
		tracing := listener.Tracing{
			Tracer:      tracer,
			ServiceName: "higress-gateway",
			Token:       c.AccessToken,
			Timeout:     time.Duration(cmp.Or(written.Timeout, 500)) * time.Millisecond,
		}
		g.traceTo(tracing, address{hostname: strings.ToLower(c.Service), port: uint16(port)}, at)
	}
}
