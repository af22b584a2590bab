package ingress

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

func mirrorFamily() Family {
	return Family{Title: "Mirrors", Annotations: []Annotation{
		{
			Name:   "mirror-target",
			Grade:  Partly,
			read:   readMirrorURL,
			Effect: "Copies requests to this URL, whose path must be `$request_uri`. The copy has the rewritten path",
		},
		{
			Name:   "mirror-host",
			Grade:  Partly,
			read:   func(s *settings, v *value) { s.mirror.hostname = v.checked(check.Authority) },
			Effect: "The copy's Host; by default the URL's",
		},
		{Name: "mirror-request-body", Grade: Refused, read: readMirrorBody, Effect: "Bodies are always copied, so `off` stops the mirror. The paths stay open"},
		{Name: "mirror-target-service", Of: HigressEitherPrefix, read: readMirrorService, Effect: "Copies requests to `[NAMESPACE/]NAME[:PORT]`"},
		{
			Name: "mirror-target-fqdn",
			Of:   HigressEitherPrefix,
			read: func(s *settings, v *value) {
				s.mirror.to.hostname = strings.ToLower(v.checked(check.Address))
			},
			Effect: "Copies them to this host. It wins over the Service",
		},
		{
			Name:   "mirror-target-fqdn-port",
			Of:     HigressEitherPrefix,
			read:   func(s *settings, v *value) { s.mirror.to.port = uint16(v.number(1, math.MaxUint16)) },
			Effect: "Its port; by default 80",
		},
		{
			Name:   "mirror-percentage",
			Of:     HigressEitherPrefix,
			read:   func(s *settings, v *value) { s.mirror.percent = new(v.number(0, 100)) },
			Effect: "The share to copy; by default 100",
		},
	}}
}

type mirror struct {
	to       address
	service  service.Reference
	hostname string
	percent  *uint32
	stopped  bool
}

func readMirrorURL(s *settings, v *value) {
	var target string
	s.mirror.to, target = v.url()
	if strings.TrimPrefix(target, "/") != "$request_uri" || s.mirror.to.hostname == "" {
		v.fail(model.Unsupported, "a copy keeps its request's path; write SCHEME://HOST$request_uri")
	}
}

func readMirrorBody(s *settings, v *value) {
	s.mirror.stopped = v.text != "on"
	if s.mirror.stopped {
		v.problems.Addf(v.at, model.Unsupported, model.Dropped, "Envoy always copies the body, so nothing is mirrored; set it to on, if the mirror may see bodies")
	}
}

func readMirrorService(s *settings, v *value) {
	name, digits, hasPort := strings.Cut(v.text, ":")
	port, err := strconv.ParseUint(digits, 10, 16)
	v.require(!hasPort || err == nil, "its port must be a number")
	v.text = name
	key := v.reference(kind.Service)
	s.mirror.service = service.Reference{Namespace: key.Namespace, Name: key.Name, Port: int32(port)}
}

func (r *rule) applyMirror() {
	m := &r.settings.mirror
	if m.to.hostname == "" && m.service.Name == "" || m.stopped || ptr.Deref(m.percent, 100) == 0 {
		return
	}
	copied := route.Mirror{PerMillion: new(ptr.Deref(m.percent, 100) * 10_000)}
	var refusal *report.Refusal
	if to := m.to; to.hostname != "" {
		to.port = cmp.Or(to.port, 80)
		copied.Cluster, refusal = r.clusterAt(to, r.known, r.config.standard)
	} else {
		copied.Cluster, _, refusal = r.Services.Find(r.run, r.id.Value(), m.service)
	}
	if r.isNginx() && check.Authority(m.to.hostname) == nil {
		copied.Hostname = m.to.hostname
	}
	copied.Hostname = cmp.Or(m.hostname, copied.Hostname)
	if !r.problems.Refused(r.settings.at("mirror-target", "mirror-target-fqdn", "mirror-target-service"), model.Ignored, refusal) {
		r.spec.Filters.Mirrors = []route.Mirror{copied}
	}
}
