package kube

import (
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/xdskit/xdskit/internal/kind"
)

// withoutContent keeps Secrets out of the log: a decoder's error may quote its input.
func (f *feed) withoutContent(err error) error {
	if f.shelf.kind == kind.Secret && !isOutage(err) && !errors.As(err, new(apierrors.APIStatus)) {
		return fmt.Errorf("%T, whose text is withheld", err)
	}
	return err
}

func (f *feed) Answered(err error) {
	switch {
	case apierrors.IsResourceExpired(err), apierrors.HasStatusCause(err, metav1.CauseTypeResourceVersionTooLarge):
		return // the reflector lists afresh
	case isOutage(err):
		f.cluster.reportOutage(err)
	case err == nil:
		if f.setRefusal("") {
			f.logger.Info("a kind can be read now")
		}
	case f.cluster.isInOutage.Load():
		return // a server that is starting refuses what it will allow
	case apierrors.IsNotFound(err):
		if f.setRefusal(metav1.StatusReasonNotFound) {
			f.cluster.rediscover()
		}
	case apierrors.IsForbidden(err):
		if f.setRefusal(metav1.StatusReasonForbidden) {
			f.logger.Warn("a kind may not be read; grant list and watch on it", "resource", f.offer.Resource.GroupResource().String())
		}
		f.settle()
	default:
		if f.setRefusal(metav1.StatusReasonInternalError) {
			f.logger.Warn("a kind cannot be read; retrying", "error", f.withoutContent(err))
		}
		if f.cluster.kinds.Needs(f.shelf.kind) {
			f.cluster.reportFailure()
		} else {
			f.settle()
		}
	}
}

func (f *feed) setRefusal(reason metav1.StatusReason) (isNew bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	isNew, f.refusal = f.refusal != reason, reason
	return isNew
}

func (f *feed) isNotFound() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.refusal == metav1.StatusReasonNotFound
}
