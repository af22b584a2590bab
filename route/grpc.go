package route

import (
	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	"google.golang.org/protobuf/proto"
)

// forGRPC puts built routes into the forms that gRPC clients read.
func forGRPC(routes []*routev3.Route) []*routev3.Route {
	var adapted []*routev3.Route
	for _, built := range routes {
		if action := built.GetRoute(); action != nil {
			if action.Timeout.AsDuration() > 0 {
				action.MaxStreamDuration = &routev3.RouteAction_MaxStreamDuration{MaxStreamDuration: action.Timeout}
			}
			action.Timeout, action.IdleTimeout = nil, nil
		}
		if stem := built.Match.GetPathSeparatedPrefix(); stem != "" { // they refuse this kind of match
			whole := proto.CloneOf(built)
			whole.Match.PathSpecifier = &routev3.RouteMatch_Path{Path: stem}
			built.Match.PathSpecifier = &routev3.RouteMatch_Prefix{Prefix: stem + "/"}
			adapted = append(adapted, whole)
		}
		adapted = append(adapted, built)
	}
	return adapted
}
