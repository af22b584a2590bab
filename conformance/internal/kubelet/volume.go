package kubelet

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/xdskit/xdskit/conformance/internal/cluster"
	"github.com/xdskit/xdskit/conformance/internal/network"
)

// files holds contents by relative path.
type files map[string][]byte

// mountVolume writes a volume's files once. It waits for their source, which the suite may create after the Pod.
func (k *Kubelet) mountVolume(ctx context.Context, pod *corev1.Pod, mount corev1.VolumeMount, sandbox *network.Sandbox) error {
	// The API server has checked that the volume exists.
	volume := pod.Spec.Volumes[slices.IndexFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Name })]
	var contents files
	err := cluster.Await(ctx, "volume "+volume.Name, func(ctx context.Context) (err error) {
		contents, err = k.readVolume(ctx, pod.Namespace, volume.VolumeSource)
		return err
	})
	if err != nil {
		return err
	}
	for name, content := range contents {
		if err := sandbox.WriteFile(path.Join(mount.MountPath, name), content); err != nil {
			return err
		}
	}
	return nil
}

func (k *Kubelet) readVolume(ctx context.Context, namespace string, source corev1.VolumeSource) (files, error) {
	switch {
	case source.Secret != nil:
		secret, err := k.Client.Secrets(namespace).Get(ctx, source.Secret.SecretName, metav1.GetOptions{})
		if err != nil {
			return nil, err
		}
		return selectItems(secret.Data, source.Secret.Items)
	case source.ConfigMap != nil:
		configMap, err := k.Client.ConfigMaps(namespace).Get(ctx, source.ConfigMap.Name, metav1.GetOptions{})
		if err != nil {
			return nil, err
		}
		all := files{}
		for key, value := range configMap.Data {
			all[key] = []byte(value)
		}
		return selectItems(all, source.ConfigMap.Items)
	default:
		return nil, errors.New("only Secrets and ConfigMaps are supported")
	}
}

func selectItems(all files, items []corev1.KeyToPath) (files, error) {
	if len(items) == 0 {
		return all, nil
	}
	selected := files{}
	for _, item := range items {
		content, ok := all[item.Key]
		if !ok {
			return nil, fmt.Errorf("no key %s", item.Key)
		}
		selected[item.Path] = content
	}
	return selected, nil
}
