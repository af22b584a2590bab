package ingress

import (
	"net/netip"
	"slices"

	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/route"
)

func addressFamily() Family {
	allow := func(s *settings, v *value) { s.addresses.allow = v.ranges() }
	return Family{Title: "Address lists", Protects: true, Annotations: []Annotation{
		{
			Name:   "allowlist-source-range",
			Guards: Paths,
			read:   allow,
			Effect: "403 for the clients outside these addresses and ranges. It replaces the ConfigMap's list",
		},
		{Name: "whitelist-source-range", Of: Both, Guards: Paths, Key: "whitelist-source-range", read: allow, Effect: "Its older name, which wins over it"},
		{
			Name:   "denylist-source-range",
			Guards: Paths,
			Key:    "denylist-source-range",
			read:   func(s *settings, v *value) { s.addresses.deny = v.ranges() },
			Effect: "403 for the clients inside these, whatever else admits them",
		},
		{
			Name:   "satisfy",
			Grade:  Partly,
			read:   func(s *settings, v *value) { s.addresses.anySuffices = v.oneOf("all", "any") == "any" },
			Effect: "With `any`, one of the allowlist, the password and the auth service is enough. The denylist still holds",
		},
	}}
}

type addressLists struct {
	allow, deny []netip.Prefix
	// anySuffices admits a request that passes one of its guards.
	anySuffices bool
	// config is zero if nobody is kept out. Advisory is for a rule on which authentication has the last word.
	config, advisory route.FilterConfig
}

func (r *reading) finishAddresses() {
	s, a := r.settings, &r.settings.addresses
	lists := filter.Addresses{Allow: a.allow, Deny: slices.Concat(a.deny, r.config.blockedRanges), DenyHeaders: r.config.blockedHeaders}
	at := s.at("whitelist-source-range", "allowlist-source-range", "denylist-source-range")
	if len(lists.Allow)+len(lists.Deny)+len(lists.DenyHeaders) == 0 {
		return
	}
	if at != nil || a.config == (route.FilterConfig{}) {
		config, err := lists.Config(r.regexSite())
		a.config = r.built(at, Paths, config, err)
	}
	if a.anySuffices {
		lists.Advisory = true
		config, err := lists.Config(r.regexSite())
		a.advisory = r.built(at, Paths, config, err)
	}
}

// regexSite is for the filters that hold regular expressions.
func (w *work) regexSite() route.Site {
	return route.Site{StockRegexLimit: w.Options.Bootstrap.StockRegexLimit}
}

func (r *rule) applyAddresses() {
	a := &r.settings.addresses
	if a.anySuffices && (r.hasBasicAuth() || r.hasExternalAuth()) {
		r.override(r.config.defaults.addresses.config, a.advisory)
	} else {
		r.override(r.config.defaults.addresses.config, a.config)
	}
}
