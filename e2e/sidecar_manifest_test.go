//go:build e2e

package e2e

import (
	"cmp"
	"fmt"
	"net/netip"
	"strings"
)

// sidecarObject returns a manifest. Its id is NAMESPACE/NAME.
func sidecarObject(kind, id, spec string) string {
	apiVersion := cmp.Or(map[string]string{"Service": "v1", "Pod": "v1", "HTTPRoute": gatewayAPI}[kind], "networking.istio.io/v1")
	namespace, name, _ := strings.Cut(id, "/")
	return object(apiVersion, kind, name+", namespace: "+namespace, spec)
}

// A sidecarService is a Service with one port, and the Pods behind it.
type sidecarService struct {
	// id is NAMESPACE/NAME.
	id   string
	port uint16
	// protocol is detected if it is empty.
	protocol  string
	clusterIP string
	exportTo  string
	pods      []sidecarPod
}

// A sidecarPod has its name in the label "version".
type sidecarPod struct {
	name    string
	address netip.AddrPort
	account string
	// meshed says that it has a sidecar, which takes mutual TLS.
	meshed bool
}

func (s sidecarService) yaml() string {
	namespace, name, _ := strings.Cut(s.id, "/")
	annotations := ""
	if s.exportTo != "" {
		annotations = fmt.Sprintf("networking.istio.io/exportTo: %q", s.exportTo)
	}
	documents := []string{fmt.Sprintf(`apiVersion: v1
kind: Service
metadata: {name: %s, namespace: %s, annotations: {%s}}
spec: {clusterIP: %q, ports: [{port: %d, appProtocol: %s}]}`, name, namespace, annotations, s.clusterIP, s.port, cmp.Or(s.protocol, "null"))}
	for _, pod := range s.pods {
		documents = append(documents, pod.yaml(namespace, name))
	}
	return strings.Join(documents, "\n---\n")
}

// yaml gives the Pod a slice of its own, since Pods on loopback differ by port.
func (p sidecarPod) yaml(namespace, service string) string {
	tlsMode := "disabled"
	if p.meshed {
		tlsMode = "istio"
	}
	return fmt.Sprintf(`apiVersion: v1
kind: Pod
metadata: {name: %[2]s-%[3]s, namespace: %[1]s, labels: {version: %[3]s, security.istio.io/tlsMode: %[4]s}}
spec: {serviceAccountName: %[5]s}
status: {podIP: %[6]s}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: %[2]s-%[3]s, namespace: %[1]s, labels: {kubernetes.io/service-name: %[2]s}}
addressType: IPv4
ports: [{port: %[7]d}]
endpoints: [{addresses: [%[6]s], targetRef: {kind: Pod, name: %[2]s-%[3]s, namespace: %[1]s}}]`,
		namespace, service, p.name, tlsMode, cmp.Or(p.account, "default"), p.address.Addr(), p.address.Port())
}

// subsets returns a DestinationRule with a subset for each Pod, of its name.
func (s sidecarService) subsets() string {
	_, name, _ := strings.Cut(s.id, "/")
	spec := "host: " + name + "\nsubsets:"
	for _, pod := range s.pods {
		spec += fmt.Sprintf("\n- {name: %[1]s, labels: {version: %[1]s}}", pod.name)
	}
	return sidecarObject("DestinationRule", s.id, spec)
}

// policy returns a DestinationRule with a traffic policy.
func (s sidecarService) policy(trafficPolicy string) string {
	_, name, _ := strings.Cut(s.id, "/")
	return sidecarObject("DestinationRule", s.id, "host: "+name+"\ntrafficPolicy: "+trafficPolicy)
}

// routes returns a VirtualService, given all of its spec but the hosts.
func (s sidecarService) routes(spec string) string {
	_, name, _ := strings.Cut(s.id, "/")
	return sidecarObject("VirtualService", s.id, "hosts: ["+name+"]\n"+spec)
}
