package filter

import (
	_ "embed"

	"github.com/xdskit/xdskit/route"
)

const responseRewritesName = "xdskit.response_rewrites"

//go:embed responserewrites.lua
var responseRewritesSource string

var responseRewritesScript = newScript(responseRewritesName, responseRewritesSource)

// Swap replaces From by To. With an empty From it does nothing.
type Swap struct{ From, To string }

// ResponseRewrites edit what a backend says of its own address.
type ResponseRewrites struct {
	// Location is for the start of the URL in Location and Refresh.
	Location Swap
	// CookieDomain is for a cookie's whole domain, and CookiePath for the start of its path.
	CookieDomain, CookiePath Swap
}

// Config returns the settings of a route, or why Envoy would refuse them.
func (r ResponseRewrites) Config() (route.FilterConfig, error) {
	context := scriptContext{}
	for name, swap := range map[string]Swap{"location": r.Location, "domain": r.CookieDomain, "path": r.CookiePath} {
		if swap.From != "" {
			context[name] = listOf(swap.From, swap.To)
		}
	}
	return responseRewritesScript.config(context)
}
