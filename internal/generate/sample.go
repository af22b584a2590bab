package generate

// A Sample has values for an annotation, or for a key of ingress-nginx's ConfigMap.
type Sample struct {
	// Valid ones cause no problem in the annotation's own dialect, given those of Needs, a Service
	// a/web with port 80, a Secret a/one with a key pair and an authority, a Secret a/users,
	// a ConfigMap a/headers, and what Higress's kinds may call web and api. Invalid ones are always reported.
	Valid, Invalid []string
	// Needs are the annotations without which it is reported, or does nothing.
	Needs []string
	// Subject ends a name that takes one.
	Subject string
}

// valid starts a sample, which its methods complete: valid("10").invalid("ten").needs("canary").
func valid(values ...string) Sample { return Sample{Valid: values} }

// reported is for what is never carried out.
func reported(values ...string) Sample { return Sample{Invalid: values} }

func (s Sample) invalid(values ...string) Sample {
	s.Invalid = values
	return s
}

func (s Sample) needs(names ...string) Sample {
	s.Needs = names
	return s
}

func (s Sample) withSubject(subject string) Sample {
	s.Subject = subject
	return s
}

// The samples that annotations and keys with the same form of value share.
var (
	flagSample    = valid("true", "false").invalid("yes please")
	switchSample  = valid("on", "off").invalid("true")
	countSample   = valid("10", "1", "0", "2147483647").invalid("-1", "ten", "99999999999")
	secondsSample = valid("30", "1", "0", "2147483647").invalid("30s", "-1")
	rangesSample  = valid("127.0.0.0/8", "127.0.0.1, ::1", "0.0.0.0/0,::/0", "127.0.1.9/24").invalid("127.0.0.0/33", "localhost", ",")
	tokenSample   = valid("x-side", "Side").invalid("a b", "a\nb")
	tokensSample  = valid("x-a", "X-A, x-b").invalid("a b", ",")
	textSample    = valid("blue", "100%", `"a" \b`).invalid("a\nb")
	patternSample = valid("blue|green", "^v[0-9]+$").invalid("(", "(?=a)")
	secretSample  = valid("one", "a/one").invalid("a/b/c", "Not a name")
	ciphersSample = valid("ECDHE-RSA-AES128-GCM-SHA256:ECDHE-ECDSA-AES128-GCM-SHA256", "HIGH:!aNULL").invalid("RC4-MD5", "!HIGH")
	editsSample   = valid("x-a 1", "x-a 100%\nx-b 'two words'").invalid("x-a", "host other.test", ":path /")
	snippetSample = reported("deny all;")

	urlSample = Sample{
		Valid:   []string{"https://other.test/new", "http://other.test:8080", "https://$host$request_uri", "/100%25"},
		Invalid: []string{"ftp://other.test", "https://a b"},
	}
)
