package service

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

// Reference names a Service's port as an Ingress does. With neither a number nor a name, it is the first.
type Reference struct {
	Namespace, Name string
	Port            int32
	PortName        string
}

// Find returns the cluster of a reference, and its port if the Service has it. As in
// ingress-nginx, a number that is no port may be one's targetPort.
func (r *Resolver) Find(run *memo.Run, viewer model.Proxy, ref Reference) (cluster.Name, Port, *report.Refusal) {
	if check.Label(ref.Name) != nil || check.Label(ref.Namespace) != nil {
		return cluster.Name{}, Port{}, report.Refuse(model.InvalidValue, "no Service can be called %.80q; correct the name", ref.Namespace+"/"+ref.Name)
	}
	if ref.Port != 0 && check.Port(ref.Port) != nil {
		return cluster.Name{}, Port{}, report.Refuse(model.InvalidValue, "the port must be 1 to 65535")
	}
	name := cluster.Name{Host: r.Host(ref.Namespace, ref.Name), Port: uint16(ref.Port)}
	service := r.lookUp(run, viewer, name.Host)
	port, found := service.find(ref)
	switch {
	case found:
		name.Port = port.Number
	case name.Port != 0:
	case service != nil && (service.Alias == "" || ref.PortName != ""):
		return cluster.Name{}, Port{}, report.Refuse(model.PortNotFound, "%s has no port named %.80q; %s", service.Key, ref.PortName, service.suggestPorts())
	case ref.PortName == "https": // of a Service that may be assumed
		name.Port = 443
	default:
		name.Port = 80
	}
	if refusal := r.checkService(service, name); refusal != nil && !r.inBootstrap[name] {
		return cluster.Name{}, Port{}, refusal
	}
	return name, port, nil
}

// FindHost is Find for a service of any registry, whose port may be zero for the first. So may any
// port for a discovered service: it has only one, that of whichever instance came first.
func (r *Resolver) FindHost(run *memo.Run, viewer model.Proxy, name cluster.Name) (cluster.Name, Port, *report.Refusal) {
	service := r.lookUp(run, viewer, name.Host)
	if service != nil && len(service.Ports) > 0 && (name.Port == 0 || len(service.Ports) == 1 && service.registry() == neutralRegistry) {
		name.Port = service.Ports[0].Number
	}
	name.Port = cmp.Or(name.Port, 80)
	if refusal := r.CheckStream(run, viewer, name); refusal != nil {
		return cluster.Name{}, Port{}, refusal
	}
	port, _ := service.Port(name.Port)
	return name, port, nil
}

func (d *Definition) find(ref Reference) (Port, bool) {
	if port, found := d.Port(uint16(ref.Port)); found || d == nil {
		return port, found
	}
	for _, port := range d.Ports {
		isNamed := ref.Port == 0 && (ref.PortName == "" || ref.PortName == port.Name)
		if port.Protocol != Datagrams && (isNamed || ref.Port != 0 && ref.Port == int32(port.Target)) {
			return port, true
		}
	}
	return Port{}, false
}

// ParseBackend reads "HOST" or "HOST:PORT". The hosts of Dubbo's services hold colons, so
// what follows the last is a port only if it can be one.
func ParseBackend(text string) (cluster.Name, error) {
	name := cluster.Name{Host: text}
	if colon := strings.LastIndexByte(text, ':'); colon >= 0 {
		if port, err := strconv.ParseUint(text[colon+1:], 10, 16); err == nil && port > 0 {
			name = cluster.Name{Host: text[:colon], Port: uint16(port)}
		}
	}
	mayHaveColons := strings.HasSuffix(name.Host, ".zookeeper") || strings.HasSuffix(name.Host, ".nacos")
	isOdd := strings.ContainsAny(name.Host, "|/ ") || strings.Contains(name.Host, ":") && !mayHaveColons
	if check.Name(name.Host) != nil || isOdd {
		return cluster.Name{}, fmt.Errorf("%.80q is not HOST or HOST:PORT", text)
	}
	return name, nil
}
