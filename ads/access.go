package ads

import (
	"context"
	"errors"
	"fmt"
	"net"
	"path"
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

// admit returns why a client may not be the proxy that it claims to be.
func (c Config) admit(ctx context.Context, client Client) error {
	remote, _ := peer.FromContext(ctx)
	if remote == nil {
		remote = &peer.Peer{}
	}
	_, encrypted := remote.AuthInfo.(credentials.TLSInfo)
	if err := c.checkExposure(remote.Addr, encrypted); err != nil || c.Authorize == nil {
		return err
	}
	return c.Authorize(ctx, client)
}

// RequireIdentity returns a rule for [Config.Authorize]: the client must have a verified
// certificate with a URI or DNS name that equals one of the templates, once "{namespace}",
// "{name}" and "{cluster}" are replaced by the proxy's. For example:
//
//	spiffe://cluster.local/ns/{namespace}/sa/{name}
//	sidecar=spiffe://cluster.local/ns/{namespace}/sa/*
//
// A template is for both kinds of gateway, unless it starts with a kind of proxy and "=". A
// last "/*" stands for any one segment. Put a "/" or "." between placeholders, so that
// no identity fits two proxies. With no template that fits, or none at all, the rule refuses.
func RequireIdentity(templates ...string) func(context.Context, Client) error {
	templates = slices.Clone(templates)
	return func(ctx context.Context, client Client) error {
		identities, err := identitiesOf(ctx)
		if err != nil {
			return err
		}
		for _, template := range templates {
			if slices.ContainsFunc(identities, func(identity string) bool { return fits(identity, template, client.Proxy) }) {
				return nil
			}
		}
		return fmt.Errorf("a client with the identities %q may not be %s", identities, client.Proxy)
	}
}

func fits(identity, template string, proxy model.Proxy) bool {
	template, isForKind := strings.CutPrefix(template, string(proxy.Kind)+"=")
	// A separator inside a part would let one identity pass for another's.
	isPlain := (proxy.Namespace == "" || check.Label(proxy.Namespace) == nil) && (proxy.Name == "" || check.Hostname(proxy.Name) == nil) &&
		(proxy.ClusterID == "" || check.Label(proxy.ClusterID) == nil || !strings.Contains(template, "{cluster}"))
	if !isPlain || !isForKind && proxy.Kind != model.Gateway && proxy.Kind != model.IstioGateway {
		return false
	}
	if parent, _ := path.Split(identity); strings.HasSuffix(template, "/*") {
		identity = parent + "*"
	}
	return identity == strings.NewReplacer("{namespace}", proxy.Namespace, "{name}", proxy.Name, "{cluster}", proxy.ClusterID).Replace(template)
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
