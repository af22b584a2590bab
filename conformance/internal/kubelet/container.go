package kubelet

import (
	"context"
	"fmt"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/xdskit/xdskit/conformance/internal/network"
	"github.com/xdskit/xdskit/conformance/internal/process"
)

func (k *Kubelet) startContainer(ctx context.Context, pod *corev1.Pod, sandbox *network.Sandbox) (*process.Process, error) {
	container := pod.Spec.Containers[0]
	name, _, _ := strings.Cut(path.Base(container.Image), ":")
	program, err := exec.LookPath(filepath.Join(k.Programs, name))
	if err != nil {
		return nil, fmt.Errorf("image %s: %w", container.Image, err)
	}
	cmd := sandbox.Command(program, container.Args...)
	for _, variable := range container.Env {
		value, err := envValue(pod, variable)
		if err != nil {
			return nil, err
		}
		cmd.Env = append(cmd.Env, variable.Name+"="+value)
	}
	for _, mount := range container.VolumeMounts {
		if err := k.mountVolume(ctx, pod, mount, sandbox); err != nil {
			return nil, err
		}
	}
	return process.Start(cmd, k.logFile(pod.Namespace, pod.Name))
}

func envValue(pod *corev1.Pod, variable corev1.EnvVar) (string, error) {
	if variable.ValueFrom == nil {
		return variable.Value, nil
	}
	if field := variable.ValueFrom.FieldRef; field != nil {
		switch field.FieldPath {
		case "metadata.name":
			return pod.Name, nil
		case "metadata.namespace":
			return pod.Namespace, nil
		}
	}
	return "", fmt.Errorf("variable %s: its source is not supported", variable.Name)
}
