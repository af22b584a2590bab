package hostile

import (
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

var (
	integers = []int64{
		0, 0, 1, 2, 3, 5, 7, -1, 99, 100, 101, 199, 200, 204, 304, 599, 600, 1000, 1024, 15001, 15006, 65535, 65536, 999_999, 1_000_000, 1_000_001, 999_999_999,
		math.MaxInt32, math.MinInt32, math.MaxUint32, 1 << 32, 3_000_000_000, 9_223_372_036, 315_576_000_000, math.MaxInt64, math.MinInt64,
	}
	fractions = []float64{0, -1, 1e-9, 0.5, 1, 99.99999, 100, 100.00001, 1e18, math.MaxFloat64, math.Inf(1), math.NaN()}
	documents = []string{
		`null`, `{}`, `[]`, `[null]`, `[[]]`, `[{}]`, `{"":null}`,
		`""`, `"%"`, `0`, `-1`, `1e99`, `0.5`, `true`, `{"_rules_":[{}]}`, `"${secret.}"`,
	}

	// fragments go into the middle of valid text.
	fragments = append(strings.Fields(`
		% %% %25 %2F %00 %REQ(a)% %A% %REQ(
		$ $1 $9 ${1} ${ $host $http_ $arg_
		\ \\ \1 \Q \E
		" ' ]] ]=] -- {{ }} {{.args.x}} { } {id}
		( ) [ * ** + ? # & = ; , ,, : :: :0 :80
		@ | ~ / // /../ . .. - _
		0 00000000000 é İ K ß 日本 😀`),
		" ", "\t", "\n", "\r\n", "\x00", "\x01", "\x7f", "\xff", "\xc3", "\u0085", "\u2028", "\ufeff")

	regexes = strings.Fields(`
		.* ^ $ ^$ ( (?: (?i) (?i)é (?s:.) (?=a) (?<n>a) (?P<n>a)(?P<n>b)
		\C \pL \p{Greek} \x{100} \xff \400 \Qa \Q\E* a\ [^\x00-\xff] [[:word:]] [\d-z]
		a** a{1000} a{1001} (a{100}){11} ((a{1000}){0}){1000} \w{200} (\w{30}){30}
		(|a)+ a|b a)|(b /(a)(b)(c)(d)(e)(f)(g)(h)(i)(j) /x(/|$)(.*)
		/[a-z]{1,999} /\b+ /(?U)a+ /.{1000}.{1000}.{1000}.{1000}`)
	hosts = append(strings.Fields(`
		* *. *.* **.test *a.test a.*.test *.test *.com
		. a. .a a..b A.TEST xn--a.test é.test K.test -a.test a_b.test
		1 1.2 127.1 localhost. a.test:80 a.test:0 [::1] [::1]:80
		outbound_.80_._.web.a.svc.cluster.local outbound|80||a web.a.svc.cluster.local. WEB.a.svc.cluster.local web.a *.svc.cluster.local
		*/* ./* ~/* a/ /a a/b/c mesh PassthroughCluster`),
		strings.Repeat("a", 63), strings.Repeat("a", 64), strings.Repeat("a.", 126)+"a", "*."+strings.Repeat("a.", 126)+"a", strings.Repeat("a.", 127)+"a")
	addresses = strings.Fields(`
		0.0.0.0 :: 0.0.0.0/0 ::/0 127.0.0.1 127.0.0.1/32 127.0.0.1/33 127.0.0.9/8 127.0.0.01
		::1 ::1/128 ::1/129 0::1 ::ffff:127.0.0.1 ::ffff:127.0.0.1/104 ::ffff:0:0/90
		::1%lo ::1%lo/128 127.0.0.1:0 127.0.0.1:65536 None unix:///a unix://@a unix://`)
	paths = append(strings.Fields(`
		/ // /. /.. /a/../b /a//b /a/
		/% /%2 /%2F /%7e /%00 /%25
		/a?b /a#b /? /* /a/* /{a} /{a}/{a} /{
		/\ /\1 /$1 /$0 /$10 /${a} /é /;a /%REQ(a)% a ~`),
		"/"+strings.Repeat("a", 4095), "/"+strings.Repeat("%", 4095), "/"+strings.Repeat(".", 3000), strings.Repeat("/a", 1000), strings.Repeat("/", 1000))
	urls = strings.Fields(`
		http:// https://: http://localhost:0 http://localhost:65536 http://[::1 http://[::1%25lo]/
		http://u:p@localhost/ HTTP://LOCALHOST http://localhost?a http://localhost#a
		http://localhost/%zz http://localhost/%25 http://localhost./ http://*.test
		https://$host$host http://localhost$request_uri$request_uri
		//localhost file:// file:///%00 file://a oci:// oci://a@sha256:0`)
	headers = append(strings.Fields(`
		host Host :authority :path :method :status : :a
		content-length Transfer-Encoding connection upgrade te cookie set-cookie x-envoy-internal x-forwarded-for grpc-timeout
		!#$%&'*+-.^_|~ %DYNAMIC_METADATA(["a","b"])% %PER_REQUEST_STATE(a)% %START_TIME(%n)%`),
		strings.Repeat("n", 256), strings.Repeat("n", 257),
		strings.Repeat("v", 16384), strings.Repeat("%", 8192), strings.Repeat("%", 8193), strings.Repeat("$host", 3000))
	numbers = strings.Fields(`
		0 -0 +1 -1 1 01 1.5 1e3 0x10 100 101 599 65535 65536
		2147483647 2147483648 4294967295 4294967296 9223372036854775807 18446744073709551616
		NaN Inf 1e-9
		0k 1k 4g 4096m 9999999999g
		0s 1ns 1us 1ms 0.5ms -1s 1h1h 99999h 99999h99999h99999h99999h 2562047h 315576000000s`)
	others = []string{
		"", " ", "true", "null", "~", "a,a", "a a", "a\na", "A, a", "{}", "[", "a: &a [*a]", "a:{PLAIN}\na:{PLAIN}", ":{SHA}",
		strings.Repeat("a", 70_000), strings.Repeat("a,", 3000),
	}

	// byField has the values that pass most often for a field, and so get furthest.
	byField = []struct {
		name   *regexp.Regexp
		values []string
	}{
		{regexp.MustCompile(`(?i)regex|pattern|match$`), regexes},
		{regexp.MustCompile(`(?i)host|domain|sni|authority|alias|fqdn|externalname`), hosts},
		{regexp.MustCompile(`(?i)address|ips?$|subnet|cidr|range|bind|endpoint`), addresses},
		{regexp.MustCompile(`(?i)path|prefix|uri|root|rewrite`), paths},
		{regexp.MustCompile(`(?i)url|redirect|target|origin`), urls},
		{regexp.MustCompile(`(?i)name|header|cookie|remove|value|^set|^add`), headers},
		{regexp.MustCompile(`(?i)value`), slices.Concat(regexes, paths)},
		{regexp.MustCompile(`(?i)time|age|backoff|size|limit|weight|port|request$`), numbers},
	}
	texts = slices.Concat(fragments, regexes, hosts, addresses, paths, urls, headers, numbers, others)
)

// Texts returns those that are hostile to some field. None is the address or name of another machine.
func Texts() []string { return slices.Clone(texts) }

// Splice returns valid text with something hostile in it.
func Splice(random *rand.Rand, text string) string {
	at := pick(random, []int{0, len(text), len(text), random.IntN(len(text) + 1)})
	return text[:at] + pick(random, fragments) + text[at:]
}

func (t *twister) text(field, old string) string {
	if strings.HasPrefix(old, "-----BEGIN") {
		return t.pem(old)
	}
	var suited []string
	for _, group := range byField {
		if group.name.MatchString(field) {
			suited = append(suited, group.values...)
		}
	}
	switch choice := t.IntN(10); {
	case choice < 4 && len(suited) > 0:
		return pick(t.Rand, suited)
	case choice < 7:
		return Splice(t.Rand, old)
	case choice == 7:
		return pick(t.Rand, []string{"", strings.ToUpper(old), old + old, old + "," + old, old[:len(old)/2]})
	}
	return pick(t.Rand, texts)
}
