package nacos_test

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
)

// A fake is one version of Nacos's documented API, with one namespace and one user.
type fake struct {
	address, namespace string

	mutex sync.Mutex
	// services has the JSON of each one's instances, by "GROUP@@NAME".
	services map[string]string
	// password is empty where anyone may read. Only the last of the tokens is valid.
	password string
	tokens   []string
	logins   int
	// afterFirstPage, if set, runs after each.
	afterFirstPage func()
}

const user = "reader"

func startFake(t *testing.T, v3 bool, namespace string, services map[string]string) *fake {
	f, mux := &fake{namespace: namespace, services: services}, http.NewServeMux()
	if v3 {
		mux.HandleFunc("POST /nacos/v3/auth/user/login", f.logIn)
		mux.HandleFunc("GET /nacos/v3/admin/ns/service/list", f.guarded(f.servicesV3))
		mux.HandleFunc("GET /nacos/v3/client/ns/instance/list", f.guarded(func(r *http.Request) string {
			return `{"code": 0, "message": "success", "data": ` + f.instances(r) + "}"
		}))
	} else {
		mux.HandleFunc("POST /nacos/v1/auth/users/login", f.logIn)
		mux.HandleFunc("GET /nacos/v1/ns/service/list", f.guarded(f.servicesV1))
		mux.HandleFunc("GET /nacos/v1/ns/instance/list", f.guarded(func(r *http.Request) string { return `{"hosts": ` + f.instances(r) + "}" }))
	}
	f.address = envoytest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.locked(func() {
			if r.URL.Query().Has("password") || r.URL.Query().Has("accessToken") {
				t.Errorf("the URL of %s has a credential", r.URL.Path)
			}
			mux.ServeHTTP(w, r)
		})
	})).String()
	return f
}

func (f *fake) locked(do func()) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	do()
}

func (f *fake) expireToken() { f.tokens = append(f.tokens, rand.Text()) }

// Refusals quote what was sent, as a careless server or proxy might.
func (f *fake) logIn(w http.ResponseWriter, r *http.Request) {
	if r.FormValue("username") != user || r.FormValue("password") != f.password {
		http.Error(w, "no user has the password "+r.FormValue("password"), http.StatusForbidden)
		return
	}
	f.logins++
	f.expireToken()
	_, _ = fmt.Fprintf(w, `{"accessToken": %q, "tokenTtl": 18000, "globalAdmin": false}`, f.tokens[len(f.tokens)-1])
}

func (f *fake) guarded(reply func(*http.Request) string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		given := r.Header.Get("Authorization")
		if f.password != "" && (len(f.tokens) == 0 || given != "Bearer "+f.tokens[len(f.tokens)-1]) {
			http.Error(w, "token expired: "+given, http.StatusForbidden)
			return
		}
		_, _ = io.WriteString(w, reply(r))
	}
}

func (f *fake) visible(r *http.Request) map[string]string {
	if cmp.Or(r.FormValue("namespaceId"), "public") != f.namespace {
		return nil
	}
	return f.services
}

func (f *fake) page(r *http.Request, hasGroup func(string) bool) (keys []string, total int) {
	keys = slices.DeleteFunc(slices.Sorted(maps.Keys(f.visible(r))), func(key string) bool { return !hasGroup(strings.Split(key, "@@")[0]) })
	number, _ := strconv.Atoi(r.FormValue("pageNo"))
	size, _ := strconv.Atoi(r.FormValue("pageSize"))
	if number == 1 && f.afterFirstPage != nil {
		f.afterFirstPage()
	}
	return keys[min((number-1)*size, len(keys)):min(number*size, len(keys))], len(keys)
}

func (f *fake) servicesV1(r *http.Request) string {
	keys, total := f.page(r, func(group string) bool { return group == cmp.Or(r.FormValue("groupName"), "DEFAULT_GROUP") })
	names := []string{}
	for _, key := range keys {
		names = append(names, strings.Split(key, "@@")[1])
	}
	encoded, _ := json.Marshal(names) // of strings
	return fmt.Sprintf(`{"count": %d, "doms": %s}`, total, encoded)
}

func (f *fake) servicesV3(r *http.Request) string {
	keys, total := f.page(r, func(group string) bool { return strings.Contains(group, r.FormValue("groupNameParam")) })
	var items []string
	for _, key := range keys {
		group, name, _ := strings.Cut(key, "@@")
		items = append(items, fmt.Sprintf(`{"name": %q, "groupName": %q}`, name, group))
	}
	return fmt.Sprintf(`{"code": 0, "message": "success", "data": {"totalCount": %d, "pageItems": [%s]}}`, total, strings.Join(items, ","))
}

func (f *fake) instances(r *http.Request) string {
	key := r.FormValue("serviceName")
	if !strings.Contains(key, "@@") {
		key = cmp.Or(r.FormValue("groupName"), "DEFAULT_GROUP") + "@@" + key
	}
	return cmp.Or(f.visible(r)[key], "[]")
}
