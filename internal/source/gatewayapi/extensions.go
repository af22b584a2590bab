package gatewayapi

import (
	"fmt"

	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/hook"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// These resolve references to the kinds that hooks declare.

func hookRefusal(ref model.Key, err error) *report.Refusal {
	if err == nil {
		return nil
	}
	return report.Refuse(model.HookFailed, "%s cannot be used: %v", ref, err)
}

func (l *lowering) callHook(ref model.Key, fn func(model.HookContext) error) *report.Refusal {
	reported, err := l.hooks.Run(l.run, hook.Call{Sources: []model.Key{l.problems.Object}}, fn)
	l.problems.Problems = append(l.problems.Problems, reported...)
	return hookRefusal(ref, err)
}

// resolveExtension returns the filters that an ExtensionRef stands for.
func (l *lowering) resolveExtension(written *gatewayv1.LocalObjectReference, at *report.Field) (filters route.Filters, ok bool) {
	ref := model.Key{
		ClusterID: l.problems.Object.ClusterID,
		Group:     string(written.Group),
		Kind:      string(written.Kind),
		Namespace: l.problems.Object.Namespace,
		Name:      string(written.Name),
	}
	resolve := l.hooks.Kind(ref.GroupKind()).Filter
	if resolve == nil {
		l.problems.Addf(at, model.UnsupportedKind, model.AnswersError, "filters of kind %s are not supported; remove it to serve the rule without", ref.GroupKind())
		return filters, false
	}
	refusal := l.callHook(ref, func(ctx model.HookContext) (err error) {
		if filters, err = resolve(ctx, ref); err != nil {
			return err
		}
		for _, mirror := range filters.Mirrors {
			if refusal := l.checkHookCluster(mirror.Cluster); refusal != nil {
				return fmt.Errorf("its mirror: %s", refusal.Message)
			}
		}
		return route.Spec{Filters: filters}.Validate()
	})
	if refusal != nil {
		l.problems.Addf(at, refusal.Reason, model.AnswersError, "%s", refusal.Message)
	}
	return filters, refusal == nil
}

func (l *lowering) resolveForeignBackend(ref model.Key, port *gatewayv1.PortNumber) (name cluster.Name, refusal *report.Refusal) {
	if refusal := l.callHook(ref, func(ctx model.HookContext) (err error) {
		if port != nil && check.Port(*port) != nil {
			return check.Port(*port)
		}
		if name, err = l.hooks.Kind(ref.GroupKind()).Backend(ctx, ref, uint16(ptr.Deref(port, 0))); err != nil {
			return err
		}
		return name.Validate()
	}); refusal != nil {
		return name, refusal
	}
	return name, l.checkHookCluster(name)
}

// checkHookCluster trusts a name outside the grammar, which the embedder defines.
func (l *lowering) checkHookCluster(name cluster.Name) *report.Refusal {
	if name.Direction != cluster.Outbound && name.Direction != cluster.Inbound {
		return nil
	}
	return l.checkCluster(name)
}

// A certificateRef is a Gateway's, or one of its ListenerSets', reference to a certificate of a hook's kind.
type certificateRef struct{ gateway, from, ref model.Key }

func (r certificateRef) secretName() string {
	return fmt.Sprintf("%s/%s/%s/%s", r.from, r.ref.GroupKind(), r.ref.Namespace, r.ref.Name)
}

// resolveForeignCertificate is a unit of its own, so that a rotation reruns no Gateway.
func (s *Source) resolveForeignCertificate(run *memo.Run, key certificateRef) *report.Refusal {
	reported, err := s.hooks.Run(run, hook.Call{Sources: []model.Key{key.from}}, func(ctx model.HookContext) error {
		if err := check.Name(key.secretName()); err != nil {
			return err
		}
		pair, err := s.hooks.Kind(key.ref.GroupKind()).Certificate(ctx, key.ref)
		if err != nil {
			return err
		}
		if pair.Chain, pair.Key, err = check.KeyPair(pair.Chain, pair.Key); err != nil {
			return err
		}
		s.Secrets.AddKeyPair(run, key.secretName(), pair)
		return nil
	})
	s.Table.Report(run, proxyOf(key.gateway), reported)
	return hookRefusal(key.ref, err)
}
