package network

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/netip"
	"sync"
)

// Forward passes the TCP connections for a cluster IP's port on to a target, as kube-proxy would,
// until ctx ends. It returns once it listens.
func Forward(ctx context.Context, from, to netip.AddrPort) error {
	listener, err := net.ListenTCP("tcp", net.TCPAddrFromAddrPort(from))
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	go func() {
		for {
			client, err := listener.AcceptTCP()
			if err != nil {
				if !errors.Is(err, net.ErrClosed) {
					slog.Error("no longer forwarding", "from", from, "error", err)
				}
				return
			}
			go relay(client, to)
		}
	}()
	return nil
}

func relay(client *net.TCPConn, to netip.AddrPort) {
	defer func() { _ = client.Close() }()
	server, err := net.DialTCP("tcp", nil, net.TCPAddrFromAddrPort(to))
	if err != nil {
		slog.Warn("cannot forward", "error", err)
		return
	}
	defer func() { _ = server.Close() }()
	var directions sync.WaitGroup
	directions.Go(func() { pass(client, server) })
	directions.Go(func() { pass(server, client) })
	directions.Wait()
}

// pass copies one direction. However that ends, the receiver sees the end of the stream.
func pass(from, to *net.TCPConn) {
	_, _ = io.Copy(to, from)
	_ = to.CloseWrite()
}
