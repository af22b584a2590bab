package nacos

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/xdskit/xdskit/registry"
	"github.com/xdskit/xdskit/registry/internal/web"
)

// A session keeps credentials out of URLs, where logs would get them. It is safe for concurrent use.
type session struct {
	settings  registry.Nacos
	transport web.Transport

	mutex sync.Mutex
	token string
}

// get logs in again when it is refused, which covers both a token's expiry and a server's new key.
func get[Reply any](ctx context.Context, s *session, path string, query url.Values) (reply Reply, err error) {
	query.Set("namespaceId", s.settings.NamespaceID)
	var token string
	for range 2 {
		if token, err = s.tokenOtherThan(ctx, token); err != nil {
			return reply, err
		}
		request, invalid := http.NewRequestWithContext(ctx, http.MethodGet, s.url(path)+"?"+query.Encode(), nil)
		if invalid != nil {
			return reply, web.ErrAddress
		}
		if token != "" {
			request.Header.Set("Authorization", "Bearer "+token)
		}
		err = web.JSON(s.transport, request, s.settings.Timeout, &reply)
		if token == "" || !errors.Is(err, web.Status(http.StatusForbidden)) && !errors.Is(err, web.Status(http.StatusUnauthorized)) {
			break
		}
	}
	return reply, err
}

func (s *session) url(path string) string { return "http://" + s.settings.Address + "/nacos" + path }

// tokenOtherThan returns "" where there is no user. Requests that are refused together log in once.
func (s *session) tokenOtherThan(ctx context.Context, refused string) (string, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.settings.Username == "" || s.token != refused {
		return s.token, nil
	}
	token, err := s.logIn(ctx)
	if err != nil {
		return "", fmt.Errorf("logging in: %s", err.Error()) // not wrapped, or it would pass for one service's
	}
	s.token = token
	return token, nil
}

func (s *session) logIn(ctx context.Context) (token string, err error) {
	path := "/v1/auth/users/login"
	if s.settings.V3 {
		path = "/v3/auth/user/login"
	}
	form := url.Values{"username": {s.settings.Username}, "password": {s.settings.Password}}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.url(path), strings.NewReader(form.Encode()))
	if err != nil {
		return "", web.ErrAddress
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	var reply struct {
		Token string `json:"accessToken"`
	}
	if err := web.JSON(s.transport, request, s.settings.Timeout, &reply); err != nil {
		return "", err
	}
	if reply.Token == "" {
		return "", errors.New("the reply has no token")
	}
	return reply.Token, nil
}
