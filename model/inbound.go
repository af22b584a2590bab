package model

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// The ports to which a sidecar's traffic is redirected. They are Istio's.
const (
	OutboundCapturePort = 15001
	InboundCapturePort  = 15006
)

// InboundPorts lists those on which a sidecar takes its workload's traffic, with commas
// between them. Each is written "PORT[:TARGET][/PROTOCOL]", as in "8080/http,3306/tcp".
type InboundPorts string

// InboundPort is one of [InboundPorts].
type InboundPort struct {
	Port uint16
	// Target, if set, is the workload's own port on loopback. [CaptureNone] needs one.
	Target uint16
	// Protocol is "http", "http2", "grpc" or "tcp". If it is empty, HTTP is detected.
	Protocol string
}

// InboundPortsOf returns ports as text.
func InboundPortsOf(ports ...InboundPort) InboundPorts {
	texts := make([]string, len(ports))
	for i, p := range ports {
		if texts[i] = strconv.Itoa(int(p.Port)); p.Target != 0 {
			texts[i] += ":" + strconv.Itoa(int(p.Target))
		}
		if p.Protocol != "" {
			texts[i] += "/" + p.Protocol
		}
	}
	return InboundPorts(strings.Join(texts, ","))
}

// List returns the ports in order.
func (p InboundPorts) List() ([]InboundPort, error) {
	var ports []InboundPort
	for text := range strings.FieldsFuncSeq(string(p), func(r rune) bool { return r == ',' }) {
		numbers, protocol, _ := strings.Cut(text, "/")
		first, second, hasTarget := strings.Cut(numbers, ":")
		port, portErr := strconv.ParseUint(first, 10, 16)
		target, targetErr := strconv.ParseUint(second, 10, 16)
		if portErr != nil || port == 0 || hasTarget && (targetErr != nil || target == 0) || !slices.Contains([]string{"", "http", "http2", "grpc", "tcp"}, protocol) {
			return nil, fmt.Errorf("%.80q is not PORT[:TARGET][/PROTOCOL], with the protocol http, http2, grpc or tcp", text)
		}
		ports = append(ports, InboundPort{uint16(port), uint16(target), protocol})
	}
	slices.SortFunc(ports, func(a, b InboundPort) int { return cmp.Compare(a.Port, b.Port) })
	return ports, nil
}

func (p InboundPorts) validate(capture Capture) error {
	ports, err := p.List()
	for i, port := range ports {
		isTarget := func(other InboundPort) bool { return other.Target == port.Port }
		switch {
		case i > 0 && ports[i-1].Port == port.Port:
			return fmt.Errorf("port %d is listed twice", port.Port)
		case capture == CaptureNone && (port.Target == 0 || slices.ContainsFunc(ports, isTarget)):
			return fmt.Errorf("without capture the proxy itself binds port %d; write PORT:TARGET, with another port for the workload", port.Port)
		case capture != CaptureNone && (port.Port == OutboundCapturePort || port.Port == InboundCapturePort):
			return fmt.Errorf("port %d is the proxy's own", port.Port)
		}
	}
	return err
}
