package kubelet

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"strconv"
	"time"

	"k8s.io/client-go/util/cert"

	"github.com/xdskit/xdskit/conformance/internal/network"
	"github.com/xdskit/xdskit/conformance/internal/process"
)

// serveLogs answers the API server's requests for logs, in which the suite looks for mirrored requests.
func (k *Kubelet) serveLogs(ctx context.Context) error {
	certificate, key, err := cert.GenerateSelfSignedCertKey(network.NodeIP, nil, nil)
	if err != nil {
		return err
	}
	pair, err := tls.X509KeyPair(certificate, key)
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /containerLogs/{namespace}/{pod}/{container}", k.writeLog)
	server := &http.Server{
		Addr:      net.JoinHostPort(network.NodeIP, strconv.Itoa(port)),
		Handler:   mux,
		TLSConfig: &tls.Config{Certificates: []tls.Certificate{pair}},
	}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	if err := server.ListenAndServeTLS("", ""); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (k *Kubelet) writeLog(w http.ResponseWriter, r *http.Request) {
	var since time.Time
	if text := r.FormValue("sinceTime"); text != "" {
		if err := since.UnmarshalText([]byte(text)); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
	}
	lines, err := process.LogSince(k.logFile(r.PathValue("namespace"), r.PathValue("pod")), since)
	if err != nil {
		http.Error(w, err.Error(), http.StatusNotFound)
		return
	}
	_, _ = w.Write(lines)
}
