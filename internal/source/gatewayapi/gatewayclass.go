package gatewayapi

import (
	"k8s.io/apimachinery/pkg/runtime/schema"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

// readsParameters reports whether a class has no parameters, or some that hooks know.
func (s *Source) readsParameters(ref *gatewayv1.ParametersReference) bool {
	return ref == nil || s.hooks.Declares(schema.GroupKind{Group: string(ref.Group), Kind: string(ref.Kind)})
}

func (s *Source) checkClass(run *memo.Run, class input.Object[gatewayv1.GatewayClass]) {
	if class.Value.Spec.ControllerName == s.controller() && !s.readsParameters(class.Value.Spec.ParametersRef) {
		problems := report.Report{Object: class.Key}
		problems.Addf(report.At("spec.parametersRef"), model.Unsupported, model.Ignored, "parameters are not supported; remove this field")
		s.Table.ReportToAll(run, problems.Problems)
	}
}
