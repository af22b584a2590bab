package main

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

// parseResolution reads SERVICE:PORT=ADDR. ADDR is a host, with or without a port.
func parseResolution(text, namespace, clusterDomain string) (model.Resolution, error) {
	target, address, hasAddress := strings.Cut(text, "=")
	service, port, hasPort := strings.Cut(target, ":")
	if !hasAddress || !hasPort {
		return model.Resolution{}, errors.New("write SERVICE:PORT=ADDR, such as web:80=127.0.0.1:8080")
	}
	resolution := model.Resolution{Host: serviceHost(strings.ToLower(service), namespace, clusterDomain), Address: strings.Trim(address, "[]")}
	var portErr, targetErr error
	resolution.Port, portErr = parsePort(port)
	if host, targetPort, err := net.SplitHostPort(address); err == nil {
		resolution.Address = host
		resolution.TargetPort, targetErr = parsePort(targetPort)
	}
	return resolution, cmp.Or(check.Hostname(resolution.Host), portErr, check.Address(resolution.Address), targetErr)
}

// serviceHost completes NAME, NAMESPACE/NAME, NAME.NAMESPACE and NAME.NAMESPACE.svc.
func serviceHost(service, namespace, clusterDomain string) string {
	if first, name, ok := strings.Cut(service, "/"); ok {
		service = name + "." + first
	}
	domain := strings.ToLower(cmp.Or(clusterDomain, model.DefaultClusterDomain))
	switch labels := strings.Split(service, "."); {
	case len(labels) == 1:
		return service + "." + namespace + ".svc." + domain
	case len(labels) == 2:
		return service + ".svc." + domain
	case len(labels) == 3 && labels[2] == "svc":
		return service + "." + domain
	}
	return service
}

func parsePort(text string) (uint16, error) {
	port, err := strconv.ParseUint(text, 10, 16)
	if err != nil || port == 0 {
		return 0, fmt.Errorf("%q is not a port; use 1 to 65535", text)
	}
	return uint16(port), nil
}

func clusterOf(resolution model.Resolution) string {
	return cluster.Name{Port: resolution.Port, Host: resolution.Host}.String()
}

// noteResolutions says where a result's addresses are not what the user may expect.
func noteResolutions(cmd *cobra.Command, result *translate.Result, given []model.Resolution, byDNS bool) {
	for _, resolution := range given {
		if name := clusterOf(resolution); result.Resource(translate.ClusterType, name) == nil {
			note(cmd, "no route of this proxy uses %s:%d, so resolving it has no effect", resolution.Host, resolution.Port)
		}
	}
	unresolved := func(built *translate.Resource) bool {
		isKubernetes := strings.Contains(built.Name(), ".svc.")
		return isKubernetes && !slices.ContainsFunc(given, func(r model.Resolution) bool { return clusterOf(r) == built.Name() })
	}
	if byDNS && slices.ContainsFunc(result.Resources(translate.ClusterType), unresolved) {
		note(cmd, "the input has no endpoints, so Services are resolved by DNS; --resolve SERVICE:PORT=ADDR supplies one")
	}
}
