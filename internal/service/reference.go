package service

import (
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
