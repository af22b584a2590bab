package check

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// The access log commands that are accepted, by what may follow their name.
// Envoy refuses a whole listener for one command that it does not know.
const (
	PlainLogCommands = `BYTES_RECEIVED BYTES_SENT CONNECTION_ID CONNECTION_TERMINATION_DETAILS DURATION
		DOWNSTREAM_DIRECT_REMOTE_ADDRESS DOWNSTREAM_DIRECT_REMOTE_ADDRESS_WITHOUT_PORT DOWNSTREAM_LOCAL_ADDRESS
		DOWNSTREAM_LOCAL_ADDRESS_WITHOUT_PORT DOWNSTREAM_LOCAL_PORT DOWNSTREAM_PEER_ISSUER DOWNSTREAM_PEER_SUBJECT DOWNSTREAM_PEER_URI_SAN
		DOWNSTREAM_REMOTE_ADDRESS DOWNSTREAM_REMOTE_ADDRESS_WITHOUT_PORT DOWNSTREAM_REMOTE_PORT DOWNSTREAM_TLS_CIPHER
		DOWNSTREAM_TLS_VERSION DOWNSTREAM_TRANSPORT_FAILURE_REASON DOWNSTREAM_WIRE_BYTES_RECEIVED
		DOWNSTREAM_WIRE_BYTES_SENT FILTER_CHAIN_NAME GRPC_STATUS GRPC_STATUS_NUMBER HOSTNAME LOCAL_REPLY_BODY PATH
		PROTOCOL REQUEST_DURATION REQUEST_HEADERS_BYTES REQUEST_TX_DURATION REQUESTED_SERVER_NAME RESPONSE_CODE
		RESPONSE_CODE_DETAILS RESPONSE_DURATION RESPONSE_FLAGS RESPONSE_FLAGS_LONG RESPONSE_HEADERS_BYTES
		RESPONSE_TX_DURATION ROUNDTRIP_DURATION ROUTE_NAME STREAM_ID TRACE_ID UNIQUE_ID UPSTREAM_CLUSTER
		UPSTREAM_CLUSTER_RAW UPSTREAM_HOST UPSTREAM_HOST_NAME UPSTREAM_LOCAL_ADDRESS UPSTREAM_PROTOCOL
		UPSTREAM_REMOTE_ADDRESS UPSTREAM_REQUEST_ATTEMPT_COUNT UPSTREAM_TRANSPORT_FAILURE_REASON
		UPSTREAM_WIRE_BYTES_RECEIVED UPSTREAM_WIRE_BYTES_SENT`
	TimeLogCommands   = `START_TIME START_TIME_LOCAL EMIT_TIME EMIT_TIME_LOCAL`
	HeaderLogCommands = `REQ RESP TRAILER REQUEST_HEADER RESPONSE_HEADER RESPONSE_TRAILER`
	KeyLogCommands    = `DYNAMIC_METADATA ENVIRONMENT`
)

var (
	logCommand     = regexp.MustCompile(`^%([A-Z0-9_]+)(\([^)\n]*\))?(:[0-9]{1,6})?%`)
	headerArgument = regexp.MustCompile(`^\(:?[\w-]+(\?:?[\w-]+)?\)$`)
	keyArgument    = regexp.MustCompile(`^\([\w.:-]+\)$`)
	// Envoy refuses a time format that prints a line break.
	timeLineBreak = regexp.MustCompile(`%[-_0^#]*[0-9]*[EO]?n`)
)

// LogFormat accepts an Envoy access log format.
func LogFormat(format string) error {
	if !utf8.ValidString(format) {
		return errors.New("is not UTF-8 text")
	}
	for rest := format; strings.Contains(rest, "%"); {
		rest = rest[strings.Index(rest, "%"):]
		if strings.HasPrefix(rest, "%%") {
			rest = rest[2:]
			continue
		}
		parts := logCommand.FindStringSubmatch(rest)
		if parts == nil {
			return fmt.Errorf("%.30q does not start a command such as %%RESPONSE_CODE%%; write %%%% for a percent sign", rest)
		}
		if !knownLogCommand(parts[1], parts[2], parts[3]) {
			return fmt.Errorf("%s is not a supported command, or its arguments are wrong", parts[0])
		}
		rest = rest[len(parts[0]):]
	}
	return nil
}

func knownLogCommand(name, argument, length string) bool {
	in := func(commands string) bool { return slices.Contains(strings.Fields(commands), name) }
	return in(PlainLogCommands) && argument+length == "" ||
		in(TimeLogCommands) && length == "" && !timeLineBreak.MatchString(argument) ||
		in(HeaderLogCommands) && headerArgument.MatchString(argument) ||
		in(KeyLogCommands) && keyArgument.MatchString(argument)
}
