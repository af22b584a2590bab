package gatewayapi

import (
	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

const million = 1_000_000

// addMirror leaves out an invalid mirror, which takes nothing from the rule.
func (l *lowering) addMirror(filters *route.Filters, written *gatewayv1.HTTPRequestMirrorFilter, at *report.Field) {
	name := l.forRoute(l.resolveBackend(written.BackendRef, at.Child("backendRef"), model.Ignored))
	share, err := mirrorShare(written)
	if !l.problems.Invalid(at, model.Ignored, err) && share > 0 && name != (cluster.Name{}) {
		filters.Mirrors = append(filters.Mirrors, route.Mirror{Cluster: name, PerMillion: &share})
	}
}

func mirrorShare(written *gatewayv1.HTTPRequestMirrorFilter) (perMillion uint32, err error) {
	field, numerator, denominator := "percent", int64(ptr.Deref(written.Percent, 100)), int64(100)
	if written.Fraction != nil {
		field, numerator, denominator = "fraction", int64(written.Fraction.Numerator), int64(ptr.Deref(written.Fraction.Denominator, 100))
	}
	var faults check.Faults
	faults.Require(written.Percent == nil || written.Fraction == nil, field, "cannot be combined with percent")
	faults.Require(0 <= numerator && numerator <= denominator && denominator > 0, field, "must be a share from none to all of the requests")
	if len(faults) > 0 {
		return 0, faults
	}
	return uint32((numerator*million + denominator - 1) / denominator), nil
}
