// Package replica is one controller's part among its replicas in a cluster: a [Roster] of what
// their proxies have acknowledged, and a [StatusWriter] that writes while it leads.
package replica

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"time"

	coordinationclient "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/rest"

	"github.com/xdskit/xdskit/model"
)

// Config describes one replica of a controller to one cluster. Replicas with the same
// Namespace and ControllerName work together.
type Config struct {
	// Cluster is the id that the cluster's objects have in a set.
	Cluster string
	// Namespace holds the Leases. It is required.
	Namespace string
	// ControllerName is that of [model.Options].
	ControllerName string
	// LeaseDuration is how long it takes to notice that a replica has died, in whole seconds. It is required.
	LeaseDuration time.Duration
	// Logger is slog's default if nil.
	Logger *slog.Logger
}

// A leaseHolder is a replica as it appears in Leases.
type leaseHolder struct {
	Config
	client *coordinationclient.CoordinationV1Client
	// group starts the name of each Lease. A controller's own name need not fit in one.
	group string
	// nonce tells apart two processes on one host, and identity is it with the host's name.
	nonce, identity string
}

func newLeaseHolder(server *rest.Config, config Config) (leaseHolder, error) {
	config.ControllerName = cmp.Or(config.ControllerName, model.DefaultControllerName)
	config.Logger = cmp.Or(config.Logger, slog.Default())
	if config.Cluster != "" {
		config.Logger = config.Logger.With("cluster", config.Cluster)
	}
	switch {
	case config.Namespace == "":
		return leaseHolder{}, errors.New("the controller needs a namespace for its Leases")
	case config.LeaseDuration < time.Second || config.LeaseDuration%time.Second != 0:
		return leaseHolder{}, errors.New("the duration of a Lease must be a positive number of whole seconds")
	}
	client, err := coordinationclient.NewForConfig(withOwnRateLimit(server))
	host, _ := os.Hostname() // it only helps whoever reads the Lease
	digest, nonce := sha256.Sum256([]byte(config.ControllerName)), strings.ToLower(rand.Text()[:10])
	return leaseHolder{config, client, fmt.Sprintf("xdskit-%x", digest[:4]), nonce, host + "_" + nonce}, err
}

// withOwnRateLimit keeps a backlog of statuses from delaying a Lease. At client-go's default of
// 5 requests a second, 5,000 routes would wait a quarter of an hour for theirs.
func withOwnRateLimit(server *rest.Config) *rest.Config {
	server = rest.CopyConfig(server)
	server.RateLimiter = nil
	if server.QPS == 0 {
		server.QPS, server.Burst = 100, 200
	}
	return server
}
