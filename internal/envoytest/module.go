package envoytest

import (
	"testing"

	bootstrapv3 "github.com/envoyproxy/go-control-plane/envoy/config/bootstrap/v3"
	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	wasmv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/wasm/v3"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
)

// idleModule is the least that Envoy loads as a plugin. It has no callback, so every request passes.
const idleModule = "\x00asm\x01\x00\x00\x00" +
	"\x01\x09\x02\x60\x00\x00\x60\x01\x7f\x01\x7f" + // types: func() and func(i32) i32
	"\x03\x03\x02\x00\x01" + // one function of each
	"\x05\x03\x01\x00\x01" + // one page of memory
	"\x07\x2d\x03\x06memory\x02\x00\x17proxy_abi_version_0_2_1\x00\x00\x06malloc\x00\x01" + // exports
	"\x0a\x09\x02\x02\x00\x0b\x04\x00\x41\x00\x0b" // bodies: return, and return 0

// UseIdleModules gives every plugin of a static configuration a module that does nothing, in place of the one that it names.
func UseIdleModules(t testing.TB, static *bootstrapv3.Bootstrap) {
	t.Helper()
	err := protorange.Range(static.ProtoReflect(), func(path protopath.Values) error {
		if last := path.Index(-1); last.Step.Kind() == protopath.FieldAccessStep && last.Step.FieldDescriptor().Name() == "vm_config" {
			code := &corev3.DataSource{Specifier: &corev3.DataSource_InlineBytes{InlineBytes: []byte(idleModule)}}
			last.Value.Message().Interface().(*wasmv3.VmConfig).Code = &corev3.AsyncDataSource{Specifier: &corev3.AsyncDataSource_Local{Local: code}}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
