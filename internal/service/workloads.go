package service

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/model"
)

// Istio's labels.
const (
	// NetworkLabel puts a workload or a cluster on a network.
	NetworkLabel  = "topology.istio.io/network"
	subZoneLabel  = "topology.istio.io/subzone"
	clusterLabel  = "topology.istio.io/cluster"
	localityLabel = "istio-locality"
	tlsModeLabel  = "security.istio.io/tlsMode"
)

// Workload is a Pod, or something like one outside Kubernetes.
type Workload struct {
	Source model.Key
	// Addresses are valid, and may be names.
	Addresses []string
	Labels    map[string]string
	Locality  endpoint.Locality
	// Network, Account and Weight may be zero.
	Network, Account string
	Weight           uint32
	// Ports are by name.
	Ports map[string]uint16
}

// Members returns the workload's endpoints on a port.
func (w *Workload) Members(port uint16) []Member {
	members := make([]Member, len(w.Addresses))
	for i, address := range w.Addresses {
		members[i], _ = newMember(endpoint.Endpoint{Address: address, Port: port, Weight: w.Weight}) // a name is the caller's to refuse
		members[i].runAs(w)
	}
	return members
}

// workloads holds no readiness in the values that shards read, so that a Pod's status
// reaches them only through its EndpointSlice.
type workloads struct {
	nodes *memo.Unit[model.Key, endpoint.Locality]
	pods  *memo.Unit[model.Key, *Workload]
	// These are by namespace.
	allPods, readyPods, entries *memo.Index[string, *Workload]
	hasPods, hasEntries         *memo.Unit[string, bool]
	podsByAddress               *memo.Unit[string, map[podAddress]*Workload]
}

type podAddress struct{ cluster, address string }

func (r *Resolver) declareWorkloads(graph *memo.Graph) {
	w := &r.workloads
	newIndex := func() *memo.Index[string, *Workload] {
		return memo.NewIndex[string](graph, func(a, b *Workload) int { return a.Source.Compare(b.Source) })
	}
	w.allPods, w.readyPods, w.entries = newIndex(), newIndex(), newIndex()
	w.nodes = input.Derive(r.feed, kind.Node, localityOfNode)
	w.pods = input.Watch(r.feed, kind.Pod, r.addPod)
	w.hasPods = memo.NewUnit(graph, func(run *memo.Run, namespace string) bool { return w.allPods.Count(run, namespace) > 0 })
	w.hasEntries = memo.NewUnit(graph, func(run *memo.Run, namespace string) bool { return w.entries.Count(run, namespace) > 0 })
	w.podsByAddress = memo.NewUnit(graph, func(run *memo.Run, namespace string) map[podAddress]*Workload {
		byAddress := map[podAddress]*Workload{}
		for _, pod := range w.allPods.Values(run, namespace) {
			for _, address := range pod.Addresses {
				byAddress[podAddress{pod.Source.ClusterID, address}] = pod
			}
		}
		return byAddress
	})
}

func localityOfNode(_ *memo.Run, node input.Object[corev1.Node]) endpoint.Locality {
	labels := node.Value.Labels
	return validLocality(endpoint.Locality{
		Region:  cmp.Or(labels[corev1.LabelTopologyRegion], labels[corev1.LabelFailureDomainBetaRegion]),
		Zone:    cmp.Or(labels[corev1.LabelTopologyZone], labels[corev1.LabelFailureDomainBetaZone]),
		SubZone: labels[subZoneLabel],
	})
}

// An API server lets no label hold what a locality cannot.
func validLocality(locality endpoint.Locality) endpoint.Locality {
	if locality.Validate() != nil {
		return endpoint.Locality{}
	}
	return locality
}

func (r *Resolver) addPod(run *memo.Run, object input.Object[corev1.Pod]) *Workload {
	pod := object.Value
	w := &Workload{
		Source:    object.Key,
		Addresses: podAddresses(&pod.Status),
		Labels:    pod.Labels,
		Locality:  validLocality(endpoint.ParseLocality(strings.ReplaceAll(pod.Labels[localityLabel], ".", "/"))),
		Account:   cmp.Or(pod.Spec.ServiceAccountName, "default"),
		Ports:     namedPorts(servingContainers(&pod.Spec)),
	}
	if w.Locality == (endpoint.Locality{}) && pod.Spec.NodeName != "" {
		w.Locality = r.workloads.nodes.Get(run, object.Key.Sibling(kind.Node, "", pod.Spec.NodeName))
	}
	r.workloads.allPods.Emit(run, object.Key.Namespace, w)
	isReady := func(c corev1.PodCondition) bool { return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue }
	if pod.DeletionTimestamp == nil && slices.ContainsFunc(pod.Status.Conditions, isReady) {
		r.workloads.readyPods.Emit(run, object.Key.Namespace, w)
	}
	return w
}

func podAddresses(status *corev1.PodStatus) []string {
	if status.Phase == corev1.PodSucceeded || status.Phase == corev1.PodFailed { // another Pod may have them by now
		return nil
	}
	var addresses []string
	for _, written := range append([]corev1.PodIP{{IP: status.PodIP}}, status.PodIPs...) {
		if m, err := newMember(endpoint.Endpoint{Address: written.IP}); err == nil && !slices.Contains(addresses, m.Address) {
			addresses = append(addresses, m.Address)
		}
	}
	return addresses
}

// servingContainers includes the init containers that run on as sidecars. They go first, so that another's name wins.
func servingContainers(spec *corev1.PodSpec) []corev1.Container {
	ends := func(c corev1.Container) bool {
		return c.RestartPolicy == nil || *c.RestartPolicy != corev1.ContainerRestartPolicyAlways
	}
	return append(slices.DeleteFunc(slices.Clone(spec.InitContainers), ends), spec.Containers...)
}

func namedPorts(containers []corev1.Container) map[string]uint16 {
	var ports map[string]uint16
	for i := range containers {
		for _, p := range containers[i].Ports {
			if p.Name == "" || check.Port(p.ContainerPort) != nil {
				continue
			}
			if ports == nil {
				ports = map[string]uint16{}
			}
			ports[p.Name] = uint16(p.ContainerPort)
		}
	}
	return ports
}

// AddWorkload emits one that is outside Kubernetes.
func (r *Resolver) AddWorkload(run *memo.Run, w *Workload) {
	r.workloads.entries.Emit(run, w.Source.Namespace, w)
}

// Select returns the ready workloads of a namespace that have some labels.
func (r *Resolver) Select(run *memo.Run, namespace string, selector map[string]string) []*Workload {
	return selectFrom(slices.Concat(r.workloads.entries.Values(run, namespace), r.workloads.readyPods.Values(run, namespace)), selector)
}

func selectFrom(all []*Workload, selector map[string]string) []*Workload {
	return slices.DeleteFunc(all, func(w *Workload) bool { return !hosts.Selects(selector, w.Labels) })
}

// nearPods finds the Pods behind the endpoints of one object.
type nearPods struct {
	*workloads
	run    *memo.Run
	object model.Key
	// exist spares a set without Pods a lookup for each endpoint.
	exist bool
}

func (r *Resolver) podsNear(run *memo.Run, object model.Key) nearPods {
	return nearPods{&r.workloads, run, object, r.workloads.hasPods.Get(run, object.Namespace)}
}

// describe gives an endpoint what is known of its Pod and its Node.
func (p nearPods) describe(m *Member, target *corev1.ObjectReference, node string) {
	if node != "" {
		m.Locality = cmp.Or(p.nodes.Get(p.run, p.object.Sibling(kind.Node, "", node)), m.Locality)
	}
	switch {
	case !p.exist:
	case target == nil:
		m.runAs(p.podsByAddress.Get(p.run, p.object.Namespace)[podAddress{p.object.ClusterID, m.Address}])
	case target.Kind == kind.Pod.Kind:
		m.runAs(p.pods.Get(p.run, p.object.Sibling(kind.Pod, cmp.Or(target.Namespace, p.object.Namespace), target.Name)))
	}
}
