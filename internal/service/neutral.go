package service

import (
	"cmp"
	"math"
	"strconv"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

func (r *Resolver) addNeutralService(run *memo.Run, service input.Object[model.Service]) {
	host := service.Value.Host
	problems := report.Report{Object: service.Key}
	defined := &definition{source: service.Key}
	for i, p := range service.Value.Ports {
		at := report.At("ports").Item(i)
		if problems.Invalid(at.Child("port"), model.Dropped, check.Port(p.Port)) {
			continue
		}
		if _, taken := defined.port(p.Port); taken {
			problems.Addf(at.Child("port"), model.Conflict, model.Dropped, "port %d is listed twice; merge the two", p.Port)
			continue
		}
		lowered := port{number: p.Port, name: strconv.Itoa(int(p.Port)), protocol: p.Protocol}
		if p.Protocol > cluster.HTTP2 {
			lowered.unspeakable = "an unknown protocol"
		}
		if service.Value.DNS {
			for _, m := range neutralMembers(p, true, at, &problems) {
				lowered.dns = append(lowered.dns, m.Endpoint)
			}
		} else {
			own := report.Report{Object: service.Key}
			members := neutralMembers(p, false, at, &own)
			r.shards.Emit(run, host, &shard{service.Key, []shardPort{{name: lowered.name}}, members, own.Problems})
		}
		defined.ports = append(defined.ports, lowered)
	}
	defined.problems = problems.Problems
	r.definitions.Emit(run, host, defined)
}

func neutralMembers(p model.ServicePort, byDNS bool, at *report.Field, problems *report.Report) []member {
	members := make([]member, 0, len(p.Endpoints))
	var totalWeight uint64
	for i, e := range p.Endpoints {
		at := at.Child("endpoints").Item(i)
		e.Port = cmp.Or(e.Port, p.Port)
		if problems.Invalid(at, model.Dropped, e.Validate()) {
			continue
		}
		m, err := newMember(e)
		if err != nil && !byDNS {
			problems.Addf(at.Child("address"), model.InvalidValue, model.Dropped, "%v; set DNS on the service to use names", err)
			continue
		}
		members = append(members, m)
		totalWeight += uint64(max(e.Weight, 1))
	}
	if totalWeight > math.MaxUint32 {
		problems.Addf(at.Child("endpoints"), model.InvalidValue, model.Approximated,
			"the weights add up to more than 4294967295, so they are scaled down; use smaller ones")
		for i := range members {
			members[i].Weight /= uint32(2 * (totalWeight/math.MaxUint32 + 1))
		}
	}
	return members
}
