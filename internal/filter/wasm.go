package filter

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"time"

	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	luav3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/lua/v3"
	wasmfilterv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/wasm/v3"
	wasmv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/wasm/v3"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/wire"
)

const (
	fetchTimeout = 30 * time.Second
	fetchRetries = 3
)

// SecretMark stands before each JSON string of a plugin's configuration that holds a Secret's
// value. To the module it is white space, and compact JSON has none of its own.
const SecretMark = " \t "

// Wasm is a module, and how to run it.
type Wasm struct {
	// File is empty for one that is fetched from URL, through Cluster.
	File, URL, SHA256 string
	Cluster           cluster.Name

	RootID             string
	Env                map[string]string
	HostEnv            []string
	FailsOpen, Reloads bool
}

func (w Wasm) build(name, config string) *wasmfilterv3.Wasm {
	// Plugins that shared a machine would share its crashes.
	machine := &wasmv3.VmConfig{VmId: name, Code: w.code()}
	if len(w.Env)+len(w.HostEnv) > 0 {
		machine.EnvironmentVariables = &wasmv3.EnvironmentVariables{KeyValues: w.Env, HostEnvKeys: w.HostEnv}
		digest := sha256.Sum256(wire.Pack(machine.EnvironmentVariables).Value)
		machine.VmId += "~" + hex.EncodeToString(digest[:8]) // a running one keeps its environment
	}
	plugin := &wasmv3.PluginConfig{Name: name, RootId: w.RootID, Vm: &wasmv3.PluginConfig_VmConfig{VmConfig: machine}}
	switch {
	case w.FailsOpen:
		plugin.FailurePolicy = wasmv3.FailurePolicy_FAIL_OPEN
	case w.Reloads:
		plugin.FailurePolicy = wasmv3.FailurePolicy_FAIL_RELOAD
	default:
		plugin.FailurePolicy = wasmv3.FailurePolicy_FAIL_CLOSED
	}
	if config != "" {
		plugin.Configuration = wire.Pack(wrapperspb.String(config))
	}
	return &wasmfilterv3.Wasm{Config: plugin}
}

func (w Wasm) code() *corev3.AsyncDataSource {
	if w.File != "" {
		return &corev3.AsyncDataSource{Specifier: &corev3.AsyncDataSource_Local{Local: &corev3.DataSource{Specifier: &corev3.DataSource_Filename{Filename: w.File}}}}
	}
	return &corev3.AsyncDataSource{Specifier: &corev3.AsyncDataSource_Remote{Remote: &corev3.RemoteDataSource{
		HttpUri:     &corev3.HttpUri{Uri: w.URL, HttpUpstreamType: &corev3.HttpUri_Cluster{Cluster: w.Cluster.String()}, Timeout: durationpb.New(fetchTimeout)},
		Sha256:      w.SHA256,
		RetryPolicy: &corev3.RetryPolicy{NumRetries: wrapperspb.UInt32(fetchRetries)},
	}}}
}

var markedString = regexp.MustCompile(SecretMark + `"(?:[^"\\]|\\.)*"`)

// RedactPlugin removes from an extension the values that came from Secrets.
func RedactPlugin(extension *corev3.TypedExtensionConfig) {
	_ = protorange.Range(extension.ProtoReflect(), func(path protopath.Values) error { // only this could fail
		message, _ := path.Index(-1).Value.Interface().(protoreflect.Message)
		if message == nil {
			return nil
		}
		switch found := message.Interface().(type) {
		case *wrapperspb.StringValue:
			found.Value = markedString.ReplaceAllString(found.Value, `"(redacted)"`)
		case *luav3.Lua:
			redactToolHeaders(found)
		}
		return nil
	})
}
