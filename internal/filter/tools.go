package filter

import (
	_ "embed"
	"strings"

	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	luav3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/lua/v3"
	bridgev3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/mcp_json_rest_bridge/v3"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/xdskit/xdskit/route"
)

const toolsName = "xdskit.tools"

//go:embed tools.lua
var toolsSource string

var toolsScript = newScript(toolsName, toolsSource)

// Tools make a route an MCP server, whose tools are requests to the route's own backend.
type Tools struct {
	List []Tool
	// Authority, unless empty, and Headers replace the client's on each such request.
	Authority string
	Headers   []route.Header
	// KeepAuthorization passes on the client's.
	KeepAuthorization bool
}

// Tool is one request that a client may ask for.
type Tool struct {
	Name, Description string
	// Schema is the JSON Schema of its arguments.
	Schema string
	// Method is GET, PUT, POST, DELETE or PATCH. In Path, "{NAME}" stands for an argument.
	Method, Path string
	Bindings     []ToolBinding
	// HasBody sends the other arguments as a JSON object, and not in the query.
	HasBody bool
}

// ToolBinding sends an argument as a header or a cookie.
type ToolBinding struct {
	Argument, Name string
	IsCookie       bool
}

func (t Tools) filters() []proto.Message {
	headers := &structpb.Struct{Fields: map[string]*structpb.Value{}}
	for _, header := range t.Headers {
		headers.Fields[strings.ToLower(header.Name)] = structpb.NewStringValue(header.Value)
	}
	door := &luav3.Lua{
		DefaultSourceCode: &corev3.DataSource{Specifier: &corev3.DataSource_InlineString{InlineString: toolsScript.source()}},
		SharedVmId:        toolsName,
		ClearRouteCache:   wrapperspb.Bool(false),
		FilterContext: &structpb.Struct{Fields: scriptContext{
			"authority":          structpb.NewStringValue(t.Authority),
			"headers":            structpb.NewStructValue(headers),
			"keep_authorization": structpb.NewBoolValue(t.KeepAuthorization),
		}},
	}
	server := &bridgev3.ServerToolConfig{ToolListConfig: &bridgev3.ServerToolConfig_ToolListLocal{ToolListLocal: &bridgev3.ToolsListLocal{}}}
	for _, tool := range t.List {
		server.Tools = append(server.Tools, tool.build())
	}
	// Routed afresh, a call would reach another route without meeting its guards.
	return []proto.Message{door, &bridgev3.McpJsonRestBridge{ToolConfig: server, DisableClearRouteCache: true}}
}

func (t Tool) build() *bridgev3.ToolConfig {
	rule := &bridgev3.HttpRule{}
	*map[string]*string{"GET": &rule.Get, "PUT": &rule.Put, "POST": &rule.Post, "DELETE": &rule.Delete, "PATCH": &rule.Patch}[t.Method] = t.Path
	if t.HasBody {
		rule.Body = "*"
	}
	for _, binding := range t.Bindings {
		built := &bridgev3.HttpRule_ParameterBinding{Type: bridgev3.HttpRule_ParameterBinding_HEADER, Name: binding.Name, ArgumentPath: binding.Argument}
		if binding.IsCookie {
			built.Type = bridgev3.HttpRule_ParameterBinding_COOKIE
		}
		rule.Bindings = append(rule.Bindings, built)
	}
	return &bridgev3.ToolConfig{Name: t.Name, HttpRule: rule, ToolListConfig: &bridgev3.ToolsListSpecificConfig{Description: t.Description, InputSchema: t.Schema}}
}

// redactToolHeaders hides them all, as they are mostly keys.
func redactToolHeaders(door *luav3.Lua) {
	if door.SharedVmId != toolsName {
		return
	}
	headers := door.GetFilterContext().GetFields()["headers"].GetStructValue().GetFields()
	for name := range headers {
		headers[name] = structpb.NewStringValue("(redacted)")
	}
}
