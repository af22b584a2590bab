//go:build e2e

package e2e

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
)

func mcpAnnotationTests() []annotationTest {
	covered := []string{"mcp-server", "mcp-server-match-rule-domains", "mcp-server-match-rule-type", "mcp-server-match-rule-value", "mcp-server-upstream-type"}
	return []annotationTest{{"mcp servers", covered, mcpServers}}
}

// An mcpVisitor sends an MCP client's requests to one host of a proxy.
type mcpVisitor struct {
	host, password string
}

func (v mcpVisitor) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	if r.Host = v.host; v.password != "" {
		r.SetBasicAuth("ann", v.password)
	}
	return http.DefaultTransport.RoundTrip(r)
}

func (p ingressProxy) connectMCP(t *testing.T, v mcpVisitor, path string) (*mcp.ClientSession, error) {
	t.Helper()
	url, client := "http://"+p.address(80).String()+path, &http.Client{Transport: v}
	var transport mcp.Transport = &mcp.StreamableClientTransport{Endpoint: url, HTTPClient: client, MaxRetries: -1}
	if strings.HasSuffix(path, "/sse") {
		transport = &mcp.SSEClientTransport{Endpoint: url, HTTPClient: client}
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	if err == nil {
		t.Cleanup(func() { _ = session.Close() }) // the proxy may have gone
	}
	return session, err
}

func toolNames(t *testing.T, session *mcp.ClientSession) string {
	t.Helper()
	listed, err := session.ListTools(t.Context(), nil)
	must(t, err)
	var names []string
	for _, tool := range listed.Tools {
		names = append(names, tool.Name)
	}
	return strings.Join(names, " ")
}

func callTool(t *testing.T, session *mcp.ClientSession, name, arguments string) (string, error) {
	t.Helper()
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
	if err != nil {
		return "", err
	}
	return result.Content[0].(*mcp.TextContent).Text, nil
}

func mcpServers(t *testing.T, serve serveIngress) {
	server := mcp.NewServer(&mcp.Implementation{Name: "slow"}, nil)
	type greeting struct {
		Name string `json:"name"`
	}
	mcp.AddTool(server, &mcp.Tool{Name: "greet"}, func(_ context.Context, _ *mcp.CallToolRequest, in greeting) (*mcp.CallToolResult, any, error) {
		time.Sleep(2500 * time.Millisecond) // longer than the Ingresses' timeout
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "hello " + in.Name}}}, nil, nil
	})
	get := func(*http.Request) *mcp.Server { return server }
	paths := http.NewServeMux()
	paths.Handle("/", mcp.NewStreamableHTTPHandler(get, &mcp.StreamableHTTPOptions{DisableLocalhostProtection: true}))
	paths.Handle("/sse", mcp.NewSSEHandler(get, &mcp.SSEOptions{DisableLocalhostProtection: true}))
	rule := func(domains, how, path, upstream string) map[string]string {
		return map[string]string{
			"timeout": "2", "mcp-server": "true", "mcp-server-match-rule-domains": domains,
			"mcp-server-match-rule-type": how, "mcp-server-match-rule-value": path, "mcp-server-upstream-type": upstream,
		}
	}
	p := serve(ingressScenario{
		dialect: model.Higress, manifests: []string{service("a", "ports: [{port: 80}]"), endpointSlice("a", envoytest.Serve(t, paths))},
		config: map[string]string{"higress": "mcpServer: {enable: true, match_list: [{match_rule_domain: listed.test, match_rule_type: prefix, match_rule_path: /mcp, upstream_type: streamable}]}"},
		objects: ingresses(
			ingressOf{name: "streamable", higress: rule("x.test, streamable.test", "exact", "/mcp", "streamable")},
			ingressOf{name: "sse", higress: rule("*", "suffix", "/sse", "SSE")},
			ingressOf{name: "elsewhere", higress: rule("x.test", "prefix", "/", "streamable")},
			ingressOf{name: "listed", higress: map[string]string{"timeout": "2"}},
		),
	})
	for url, outlasts := range map[string]bool{
		"streamable.test/mcp": true, "sse.test/sse": true, "listed.test/mcp/1": true, "streamable.test/mcp/1": false, "elsewhere.test/mcp": false,
	} {
		t.Run(url, func(t *testing.T) {
			t.Parallel()
			host, path, _ := strings.Cut(url, "/")
			session, err := p.connectMCP(t, mcpVisitor{host: host}, "/"+path)
			must(t, err)
			equal(t, "tools", toolNames(t, session), "greet")
			answer, _ := callTool(t, session, "greet", `{"name": "Ann"}`) // an error has no answer
			equal(t, "the call outlasts the timeout", answer == "hello Ann", outlasts)
		})
	}
}

const toolServer = `url: oci://images.test/plugins/mcp-server:1.0.0
phase: AUTHN
failStrategy: FAIL_OPEN
matchRules:
- ingress: [default/tools]
  config:
    server: {name: users, config: {key: "${secret.keys.token}"}}
    allowTools: [find, add, form]
    tools:
    - name: find
      args: [{name: id, required: true, position: path}, {name: q}, {name: x-trace, position: header}]
      requestTemplate: {url: "https://api.test/admin/{{.args.id}}?q={{.args.q}}", headers: &headers [{key: X-Key, value: "key {{.config.key}}"}]}
    - name: add
      args: [{name: tags, type: array, items: {type: string}}]
      requestTemplate: {url: "https://api.test/users", method: POST, argsToJsonBody: true, headers: *headers}
    - {name: form, requestTemplate: {url: "https://api.test/form", method: POST, argsToFormBody: true, headers: *headers}}
    - {name: hidden, requestTemplate: {url: "https://api.test/hidden", headers: *headers}}
- ingress: [default/proxied]
  config: {server: {name: other, type: mcp-proxy}}`

func TestRESTAsTools(t *testing.T) {
	t.Parallel()
	users := `{apiVersion: v1, kind: Secret, metadata: {name: users}, stringData: {auth: "ann:{PLAIN}word"}}`
	p := ingressScenario{
		dialect: model.Higress, backends: []string{"admin"}, problems: []model.Reason{model.Unsupported, model.Unsupported, model.UnknownAnnotation, model.UnknownAnnotation},
		manifests: []string{
			service("a", "ports: [{port: 80}]"), endpointSlice("a", startRecorder(t)), users, higressSecret("'100%'"), higressPlugin("mcp-server", toolServer),
		},
		objects: ingresses(
			ingressOf{name: "tools", paths: []string{"/servers/users a"}, nginx: map[string]string{"auth-type": "basic", "auth-secret": "users"}},
			ingressOf{name: "admin", host: "api.test", paths: []string{"/admin admin"}}, ingressOf{name: "proxied"},
		),
	}.serve(t)
	if _, err := p.connectMCP(t, mcpVisitor{"tools.test", "wrong"}, "/servers/users"); err == nil {
		t.Error("a client without the password has connected")
	}
	session, err := p.connectMCP(t, mcpVisitor{"tools.test", "word"}, "/servers/users")
	must(t, err)
	equal(t, "tools", toolNames(t, session), "find add")
	call := func(name, arguments string) (got received) {
		answer, err := callTool(t, session, name, arguments)
		must(t, err)
		must(t, json.Unmarshal([]byte(answer), &got))
		return got
	}
	found := call("find", `{"id": "a/b", "q": "x&y", "x-trace": "7"}`)
	equal(t, "request", found.Method+" "+found.Host+found.Target, "GET api.test/admin/a%2Fb?q=x%26y")
	hasHeaders(t, "request", found.Header, http.Header{"X-Key": {"key 100%"}, "X-Trace": {"7"}, "Authorization": nil})
	added := call("add", `{"tags": ["a"]}`)
	equal(t, "request", added.Method+" "+added.Target+" "+added.Body, `POST /users {"tags":["a"]}`)
	for name, arguments := range map[string]string{"hidden": `{}`, "find": `{"id": ".."}`} {
		if answer, err := callTool(t, session, name, arguments); err == nil {
			t.Errorf("%s with %s gave %s", name, arguments, answer)
		}
	}
	equal(t, "requests that reached another route", len(p.backends["admin"].Requests()), 0)
	p.check(t, []exchange{
		{name: "the API itself", url: "http://tools.test/servers/users/1", headers: []string{"Authorization: Basic YW5uOndvcmQ="}, status: http.StatusMethodNotAllowed},
		{name: "no body", method: "POST", url: "http://tools.test/servers/users", headers: []string{"Authorization: Basic YW5uOndvcmQ=", "Content-Length: 0"}, status: http.StatusBadRequest},
		{url: "http://proxied.test/", status: http.StatusServiceUnavailable},
	})
}
