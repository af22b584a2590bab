package model

import (
	"errors"
	"fmt"

	"github.com/xdskit/xdskit/internal/check"
)

// ProxyKind says what a proxy is for.
type ProxyKind string

// Gateway proxies serve one Gateway API Gateway, or one gateway's neutral listeners.
const Gateway ProxyKind = "gateway"

// ErrInvalidProxy is wrapped by every error about a [Proxy].
var ErrInvalidProxy = errors.New("invalid proxy")

// Proxy describes whom a translation is for. It holds only what can change the
// output, so all replicas of a proxy have the same value: they are one class.
type Proxy struct {
	Kind ProxyKind `json:"kind"`
	// Namespace and Name are those of a Gateway. Without a namespace, Name is the
	// Gateway field of neutral listeners and routes, and may be empty.
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name,omitempty"`
}

// Validate reports a proxy that no set could describe.
func (p Proxy) Validate() error {
	var faults check.Faults
	faults.Require(p.Kind == Gateway, "kind", `must be "gateway"`)
	if p.Namespace != "" {
		faults.Add("namespace", check.Name(p.Namespace))
	}
	if p.Namespace != "" || p.Name != "" {
		faults.Add("name", check.Name(p.Name))
	}
	if len(faults) > 0 {
		return fmt.Errorf("%w: %w", ErrInvalidProxy, faults)
	}
	return nil
}

// String returns the kind and name, such as "gateway infra/edge".
func (p Proxy) String() string {
	switch {
	case p.Namespace != "":
		return string(p.Kind) + " " + p.Namespace + "/" + p.Name
	case p.Name != "":
		return string(p.Kind) + " " + p.Name
	}
	return string(p.Kind)
}
