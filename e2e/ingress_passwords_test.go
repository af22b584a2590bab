//go:build e2e

package e2e

import (
	"crypto/sha1"
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
)

const longestPassword = 128

func passwordTests() []annotationTest {
	return []annotationTest{
		{"passwords", []string{"auth-type", "auth-secret", "auth-secret-type", "auth-realm"}, testPasswords},
		{"password hashes", []string{"auth-secret"}, testPasswordHashes},
		{"passwords in Higress", []string{"auth-type", "auth-secret"}, testHigressPasswords},
	}
}

func login(user, password string) string {
	return "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
}

func saltedSHA(password, salt string) string {
	sum := sha1.Sum([]byte(password + salt))
	return base64.StdEncoding.EncodeToString(append(sum[:], salt...))
}

func passwordsIn(secret string) map[string]string {
	return map[string]string{"auth-type": "basic", "auth-secret": secret}
}

func testPasswords(t *testing.T, serve serveIngress) {
	bcrypt := "$2y$05$" + strings.Repeat("a", 53)
	p := serve(ingressScenario{
		backends: []string{"a"},
		objects: append(ingresses(
			ingressOf{name: "file", paths: []string{"/ a", "/.well-known/acme-challenge a"},
				nginx: map[string]string{"auth-type": "basic", "auth-secret": "default/file", "auth-realm": `Staff "only", 100%`}},
			ingressOf{name: "map", nginx: map[string]string{"auth-type": "basic", "auth-secret": "map", "auth-secret-type": "auth-map"}},
			ingressOf{name: "open"},
			ingressOf{name: "digest", nginx: map[string]string{"auth-type": "digest", "auth-secret": "map"}},
			ingressOf{name: "missing", nginx: passwordsIn("missing")},
			ingressOf{name: "foreign", nginx: passwordsIn("other/file")},
			ingressOf{name: "bcrypt", nginx: passwordsIn("bcrypt")},
			ingressOf{name: "no-secret", nginx: map[string]string{"auth-type": "basic"}},
			ingressOf{name: "no-type", nginx: map[string]string{"auth-secret": "file"}},
		),
			secretWith("file", map[string]string{"auth": "# staff\r\nann:{PLAIN}first:a comment\r\n\nann:{PLAIN}second\nzoë:{PLAIN}naïve\nbob:" + bcrypt}),
			secretWith("map", map[string]string{"ann": "{SHA}" + saltedSHA("mapped", "") + "\n"}),
			secretWith("bcrypt", map[string]string{"auth": "bob:" + bcrypt}),
		),
		problems: []model.Reason{
			model.Unsupported, model.Unsupported, model.SecretNotFound, model.RefNotPermitted, model.Unsupported, model.InvalidValue, model.InvalidValue,
		},
	})
	ann := []string{login("ann", "first")}
	p.check(t, []exchange{
		{name: "no password", url: "http://file.test/", status: 401, responseHeaders: http.Header{"Www-Authenticate": {`Basic realm="Staff \"only\", 100%"`}}},
		{name: "the password", url: "http://file.test/", headers: ann, backend: "a", backendHeaders: http.Header{"Authorization": nil}},
		{name: "an open host", url: "http://open.test/", headers: []string{"Authorization: Bearer x"}, backend: "a", backendHeaders: http.Header{"Authorization": {"Bearer x"}}},
		{url: "http://file.test/.well-known/acme-challenge/token", backend: "a"},
		{url: "http://file.test/.well-known/acme-challenge/../../private", status: 401},
		{url: "http://file.test/.well-known/acme-challenge/..%2F..%2Fprivate", status: 400},
	})
	p.checkVisits(t, []visit{
		{host: "file.test", headers: []string{login("zoë", "naïve")}},
		{host: "file.test", headers: []string{strings.Replace(ann[0], "Basic", "bASIC", 1)}},
		{host: "file.test", headers: []string{login("ann", "second")}, status: 401},
		{host: "file.test", headers: []string{login("ann", "")}, status: 401},
		{host: "file.test", headers: []string{login("Ann", "first")}, status: 401},
		{host: "file.test", headers: []string{login("ann\x00x", "first")}, status: 401},
		{host: "file.test", headers: []string{login("zoë", "first")}, status: 401},
		{host: "file.test", headers: []string{login("", "")}, status: 401},
		{host: "file.test", headers: []string{login("\xff\xfe", "first")}, status: 401},
		{host: "file.test", headers: []string{login("bob", bcrypt)}, status: 401},
		{host: "file.test", headers: []string{"Authorization: Basic !"}, status: 401},
		{host: "file.test", headers: []string{"Authorization: Bearer x"}, status: 401},
		{host: "file.test", headers: asWebsocket(), status: 401},
		{host: "file.test", headers: asWebsocket(ann...), status: 101},
		{host: "map.test", headers: []string{login("ann", "mapped")}},
		{host: "map.test", headers: ann, status: 401},
	})
	for _, name := range []string{"digest", "missing", "foreign", "bcrypt", "no-secret", "no-type"} {
		p.visit(t, visit{host: name + ".test", headers: ann, status: 503})
	}

	// The script remembers the passwords that have passed.
	p.apply(t, secretWith("map", map[string]string{"ann": "{PLAIN}changed"}))
	p.checkVisits(t, []visit{
		{host: "map.test", headers: []string{login("ann", "mapped")}, status: 401},
		{host: "map.test", headers: []string{login("ann", "changed")}},
	})
}

func passwordOfLength(length int) string {
	return strings.Repeat("correct horse:battery staple ", 5)[:length]
}

// md5Crypts are what "openssl passwd -apr1" and "-1" make of passwordOfLength, by length.
func md5Crypts() map[int][]string {
	return map[int][]string{
		1:   {"$apr1$s$BzfkNbFthV2hQWJ2p75MJ/", "$1$s$E/t7FuyoO2UT7gIBHKgvE1"},
		2:   {"$apr1$sa$X2aQm26kOeSrRQMvbIoTw1", "$1$sa$7kArEwWqperNd5ExUBOV2."},
		7:   {"$apr1$saltSAL$kiE1zGd0GfhIrOA6Vh88l0", "$1$saltSAL$fePMV744vLRrYiVIxLGUp1"},
		8:   {"$apr1$saltSALT$KAhE.zK0Ip6No/gFtvjjT.", "$1$saltSALT$l5dSqwiuK7U4a8tFyqJxF0"},
		15:  {"$apr1$saltSAL$9WBMiLyEGsTx8lsy2tZ4H.", "$1$saltSAL$Svwj8tbQmbWeeLaV1uUn9/"},
		16:  {"$apr1$saltSALT$.VhU0lJG/JPQO3Qy82x5W/", "$1$saltSALT$T4cTh5devPY8WH0mjJEk51"},
		17:  {"$apr1$s$.2bs93HE6kbB5Q9f2cGJr0", "$1$s$T/K.kn7tYYMOsSkElr7bg0"},
		23:  {"$apr1$saltSAL$l.SjTL3DflKBDlcvANcqI/", "$1$saltSAL$XP9Dw7N5B6Iksn2leXSJ7/"},
		24:  {"$apr1$saltSALT$eIMlS5WVFTK44.mDGu2WD0", "$1$saltSALT$a1a4gphkSfXuI1EJWK9ub."},
		31:  {"$apr1$saltSAL$wVsx58TaJc3g8z6TsokSE/", "$1$saltSAL$aRVhnMwLIbYES9ObGa3sU/"},
		32:  {"$apr1$saltSALT$gwTjJ9iYq/CnkJmWRQF3z1", "$1$saltSALT$2ioAtaNtDKuHHKx4Beexh0"},
		33:  {"$apr1$s$..mwpusUktNccXLE2A/l2/", "$1$s$yZEsm2z3HGnY0vzRlmpPo/"},
		40:  {"$apr1$saltSALT$rETLp.nlhnQ4nDLGHXWuM1", "$1$saltSALT$aWNpsQwpBzi2aSCLMP2yS/"},
		55:  {"$apr1$saltSAL$UgVrRzOyrElI3SDAFVo9c1", "$1$saltSAL$Loj0SfVb4lCqh.9OQrZ6C/"},
		56:  {"$apr1$saltSALT$WHI.0IoJZOraRueYn.G9Y.", "$1$saltSALT$ZvR315AEBIioBHiJLw6hP0"},
		63:  {"$apr1$saltSAL$.Q0E7eLSssEsdTNTizJ4k/", "$1$saltSAL$Aq.9x2JOLjUzY644fTYPf1"},
		64:  {"$apr1$saltSALT$TcPK7npxwx0xhsfGuAdHe1", "$1$saltSALT$BDF2/.oCNGBPeCCniM20s/"},
		65:  {"$apr1$s$YnlvyHuKKraku.4I5W/2J.", "$1$s$7aqw9nQR2Zlno5O1xgyus."},
		100: {"$apr1$salt$G3ukkrKYB4pLVSuRUZ0ua.", "$1$salt$IWc49lmuAar1AMtWGm.Kw."},
		127: {"$apr1$saltSAL$Nt7wbINAKNM7Vn3RFhxgC1", "$1$saltSAL$SFXqLrPR0wc8A9I9IKtVk."},
		128: {"$apr1$saltSALT$zNZ9KoBO21Bhld1z0E6Ds.", "$1$saltSALT$v8npDCr.Rm5gdCdGecPX90"},
		129: {"$apr1$s$zGCPLoAxTKHZRw07X8MWT/", "$1$s$u/C/CxMXWoiR4dlb6wxx0/"},
	}
}

// The hashes are written in Lua, and pad their input in blocks, so the length matters.
func testPasswordHashes(t *testing.T, serve serveIngress) {
	type user struct{ name, password string }
	var users []user
	var file strings.Builder
	for length := range longestPassword + 2 {
		password := passwordOfLength(length)
		hashes := []string{"{SHA}" + saltedSHA(password, ""), "{SSHA}" + saltedSHA(password, "\x00\xffsalt")}
		if length > 0 && !strings.Contains(password, ":") { // in the file, a colon ends it
			hashes = append(hashes, "{PLAIN}"+password+":")
		}
		for i, hash := range slices.Concat(hashes, md5Crypts()[length]) {
			users = append(users, user{fmt.Sprintf("%.5s-%d-%d", hash, length, i), password})
			fmt.Fprintf(&file, "%s:%s\n", users[len(users)-1].name, hash)
		}
	}
	conn := serve(ingressScenario{
		backends: []string{"a"},
		objects:  append(ingresses(ingressOf{name: "web", nginx: passwordsIn("users")}), secretWith("users", map[string]string{"auth": file.String()})),
	}).dialFrom(t, "")
	admits := func(name, password string) bool {
		return conn.Send(t, envoytest.Request{Host: "web.test", Headers: []string{login(name, password)}}).Status == http.StatusOK
	}
	for _, u := range users {
		equal(t, u.name+" is admitted", admits(u.name, u.password), len(u.password) <= longestPassword)
		equal(t, u.name+" is admitted with another last byte", admits(u.name, u.password[:max(len(u.password)-1, 0)]+"!"), false)
	}
}

// Higress itself would serve these paths to everybody.
func testHigressPasswords(t *testing.T, serve serveIngress) {
	serve(ingressScenario{
		dialect:  model.Higress,
		backends: []string{"a"},
		objects:  append(ingresses(ingressOf{name: "web", nginx: passwordsIn("users")}), secretWith("users", map[string]string{"auth": "ann:{PLAIN}first"})),
		problems: []model.Reason{model.UnknownAnnotation, model.UnknownAnnotation},
	}).checkVisits(t, []visit{
		{host: "web.test", status: 401},
		{host: "web.test", headers: []string{login("ann", "first")}},
	})
}
