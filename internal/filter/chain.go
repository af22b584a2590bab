// Package filter has the built-in HTTP filters: each one's place in the chain, and its
// settings for a route.
package filter

import (
	"slices"

	"github.com/xdskit/xdskit/listener"
)

// Added are the filters of plugins and hooks.
type Added struct {
	// Early ones come before the built-in authentication, and Late ones after every built-in guard.
	Early, Late []listener.HTTPFilter
}

// Around returns a chain's filters: the added ones, with the built-in ones. These are
// there from the start, and off until a route turns them on, since a chain that changes
// drains its connections.
func Around(added Added) []listener.HTTPFilter {
	return slices.Concat(
		[]listener.HTTPFilter{corsFilter()}, // a preflight request carries no credentials
		added.Early, added.Late,
		[]listener.HTTPFilter{faultFilter(true)}, // a fault stands for the backend's
	)
}

// AroundGateway is [Around] for a proxy of the Gateway API.
func AroundGateway(added Added) []listener.HTTPFilter {
	return slices.Concat(
		[]listener.HTTPFilter{corsFilter()}, added.Early,
		[]listener.HTTPFilter{wrapperFilter(authorizationName)}, added.Late,
		[]listener.HTTPFilter{sessionFilter()},
	)
}

// IsInGateway reports whether [AroundGateway] adds the filter with a name.
func IsInGateway(name string) bool {
	return name == corsName || name == authorizationName || name == sessionName
}

// ForGRPC returns those that gRPC clients have. They cannot turn one on by route.
func ForGRPC() []listener.HTTPFilter { return []listener.HTTPFilter{faultFilter(false)} }

// IsBuiltIn reports whether [Around] adds the filter with a name.
func IsBuiltIn(name string) bool { return name == corsName || name == faultName }

// IsInGRPC reports whether [ForGRPC] has the filter with a name.
func IsInGRPC(name string) bool { return name == faultName }
