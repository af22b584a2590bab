package service

import (
	"cmp"
	"math"
	"strconv"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

func (r *Resolver) addNeutralService(run *memo.Run, object input.Object[model.Service]) {
	host := object.Value.Host
	problems := report.Report{Object: object.Key}
	defined := &Definition{Origin: hosts.Origin{Key: object.Key}}
	if object.Value.DNS {
		defined.Resolution = ByDNS
	}
	for i, p := range object.Value.Ports {
		at := report.At("ports").Item(i)
		var faults check.Faults
		faults.Add("port", check.Port(p.Port))
		faults.Require(p.Protocol <= cluster.ClientProtocol, "protocol", "must be HTTP1, HTTP2 or ClientProtocol")
		if problems.Invalid(at, model.Dropped, faults.Err()) {
			continue
		}
		if _, taken := defined.Port(p.Port); taken {
			problems.Addf(at.Child("port"), model.Conflict, model.Dropped, "port %d is listed twice; merge the two", p.Port)
			continue
		}
		lowered := Port{Number: p.Port, Name: strconv.Itoa(int(p.Port)), Protocol: [...]Protocol{HTTP, HTTP2, Detect}[p.Protocol]}
		if object.Value.DNS {
			lowered.DNS = neutralMembers(p, true, at, &problems)
		} else {
			own := report.Report{Object: object.Key}
			members := neutralMembers(p, false, at, &own)
			r.AddShard(run, host, &Shard{Source: object.Key, Ports: []ShardPort{{Name: lowered.Name}}, Members: members, Problems: own.Problems})
		}
		defined.Ports = append(defined.Ports, lowered)
	}
	defined.Problems = problems.Problems
	r.Define(run, host, defined)
}

func neutralMembers(p model.ServicePort, byDNS bool, at *report.Field, problems *report.Report) []Member {
	members := make([]Member, 0, len(p.Endpoints))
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
	}
	return members
}
