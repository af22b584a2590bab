package listener

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	accesslogv3 "github.com/envoyproxy/go-control-plane/envoy/config/accesslog/v3"
	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	filev3 "github.com/envoyproxy/go-control-plane/envoy/extensions/access_loggers/file/v3"
	streamv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/access_loggers/stream/v3"
	matcherv3 "github.com/envoyproxy/go-control-plane/envoy/type/matcher/v3"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/wire"
)

// AccessLog writes a line for each request. The zero value writes Envoy's default
// format to its standard output.
type AccessLog struct {
	// Path is a file that the proxy can write.
	Path string `yaml:"path"`
	// Format is an Envoy format string, such as "%RESPONSE_CODE% %REQ(:PATH)%".
	Format string `yaml:"format"`
	// JSON maps keys to format strings. It excludes Format.
	JSON map[string]string `yaml:"json"`
	// Unless, if set, leaves out the requests that have dynamic metadata of this name with "unlogged: true".
	Unless string `yaml:"-"`
}

func (l AccessLog) validate() error {
	var faults check.Faults
	if l.Path != "" {
		faults.Add("path", check.Name(l.Path))
	}
	faults.Add("format", check.LogFormat(l.Format))
	faults.Require(l.Format == "" || len(l.JSON) == 0, "json", "cannot be combined with format")
	for _, key := range slices.Sorted(maps.Keys(l.JSON)) {
		faults.Add(check.Path("json", key), cmp.Or(check.Name(key), check.LogFormat(l.JSON[key])))
	}
	return faults.Err()
}

func (l *AccessLog) build() []*accesslogv3.AccessLog {
	if l == nil {
		return nil
	}
	name, logger := l.buildLogger()
	built := &accesslogv3.AccessLog{Name: name, ConfigType: &accesslogv3.AccessLog_TypedConfig{TypedConfig: wire.Pack(logger)}}
	if l.Unless != "" {
		built.Filter = &accesslogv3.AccessLogFilter{FilterSpecifier: &accesslogv3.AccessLogFilter_MetadataFilter{MetadataFilter: &accesslogv3.MetadataFilter{
			MatchIfKeyNotFound: wrapperspb.Bool(true),
			Matcher: &matcherv3.MetadataMatcher{
				Filter: l.Unless,
				Path:   []*matcherv3.MetadataMatcher_PathSegment{{Segment: &matcherv3.MetadataMatcher_PathSegment_Key{Key: "unlogged"}}},
				Value:  &matcherv3.ValueMatcher{MatchPattern: &matcherv3.ValueMatcher_BoolMatch{BoolMatch: false}},
			},
		}}}
	}
	return []*accesslogv3.AccessLog{built}
}

func (l AccessLog) buildLogger() (name string, logger proto.Message) {
	format := l.buildFormat()
	if l.Path == "" {
		stdout := &streamv3.StdoutAccessLog{}
		if format != nil {
			stdout.AccessLogFormat = &streamv3.StdoutAccessLog_LogFormat{LogFormat: format}
		}
		return "envoy.access_loggers.stdout", stdout
	}
	file := &filev3.FileAccessLog{Path: l.Path}
	if format != nil {
		file.AccessLogFormat = &filev3.FileAccessLog_LogFormat{LogFormat: format}
	}
	return "envoy.access_loggers.file", file
}

func (l AccessLog) buildFormat() *corev3.SubstitutionFormatString {
	switch {
	case l.Format != "":
		line := strings.TrimSuffix(l.Format, "\n") + "\n" // Envoy adds no line break
		return &corev3.SubstitutionFormatString{Format: &corev3.SubstitutionFormatString_TextFormatSource{
			TextFormatSource: &corev3.DataSource{Specifier: &corev3.DataSource_InlineString{InlineString: line}},
		}}
	case len(l.JSON) > 0:
		fields := make(map[string]*structpb.Value, len(l.JSON))
		for key, format := range l.JSON {
			fields[key] = structpb.NewStringValue(format)
		}
		return &corev3.SubstitutionFormatString{Format: &corev3.SubstitutionFormatString_JsonFormat{
			JsonFormat: &structpb.Struct{Fields: fields},
		}}
	}
	return nil
}
