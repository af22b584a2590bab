package nacos

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"strconv"

	"github.com/xdskit/xdskit/registry/internal/web"
)

// An api is one version of Nacos's. Pages count from 1.
type api interface {
	services(ctx context.Context, group string, page int) (names []serviceName, total int, err error)
	instances(ctx context.Context, service serviceName) ([]json.RawMessage, error)
}

// errNoList keeps JSON of another shape from passing for an empty list.
var errNoList = fmt.Errorf("%w: it has no list", web.ErrGarbled)

func pageQuery(groupKey, group string, page int) url.Values {
	return url.Values{groupKey: {group}, "pageNo": {strconv.Itoa(page)}, "pageSize": {strconv.Itoa(pageSize)}}
}

type v1 struct{ *session }

func (a v1) services(ctx context.Context, group string, page int) (names []serviceName, total int, err error) {
	reply, err := get[struct {
		Count *int     `json:"count"`
		Names []string `json:"doms"`
	}](ctx, a.session, "/v1/ns/service/list", pageQuery("groupName", group, page))
	if err != nil || reply.Count == nil {
		return nil, 0, cmp.Or(err, errNoList)
	}
	for _, name := range reply.Names {
		names = append(names, serviceName{group, name})
	}
	return names, *reply.Count, nil
}

func (a v1) instances(ctx context.Context, service serviceName) ([]json.RawMessage, error) {
	// The grouped name is what Nacos's own clients send.
	reply, err := get[struct {
		Hosts []json.RawMessage `json:"hosts"`
	}](ctx, a.session, "/v1/ns/instance/list", url.Values{"serviceName": {service.group + "@@" + service.name}, "groupName": {service.group}})
	if err != nil || reply.Hosts == nil {
		return nil, cmp.Or(err, errNoList)
	}
	return reply.Hosts, nil
}

type v3 struct{ *session }

// A result is the envelope of Nacos 3's replies.
type result[Data any] struct {
	Code int   `json:"code"`
	Data *Data `json:"data"`
}

func getData[Data any](ctx context.Context, s *session, path string, query url.Values) (data Data, err error) {
	reply, err := get[result[Data]](ctx, s, path, query)
	switch {
	case err != nil:
		return data, err
	case reply.Code != 0:
		return data, fmt.Errorf("%w: it has the error code %d", web.ErrGarbled, reply.Code)
	case reply.Data == nil:
		return data, errNoList
	}
	return *reply.Data, nil
}

func (a v3) services(ctx context.Context, group string, page int) (names []serviceName, total int, err error) {
	data, err := getData[struct {
		Total *int `json:"totalCount"`
		Items []struct {
			Name  string `json:"name"`
			Group string `json:"groupName"`
		} `json:"pageItems"`
	}](ctx, a.session, "/v3/admin/ns/service/list", pageQuery("groupNameParam", group, page))
	if err != nil || data.Total == nil {
		return nil, 0, cmp.Or(err, errNoList)
	}
	for _, item := range data.Items {
		names = append(names, serviceName{item.Group, item.Name})
	}
	return names, *data.Total, nil
}

func (a v3) instances(ctx context.Context, service serviceName) ([]json.RawMessage, error) {
	return getData[[]json.RawMessage](ctx, a.session, "/v3/client/ns/instance/list", url.Values{"serviceName": {service.name}, "groupName": {service.group}})
}
