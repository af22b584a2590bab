package model

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/xdskit/xdskit/internal/kind"
)

// Problem is something in an object that could not be honoured. It never holds a
// private key or a header's value.
type Problem struct {
	Object Key
	// Field is a path such as "spec.rules[0].matches[1].path.value". It is empty
	// for the object as a whole.
	Field string
	// File and Line are set for an object that was added as a [Located].
	File string
	Line int

	Reason Reason
	Effect Effect
	// Message says what is wrong and what to change. Its wording may change.
	Message string
}

// Reason is the stable class of a problem. More may be added.
type Reason string

const (
	// InvalidValue is a value that Envoy or the API's own rules refuse.
	InvalidValue Reason = "InvalidValue"
	// UnreadableField is a field that is unknown, repeated or of the wrong type.
	UnreadableField Reason = "UnreadableField"
	// Unsupported is a valid kind or setting that xdskit does not carry out.
	Unsupported Reason = "Unsupported"
	// UnsupportedKind is a reference to a kind that nothing resolves.
	UnsupportedKind Reason = "UnsupportedKind"
	// UnsupportedProtocol is a backend that the proxy cannot speak to as it asks.
	UnsupportedProtocol Reason = "UnsupportedProtocol"
	// Conflict is a claim to what another object or listener claims too.
	Conflict Reason = "Conflict"
	// GatewayNotFound is a reference to a gateway that is not in the set.
	GatewayNotFound Reason = "GatewayNotFound"
	// NotAttached is a route that none of its gateway's listeners takes, or a policy
	// without its target.
	NotAttached Reason = "NotAttached"
	// ServiceNotFound is a reference to a service that is not in the set.
	ServiceNotFound Reason = "ServiceNotFound"
	// PortNotFound is a reference to a port that its service lacks.
	PortNotFound Reason = "PortNotFound"
	// SubsetNotFound is a reference to a subset that no DestinationRule defines.
	SubsetNotFound Reason = "SubsetNotFound"
	// DelegateNotFound is a reference to a delegate VirtualService that cannot be used.
	DelegateNotFound Reason = "DelegateNotFound"
	// SecretNotFound is a reference to a Secret that is not in the set.
	SecretNotFound Reason = "SecretNotFound"
	// ConfigMapNotFound is a reference to a ConfigMap that is not in the set.
	ConfigMapNotFound Reason = "ConfigMapNotFound"
	// UnknownAnnotation is one that the proxy's dialect does not have.
	UnknownAnnotation Reason = "UnknownAnnotation"
	// NoIdentity is a wish for the mesh's mutual TLS, where the options give proxies no certificate.
	NoIdentity Reason = "NoIdentity"
	// InvalidCertificate is a certificate or key that Envoy cannot serve.
	InvalidCertificate Reason = "InvalidCertificate"
	// RefNotPermitted is a reference into another namespace that nothing allows.
	RefNotPermitted Reason = "RefNotPermitted"
	// ModuleNotResolved is a plugin whose code no proxy could fetch.
	ModuleNotResolved Reason = "ModuleNotResolved"
	// MappingNotFound is a reference to an Http2Rpc that is not in the set.
	MappingNotFound Reason = "MappingNotFound"
	// RegistryUnavailable is a service registry that is not, or cannot be, read.
	RegistryUnavailable Reason = "RegistryUnavailable"
	// Unreachable is a rule that can never match. Only the commands check and diff look for those.
	Unreachable Reason = "Unreachable"
	// HookFailed is a hook that returned an error, panicked, or gave something invalid.
	HookFailed Reason = "HookFailed"
)

// Effect is what a problem does to traffic. The constants go from the mildest to the worst.
type Effect string

const (
	// Ignored means that traffic flows as if the field or object were not there.
	Ignored Effect = "ignored"
	// Approximated means that traffic flows, but not quite as written.
	Approximated Effect = "approximated"
	// Dropped means that the match, host name, endpoint or listener is not served.
	Dropped Effect = "dropped"
	// AnswersError means that the rule keeps its requests, and answers them, or a
	// backend's share of them, with a 5xx.
	AnswersError Effect = "error"
)

// String returns the effect in words, as a problem is printed.
func (e Effect) String() string {
	if e == AnswersError {
		return "answers with an error"
	}
	return string(e)
}

// String returns the problem on one line:
// "FILE:LINE: Kind/namespace/name: FIELD: MESSAGE (EFFECT)". The two kinds that share
// their names with others are written "Istio Gateway" and "Knative Ingress".
func (p Problem) String() string {
	var line strings.Builder
	if p.File != "" {
		fmt.Fprintf(&line, "%s:%d: ", p.File, p.Line)
	}
	switch p.Object.GroupKind() {
	case kind.IstioGateway:
		line.WriteString("Istio ")
	case kind.KnativeIngress:
		line.WriteString("Knative ")
	}
	if p.Object != (Key{}) {
		line.WriteString(p.Object.String() + ": ")
	}
	if p.Field != "" {
		line.WriteString(p.Field + ": ")
	}
	fmt.Fprintf(&line, "%s (%s)", p.Message, p.Effect)
	return strings.NewReplacer("\n", `\n`, "\r", `\r`, "\x1b", `\x1b`).Replace(line.String())
}

// Error is String. It lets a hook fail with a problem.
func (p Problem) Error() string { return p.String() }

// Compare orders problems by object, line, field and then their other fields.
func (p Problem) Compare(other Problem) int {
	return cmp.Or(
		p.Object.Compare(other.Object),
		strings.Compare(p.File, other.File),
		cmp.Compare(p.Line, other.Line),
		strings.Compare(p.Field, other.Field),
		cmp.Compare(p.Reason, other.Reason),
		cmp.Compare(p.Effect, other.Effect),
		strings.Compare(p.Message, other.Message),
	)
}
