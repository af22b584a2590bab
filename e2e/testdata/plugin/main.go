//go:build wasip1

// A Proxy-Wasm 0.2.1 plugin that shows each backend its configuration, in the header X-Plugin.
// It refuses a configuration with the word "unusable", and crashes on the header X-Crash.
package main

import (
	"strings"
	"syscall"
	"unsafe"
)

const (
	requestHeaders      = 0
	pluginConfiguration = 7
)

var (
	configs = map[uint32]string{}
	parents = map[uint32]uint32{}
	// lent is the buffer that the host fills next.
	lent []byte
)

func main() {}

//go:wasmimport env proxy_get_buffer_bytes
func getBuffer(buffer, start, limit uint32, data, size *uint32) uint32

//go:wasmimport env proxy_get_header_map_value
func getHeader(headers uint32, name string, data, size *uint32) uint32

//go:wasmimport env proxy_add_header_map_value
func addHeader(headers uint32, name, value string) uint32

//go:wasmexport proxy_abi_version_0_2_1
func version() {}

//go:wasmexport proxy_on_memory_allocate
func allocate(size uint32) unsafe.Pointer {
	lent = make([]byte, size+1)
	return unsafe.Pointer(&lent[0])
}

//go:wasmexport proxy_on_context_create
func create(context, parent uint32) { parents[context] = parent }

//go:wasmexport proxy_on_configure
func configure(context, length uint32) bool {
	var data, size uint32
	if getBuffer(pluginConfiguration, 0, length, &data, &size); size > 0 {
		configs[context] = string(lent[:size])
	}
	return !strings.Contains(configs[context], "unusable")
}

//go:wasmexport proxy_on_request_headers
func request(context, _, _ uint32) uint32 {
	var data, size uint32
	if getHeader(requestHeaders, "x-crash", &data, &size); size > 0 {
		panic("asked to crash")
	}
	addHeader(requestHeaders, "x-plugin", configs[parents[context]])
	if greeting, isSet := syscall.Getenv("GREETING"); isSet {
		addHeader(requestHeaders, "x-greeting", greeting)
	}
	return 0
}
