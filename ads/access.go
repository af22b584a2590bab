package ads

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"

	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/peer"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/model"
)

// ErrExposed says that private keys would be handed to whoever asks.
var ErrExposed = errors.New("xDS carries private keys, so other machines are served only with both TLS and a rule for who may be which proxy")

// CheckAddress returns [ErrExposed] if the configuration may not serve on an address.
func (c Config) CheckAddress(address net.Addr) error { return c.checkExposure(address, c.TLS != nil) }

func (c Config) checkExposure(address net.Addr, encrypted bool) error {
	if c.Insecure || encrypted && c.Authorize != nil || isLocal(address) {
		return nil
	}
	return fmt.Errorf("%s: %w", address, ErrExposed)
}

func isLocal(address net.Addr) bool {
	if tcp, ok := address.(*net.TCPAddr); ok {
		return tcp.IP.IsLoopback()
	}
	return address != nil && slices.Contains([]string{"unix", "pipe", "bufconn"}, address.Network())
}

// admit returns why a client may not be the given proxy.
func (c Config) admit(ctx context.Context, proxy model.Proxy) error {
	client, _ := peer.FromContext(ctx)
	if client == nil {
		client = &peer.Peer{}
	}
	_, encrypted := client.AuthInfo.(credentials.TLSInfo)
	if err := c.checkExposure(client.Addr, encrypted); err != nil || c.Authorize == nil {
		return err
	}
	return c.Authorize(ctx, proxy)
}

// RequireIdentity returns a rule for [Config.Authorize]: the client must have a verified
// certificate with a URI or DNS name that equals one of the templates, once "{namespace}"
// and "{name}" are replaced by the proxy's. For example:
//
//	spiffe://cluster.local/ns/{namespace}/sa/{name}
//
// Put a "/" or "." between the two, so that no identity fits two proxies.
func RequireIdentity(templates ...string) func(context.Context, model.Proxy) error {
	templates = slices.Clone(templates)
	return func(ctx context.Context, proxy model.Proxy) error {
		identities, err := identitiesOf(ctx)
		if err != nil {
			return err
		}
		// A separator inside either part would let one identity pass for another's.
		plain := (proxy.Namespace == "" || check.Label(proxy.Namespace) == nil) && (proxy.Name == "" || check.Hostname(proxy.Name) == nil)
		fill := strings.NewReplacer("{namespace}", proxy.Namespace, "{name}", proxy.Name)
		if plain && slices.ContainsFunc(templates, func(template string) bool { return slices.Contains(identities, fill.Replace(template)) }) {
			return nil
		}
		return fmt.Errorf("a client with the identities %q may not be %s", identities, proxy)
	}
}

func identitiesOf(ctx context.Context) ([]string, error) {
	var state credentials.TLSInfo
	if client, ok := peer.FromContext(ctx); ok {
		state, _ = client.AuthInfo.(credentials.TLSInfo)
	}
	if len(state.State.VerifiedChains) == 0 {
		return nil, errors.New("the client has no verified certificate")
	}
	leaf := state.State.VerifiedChains[0][0]
	identities := slices.Clone(leaf.DNSNames)
	for _, uri := range leaf.URIs {
		identities = append(identities, uri.String())
	}
	return identities, nil
}
