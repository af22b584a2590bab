package istio

import (
	"cmp"

	"google.golang.org/protobuf/types/known/wrapperspb"
	networking "istio.io/api/networking/v1alpha3"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

// lowerPool returns nil for settings that are absent or cannot be used.
func lowerPool(written *networking.ConnectionPoolSettings, at *report.Field, problems *report.Report) *hosts.Pool {
	if written == nil {
		return nil
	}
	var v values
	tcp, http := written.Tcp, written.Http
	pool := &hosts.Pool{
		ConnectTimeout:    v.timeout("tcp.connectTimeout", tcp.GetConnectTimeout()),
		IdleTimeout:       v.optionalTimeout("http.idleTimeout", http.GetIdleTimeout()),
		StreamIdleTimeout: v.optionalTimeout("tcp.idleTimeout", tcp.GetIdleTimeout()),
		Limits: cluster.Limits{
			Connections:           v.count("tcp.maxConnections", tcp.GetMaxConnections()),
			ConnectionAge:         v.timeout("tcp.maxConnectionDuration", tcp.GetMaxConnectionDuration()),
			PendingRequests:       v.count("http.http1MaxPendingRequests", http.GetHttp1MaxPendingRequests()),
			Requests:              v.count("http.http2MaxRequests", http.GetHttp2MaxRequests()),
			Retries:               v.count("http.maxRetries", http.GetMaxRetries()),
			RequestsPerConnection: v.count("http.maxRequestsPerConnection", http.GetMaxRequestsPerConnection()),
			StreamsPerConnection:  v.count("http.maxConcurrentStreams", http.GetMaxConcurrentStreams()),
			PingInterval:          v.timeout("http.http2KeepAlive.interval", http.GetHttp2KeepAlive().GetInterval()),
			PingTimeout:           v.timeout("http.http2KeepAlive.timeout", http.GetHttp2KeepAlive().GetTimeout()),
		},
	}
	v.Require(pool.Limits.PingInterval == 0 || pool.Limits.PingTimeout > 0, "http.http2KeepAlive.timeout", "must be set with an interval")
	if keepalive := tcp.GetTcpKeepalive(); keepalive != nil {
		pool.Limits.Keepalive = &cluster.Keepalive{Probes: keepalive.Probes, Time: keepalive.Time.AsDuration(), Interval: keepalive.Interval.AsDuration()}
		v.Add("tcp.tcpKeepalive", pool.Limits.Keepalive.Validate())
	}
	switch {
	case http.GetUseClientProtocol():
		pool.Protocol = new(cluster.ClientProtocol)
	case http.GetH2UpgradePolicy() == networking.ConnectionPoolSettings_HTTPSettings_UPGRADE:
		pool.Protocol = new(cluster.HTTP2)
	}
	if problems.Invalid(at, model.Ignored, v.Err()) {
		return nil
	}
	return pool
}

func (l *ruleLowering) lowerRetryBudget(written *networking.TrafficPolicy_RetryBudget, at *report.Field) *cluster.RetryBudget {
	if written == nil {
		return nil
	}
	var v values
	budget := &cluster.RetryBudget{
		Percent:  cmp.Or(written.Percent, wrapperspb.Double(20)).Value,
		Minimum:  cmp.Or(written.MinRetryConcurrency, 3),
		Interval: v.timeout("budgetInterval", written.BudgetInterval),
	}
	if v.Add("percent", check.Percent(budget.Percent)); l.problems.Invalid(at, model.Ignored, v.Err()) {
		return nil
	}
	return budget
}

func (l *ruleLowering) lowerOutliers(written *networking.OutlierDetection, at *report.Field) *cluster.Outliers {
	if written == nil {
		return nil
	}
	const defaultErrors = 5
	var v values
	percent := func(field string, written int64) uint32 {
		v.Add(field, check.Percent(float64(written)))
		return uint32(written)
	}
	outliers := &cluster.Outliers{
		ServerErrors:       cmp.Or(written.Consecutive_5XxErrors, wrapperspb.UInt32(defaultErrors)).Value,
		GatewayErrors:      written.ConsecutiveGatewayErrors.GetValue(),
		FailurePercent:     percent("failurePercentageThreshold", int64(written.FailurePercentageThreshold.GetValue())),
		ErrorStatuses:      written.OutlierDetectionHttpErrorCodes,
		Interval:           v.timeout("interval", written.Interval),
		BaseEjectionTime:   v.timeout("baseEjectionTime", written.BaseEjectionTime),
		MaxEjectionPercent: percent("maxEjectionPercent", int64(written.MaxEjectionPercent)),
		MinHealthPercent:   percent("minHealthPercent", int64(written.MinHealthPercent)),
	}
	for i, status := range outliers.ErrorStatuses {
		v.AddItem("outlierDetectionHttpErrorCodes", i, check.Status(status))
	}
	if written.SplitExternalLocalOriginErrors {
		outliers.LocalErrors = new(cmp.Or(written.ConsecutiveLocalOriginFailures.GetValue(), defaultErrors))
	}
	if written.ConsecutiveErrors != 0 { //nolint:staticcheck // people still write it
		l.problems.Addf(at.Child("consecutiveErrors"), model.Unsupported, model.Ignored, "Istio no longer reads this; use consecutive5xxErrors")
	}
	if l.problems.Invalid(at, model.Ignored, v.Err()) {
		return nil
	}
	return outliers
}
