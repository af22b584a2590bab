package xdstest

import (
	"fmt"
	"testing"

	"github.com/xdskit/xdskit/internal/explain"
	"github.com/xdskit/xdskit/translate"
)

// Request is an HTTP request for [Expect] to follow. It has no body and no client certificate.
type Request struct {
	// Method is GET if empty.
	Method string
	// URL gives the port, the server name and, unless Headers do, the Host.
	URL string
	// Headers have one value for each name.
	Headers map[string]string
	// From is the client's IP address, for address lists, and To the one that a sidecar's workload
	// connects to. Both may be empty.
	From, To string
}

// Want is what must become of a request. Fields that are zero are not checked.
type Want struct {
	// Backend gets every such request. It is a cluster's name, or HOST[:PORT][/SUBSET], where a
	// Service's host may end after its name or its namespace. It need have no endpoints.
	Backend string
	// Backends share such requests, each by its percentage. They are named as Backend is.
	Backends map[string]float64
	// Host and Path, with its query, are what the backend gets.
	Host string
	Path string
	// Status and Location are those of the proxy's own answer.
	Status   int
	Location string
	// Refused says that there is no HTTP answer.
	Refused bool
	// Rule is "KIND/NAMESPACE/NAME", and may go on with "/rule/N".
	Rule string
	// With and Without name policies as "xdskit explain" does, such as "basic auth".
	With    []string
	Without []string
}

// Expect reports each way in which the proxy of a result would treat a request otherwise than
// wanted. It needs no Envoy. Whatever may refuse the request at run time is taken to let it pass.
func Expect(t testing.TB, result *translate.Result, request Request, want Want) {
	t.Helper()
	expect(t, explain.New(result), request.URL, explain.Request(request), explain.Want(want))
}

// ExpectTable runs [Expect] for each request in a file of "xdskit test", each in a subtest.
func ExpectTable(t *testing.T, result *translate.Result, path string) {
	t.Helper()
	cases, err := explain.LoadTable(path)
	if err != nil {
		t.Fatal(err)
	}
	explainer := explain.New(result)
	for _, c := range cases {
		t.Run(c.Title(), func(t *testing.T) { expect(t, explainer, fmt.Sprintf("%s:%d", path, c.Line), c.Request(), c.Want) })
	}
}

func expect(t testing.TB, explainer *explain.Explainer, subject string, request explain.Request, want explain.Want) {
	t.Helper()
	differences, err := explainer.Expect(request, want)
	if err != nil {
		t.Errorf("%s: %v", subject, err)
	}
	for _, difference := range differences {
		t.Errorf("%s: %s", subject, difference)
	}
}
