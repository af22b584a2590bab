// Package srds splits a route configuration into a fixed number of scopes, so that an
// edit has Envoy rebuild only one of them.
//
// A scope's key is an exact match on a header, with no wildcard and no fallback. So
// Envoy computes a hash of each request's host into that header, and [Of] computes
// the same for each virtual host.
package srds

import (
	"fmt"
	"strconv"
	"strings"
)

// Count is the number of scopes of a route configuration.
const Count = 1 << len(alphabets)

// Bit i of a host's hash says whether an odd number of its characters are in alphabets[i].
// Envoy offers no hash function before routing, and this one fits in small regular
// expressions. The alphabets spread numbered, worded and hexadecimal names evenly.
var alphabets = [...][]span{
	{{'1', '3'}, {'6', '6'}, {'d', 'd'}, {'h', 'l'}, {'n', 'z'}},
	{{'2', '5'}, {'7', '9'}, {'b', 'e'}, {'g', 'p'}, {'s', 'u'}},
	{{'5', '5'}, {'7', '9'}, {'b', 'c'}, {'i', 'i'}, {'q', 'w'}},
	{{'0', '1'}, {'8', '9'}, {'d', 'k'}, {'n', 'n'}, {'v', 'v'}},
	{{'0', '2'}, {'6', '8'}, {'a', 'm'}, {'q', 'u'}, {'z', 'z'}},
	{{'1', '1'}, {'7', '8'}, {'g', 'm'}, {'s', 'v'}, {'y', 'z'}},
}

type span struct{ first, last rune }

// Of returns the scope of a host, from 0 to below [Count]. Its case, its port and a trailing dot make no difference.
func Of(host string) int {
	host, _, _ = strings.Cut(host, ":")
	hash := 0
	for _, character := range strings.ToLower(host) {
		for bit, alphabet := range alphabets {
			for _, s := range alphabet {
				if s.first <= character && character <= s.last {
					hash ^= 1 << bit
				}
			}
		}
	}
	return hash
}

// hashExpression is [Of] in CEL, for the host of a request.
func hashExpression() string {
	terms := make([]string, len(alphabets))
	for bit, alphabet := range alphabets {
		var class string
		for _, s := range alphabet {
			class += fmt.Sprintf("%c-%c", s.first, s.last)
		}
		isEven := fmt.Sprintf("(?i)^(?:[^%[1]s:]|[%[1]s][^%[1]s:]*[%[1]s])*(?::|$)", class)
		terms[bit] = fmt.Sprintf("(request.host.matches('%s')?0:%d)", isEven, 1<<bit)
	}
	return strings.Join(terms, "+")
}

// Name returns that of one scope of a route configuration. It is also the scope's key, and the name of its routes.
func Name(table string, scope int) string { return table + "/" + strconv.Itoa(scope) }
