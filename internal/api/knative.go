package api

import (
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// The annotations that name the class of an Ingress, and of a [KnativeIngress].
const (
	IngressClassAnnotation = "kubernetes.io/ingress.class"
	KnativeClassAnnotation = "networking.knative.dev/ingress.class"
)

// KnativeIngress is Knative's kind Ingress. The hash that its probes check is made of the
// spec's JSON, so the fields' order, names and omitempty are Knative's.
type KnativeIngress struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              KnativeSpec `json:"spec"`
	// Status is read only by whoever writes it.
	Status json.RawMessage `json:"status,omitempty"`
}

// KnativeSpec is that of a [KnativeIngress].
type KnativeSpec struct {
	TLS   []KnativeTLS  `json:"tls,omitempty"`
	Rules []KnativeRule `json:"rules,omitempty"`
	// HTTPOption is "Enabled" or "Redirected".
	HTTPOption string `json:"httpOption,omitempty"`
}

// KnativeTLS gives some hosts a certificate.
type KnativeTLS struct {
	Hosts           []string `json:"hosts,omitempty"`
	SecretName      string   `json:"secretName,omitempty"`
	SecretNamespace string   `json:"secretNamespace,omitempty"`
}

// KnativeRule has the paths of some hosts.
type KnativeRule struct {
	Hosts []string `json:"hosts,omitempty"`
	// Visibility is "ExternalIP" or "ClusterLocal".
	Visibility string       `json:"visibility,omitempty"`
	HTTP       *KnativeHTTP `json:"http,omitempty"`
}

// KnativeHTTP lists a rule's paths.
type KnativeHTTP struct {
	Paths []KnativePath `json:"paths"`
}

// KnativePath splits the requests that it matches. Despite their name, AppendHeaders are set.
type KnativePath struct {
	Path          string                  `json:"path,omitempty"`
	RewriteHost   string                  `json:"rewriteHost,omitempty"`
	Headers       map[string]KnativeMatch `json:"headers,omitempty"`
	Splits        []KnativeSplit          `json:"splits"`
	AppendHeaders map[string]string       `json:"appendHeaders,omitempty"`
}

// KnativeMatch is a condition on a header.
type KnativeMatch struct {
	Exact string `json:"exact"`
}

// KnativeSplit is a Service's share of a path.
type KnativeSplit struct {
	ServiceNamespace string             `json:"serviceNamespace"`
	ServiceName      string             `json:"serviceName"`
	ServicePort      intstr.IntOrString `json:"servicePort"`
	Percent          int                `json:"percent,omitempty"`
	AppendHeaders    map[string]string  `json:"appendHeaders,omitempty"`
}
