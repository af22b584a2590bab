package explain

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
)

// Want is what must become of a request. Fields that are zero are not checked.
type Want struct {
	Backend  string             `yaml:"backend"`
	Backends map[string]float64 `yaml:"backends"`
	Host     string             `yaml:"host"`
	Path     string             `yaml:"path"`
	Status   int                `yaml:"status"`
	Location string             `yaml:"location"`
	Refused  bool               `yaml:"refused"`
	Rule     string             `yaml:"rule"`
	With     []string           `yaml:"with"`
	Without  []string           `yaml:"without"`
}

// policyNames returns those that a [Policy] can have.
func policyNames() []string {
	return []string{
		"address list", "affinity", "backend tls", "bandwidth limit", "basic auth", "body limit", "client certificate", "cors", "error pages",
		"external auth", "fault", "filter", "idle timeout", "method", "mirror", "plugin", "proxy protocol", "rate limit", "request headers",
		"response headers", "response rewrites", "retries", "rpc", "timeout", "tools",
	}
}

// Validate refuses a wish that could not fail, or never hold.
func (want Want) Validate() error {
	var faults check.Faults
	isEmpty := want.Backend+want.Host+want.Path+want.Location+want.Rule == "" && want.Status+len(want.Backends)+len(want.With)+len(want.Without) == 0
	faults.Require(!isEmpty || want.Refused, "", "it expects nothing; add a backend, a status or a location")
	faults.Require(want.Backend == "" || len(want.Backends) == 0, "backends", "cannot be combined with backend")
	faults.Require(want.Rule == "" || strings.Count(want.Rule, "/") >= 2, "rule", "must start with KIND/NAMESPACE/NAME")
	total := 0.0
	for _, percent := range want.Backends {
		total += percent
	}
	faults.Require(total <= 100+shareTolerance*float64(len(want.Backends)), "backends", "are percentages, and add up to more than 100")
	checkPolicies := func(field string, names []string) {
		for _, name := range names {
			if !slices.Contains(policyNames(), name) {
				faults.Add(field, unknownPolicy(name))
			}
		}
	}
	checkPolicies("with", want.With)
	checkPolicies("without", want.Without)
	return faults.Err()
}

func unknownPolicy(name string) error {
	if nearest := check.Nearest(name, policyNames()...); nearest != "" {
		return fmt.Errorf("%.40q is not a policy%s", name, check.DidYouMean(nearest))
	}
	return fmt.Errorf("%.40q is not a policy; use %s", name, strings.Join(policyNames(), ", "))
}

// Expect returns each way in which a request fares otherwise than wanted. Whatever may refuse it at run time is taken to let it pass.
func (x *Explainer) Expect(request Request, want Want) (differences []string, _ error) {
	got, err := x.Explain(request)
	if err := errors.Join(err, want.Validate()); err != nil {
		return nil, err
	}
	shares := want.Backends
	if want.Backend != "" {
		shares = map[string]float64{want.Backend: 100}
	}
	if !hasShares(got.Outcomes, shares) {
		var wanted []string
		for _, backend := range slices.Sorted(maps.Keys(shares)) {
			wanted = append(wanted, strings.TrimPrefix(formatShare(shares[backend]/100)+" to "+backend, "100% to "))
		}
		differences = append(differences, fmt.Sprintf("want %s, but %s", strings.Join(wanted, " and "), summarizeAll(got.Outcomes)))
	}
	for _, o := range got.Outcomes {
		for _, difference := range o.differences(want) {
			if !slices.Contains(differences, difference) {
				differences = append(differences, difference)
			}
		}
	}
	return differences, nil
}

// shareTolerance, in percent, lets a third be written 33.
const shareTolerance = 0.5

func hasShares(outcomes []Outcome, want map[string]float64) bool {
	named := 0.0
	for backend, percent := range want {
		got := 0.0
		for _, o := range outcomes {
			if isBackend(o.Cluster, backend) {
				got += 100 * o.Share
			}
		}
		if named += got; math.Abs(got-percent) > shareTolerance {
			return false
		}
	}
	return len(want) == 0 || named > 100-1e-6
}

// isBackend takes a cluster's whole name, or HOST[:PORT][/SUBSET], where a Service's host may end after its name or namespace.
func isBackend(clusterName, written string) bool {
	name, err := cluster.ParseName(clusterName)
	if err != nil || clusterName == written {
		return clusterName == written
	}
	address, subset, hasSubset := strings.Cut(written, "/")
	host, port := splitPort(address)
	if address == name.Host {
		host, port = address, ""
	}
	ownSubset, _, _ := strings.Cut(name.Subset, "~")
	isHost := host == name.Host || strings.Contains(name.Host, ".svc.") && strings.HasPrefix(name.Host, host+".")
	return isHost && (port == "" || port == ":"+strconv.Itoa(int(name.Port))) && (!hasSubset || subset == ownSubset)
}

func (o Outcome) differences(want Want) (found []string) {
	differ := func(isWanted, holds bool, format string, args ...any) {
		if isWanted && !holds {
			found = append(found, "want "+fmt.Sprintf(format, args...))
		}
	}
	has := func(name string) bool {
		return slices.ContainsFunc(o.Policies, func(p Policy) bool { return p.Name == name })
	}
	fate := o.Summary()
	if o.Action == Forwards {
		fate += " as " + o.Host + o.Target
	}
	differ(want.Status != 0, o.Status == want.Status, "the status %d, but %s", want.Status, o.Summary())
	differ(want.Location != "", o.Location == want.Location, "a redirect to %s, but %s", want.Location, o.Summary())
	differ(want.Refused, o.Action == Refuses, "the connection refused, but %s", o.Summary())
	differ(want.Host != "", o.Action == Forwards && o.Host == want.Host, "the host %s at the backend, but %s", want.Host, fate)
	differ(want.Path != "", o.Action == Forwards && o.Target == want.Path, "the path %s at the backend, but %s", want.Path, fate)
	differ(want.Rule != "", strings.HasPrefix(matchOf(o.Route)+"/", want.Rule+"/"), "the rule %s, but it meets %s", want.Rule, cmp.Or(matchOf(o.Route), "none"))
	isAboutPolicies := len(want.Without) > 0 && want.Status == 0 && !want.Refused
	differ(isAboutPolicies, o.Action == Relays || o.Route != "", "a rule to be met, but %s", o.Summary())
	for _, name := range want.With {
		differ(true, has(name), "the policy %s, but it is not in force", name)
	}
	for _, name := range want.Without {
		differ(true, !has(name), "no policy %s, but it is in force", name)
	}
	return found
}

// Summary returns a clause such as "it is answered 404: no rule of the host matches".
func (o Outcome) Summary() string {
	text := [...]string{
		Refuses:   "the connection is refused",
		Answers:   fmt.Sprint("it is answered ", o.Status),
		Redirects: fmt.Sprint("it is redirected (", o.Status, ") to ", o.Location),
		Forwards:  "it is forwarded to " + o.Cluster,
		Relays:    "the connection is passed on to " + o.Cluster,
	}[o.Action]
	if o.Why != "" && o.Action != Forwards {
		text += ": " + o.Why
	}
	return text
}

func summarizeAll(outcomes []Outcome) string {
	if len(outcomes) == 1 {
		return outcomes[0].Summary()
	}
	var clauses []string
	for _, o := range outcomes {
		clauses = append(clauses, "for "+formatShare(o.Share)+" "+o.Summary())
	}
	return strings.Join(clauses, ", and ")
}
