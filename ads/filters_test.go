package ads_test

import (
	"testing"
	"time"

	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	authzv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/ext_authz/v3"
	"google.golang.org/protobuf/proto"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/model"
)

func authorizedBy(host string) model.Options {
	name := cluster.Name{Host: host, Port: 80}
	config := func(ctx model.HookContext) (proto.Message, error) {
		target := &corev3.GrpcService_EnvoyGrpc_{EnvoyGrpc: &corev3.GrpcService_EnvoyGrpc{ClusterName: name.String()}}
		return &authzv3.ExtAuthz{Services: &authzv3.ExtAuthz_GrpcService{GrpcService: &corev3.GrpcService{TargetSpecifier: target}}}, ctx.UseCluster(name)
	}
	return model.Options{Hooks: model.Hooks{HTTPFilters: []model.HTTPFilter{{Name: "authz", Position: model.PositionAuthorize, Config: config}}}}
}

func TestClusterOfAReplacedFilterOutlastsTheDrain(t *testing.T) {
	byBothProtocols(t, func(w *world) {
		c := w.serveShop()
		for _, step := range [][2]string{{"b", "CDS b | CDS a b"}, {"c", "CDS c | CDS a b c"}} {
			must(w.cache.SetOptions(authorizedBy(step[0])))
			c.expect(step[1])
			c.warm(step[0])
			c.expect("LDS tcp/80")
			c.ack(lds)
		}
		time.Sleep(10 * time.Minute)
		c.expect()
		time.Sleep(grace)
		c.expect("CDS -b | CDS a c")
	})
}

func TestListenerThatAwaitsAnExtensionIsNotLive(t *testing.T) {
	byBothProtocols(t, func(w *world) {
		c := w.serveShop()
		w.revision = must(w.cache.SetOptions(model.Options{Listeners: model.ListenerOptions{PortMap: map[uint16]uint16{80: 81}}}))
		c.expect("LDS tcp/80")
		c.subscribe("type.googleapis.com/envoy.config.core.v3.TypedExtensionConfig", "guard")
		c.ack(lds)
		c.expect() // a removal would have Envoy answer 500
		mustEqual(w, "live", false, w.live())
	})
}
