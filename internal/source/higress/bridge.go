package higress

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/model"
)

var protocols = map[string]service.Protocol{
	"": service.HTTP, "http": service.HTTP, "https": service.HTTP, "tcp": service.TCP,
	"http2": service.HTTP2, "grpc": service.HTTP2, "grpcs": service.HTTP2, "triple": service.HTTP2, "tri": service.HTTP2,
}

// addBridge defines the services that need no registry. Package registry finds the others.
func (s *Source) addBridge(run *memo.Run, object input.Object[api.McpBridge]) {
	if !s.isAtHome(run, object.Key) {
		return
	}
	problems := report.Report{Object: object.Key, Unread: object.Unread}
	defer func() { s.Table.ReportToAll(run, problems.Problems) }()
	if object.Key.Name != api.BridgeName {
		problems.Addf(report.At("metadata.name"), model.NotAttached, model.Ignored, "only the McpBridge named %s is read; move its registries there", api.BridgeName)
		return
	}
	origin, taken := hosts.OriginOf(object.Key, object.Value), map[string]bool{}
	for i := range object.Value.Spec.Registries {
		entry, at := &object.Value.Spec.Registries[i], report.At("spec.registries").Item(i)
		host := entry.Name + "." + entry.Type
		switch {
		case entry.Type != "static" && entry.Type != "dns":
			checkRegistry(entry, at, &problems)
		case problems.TakeUnread(at, model.Dropped):
		case taken[host]:
			problems.Addf(at.Child("name"), model.Conflict, model.Dropped, "an earlier entry is %s too; rename one", host)
		default:
			taken[host] = true
			s.addService(run, origin, host, entry, at, &problems)
		}
	}
	problems.TakeUnread(nil, model.Ignored)
}

// checkRegistry leaves the rest of an entry to package registry.
func checkRegistry(entry *api.Registry, at *report.Field, problems *report.Report) {
	if types := []string{"consul", "nacos", "nacos2", "nacos3", "eureka", "zookeeper"}; !slices.Contains(types, entry.Type) {
		problems.Addf(at.Child("type"), model.InvalidValue, model.Dropped, "must be static, dns, %s", strings.Join(types, ", "))
	}
	if entry.EnableMCPServer {
		problems.Addf(at.Child("enableMCPServer"), model.Unsupported, model.Ignored, "MCP servers are not imported from a registry; give each an Ingress")
	}
}

func (s *Source) addService(run *memo.Run, origin hosts.Origin, host string, entry *api.Registry, at *report.Field, problems *report.Report) {
	written := strings.ToLower(entry.Protocol)
	protocol, isKnown := protocols[written]
	switch {
	case written == "dubbo":
		problems.Addf(at.Child("protocol"), model.UnsupportedProtocol, model.Dropped, "Envoy cannot speak classic Dubbo; export the service by Triple, and write tri")
		return
	case entry.ProxyName != "":
		problems.Addf(at.Child("proxyName"), model.Unsupported, model.Dropped, "forward proxies are not supported; remove it to connect directly")
		return
	}
	var faults check.Faults
	faults.Add("name", check.Hostname(entry.Name))
	faults.Add("port", check.Port(entry.Port))
	faults.Require(isKnown, "protocol", "must be HTTP, HTTPS, HTTP2, GRPC, GRPCS, Triple or TCP")
	if entry.SNI != "" {
		faults.Add("sni", check.Hostname(entry.SNI))
	}
	members, err := membersOf(entry)
	faults.Add("domain", err)
	if problems.Invalid(at, model.Dropped, faults.Err()) {
		return
	}

	port, defined := service.Port{Number: uint16(entry.Port), Protocol: protocol}, &service.Definition{Origin: origin, External: true}
	if entry.Type == "dns" {
		port.DNS, defined.Resolution = members, service.ByDNS
	} else {
		s.Services.AddShard(run, host, &service.Shard{Source: origin.Key, Ports: []service.ShardPort{{}}, Members: members})
	}
	if written == "https" || written == "grpcs" { // as in Higress, no certificate is checked; a DestinationRule can do that
		port.TLS = &cluster.TLS{ServerName: cmp.Or(entry.SNI, port.ServerName())}
	}
	if written == "grpcs" {
		port.TLS.ALPN = []string{"h2"}
	}
	defined.Ports = []service.Port{port}
	s.Services.Define(run, host, defined)
}

// membersOf fails over one bad item, as Higress does.
func membersOf(entry *api.Registry) (members []service.Member, _ error) {
	for item := range strings.SplitSeq(entry.Domain, ",") {
		found := endpoint.Endpoint{Address: strings.TrimSpace(item), Port: uint16(entry.Port)}
		if entry.Type == "static" {
			address, err := netip.ParseAddrPort(found.Address)
			if err != nil || address.Port() == 0 {
				return nil, check.Faults{{Message: "must list IP addresses with their ports, such as 10.0.0.1:8080 or [fd00::1]:8080"}}
			}
			found = endpoint.Endpoint{Address: address.Addr().String(), Port: address.Port()}
		}
		if err := check.Address(found.Address); err != nil {
			return nil, err
		}
		members = append(members, service.MemberAt(found))
	}
	return members, nil
}
