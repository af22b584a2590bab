package zookeeper_test

import (
	"encoding/binary"
	"io"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xdskit/xdskit/registry"
	"github.com/xdskit/xdskit/registry/zookeeper"
)

// These tests have what a real ZooKeeper does not do. Package e2e runs a real one.

func frame(words ...int32) []byte {
	encoded, _ := binary.Append(nil, binary.BigEndian, slices.Concat([]int32{int32(4 * len(words))}, words)) // of a fixed size
	return encoded
}

// serve answers each of one connection's requests with the next reply, and the rest with none.
func serve(t *testing.T, replies [][]byte) (address string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() { // each failure here shows in the client's error
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		defer func() { _ = conn.Close() }()
		for _, reply := range replies {
			var size uint32
			_ = binary.Read(conn, binary.BigEndian, &size)
			_, _ = io.CopyN(io.Discard, conn, int64(size))
			_, _ = conn.Write(reply)
		}
		_, _ = io.Copy(io.Discard, conn)
	}()
	return listener.Addr().String()
}

func TestAServerThatIsGarbledOrSilent(t *testing.T) {
	session := frame(0, 30000, 0, 1, 4, 0)
	for name, c := range map[string]struct {
		replies [][]byte
		timeout time.Duration
		want    string
	}{
		"a web server":              {replies: [][]byte{[]byte("HTTP/1.1 400 Bad Request\r\n\r\n")}, want: "larger than 64 MiB"},
		"a session with no timeout": {replies: [][]byte{frame(0, 0, 0, 1, 4, 0)}, want: "garbled"},
		"a short frame":             {replies: [][]byte{session, frame(-1)}, want: "garbled"},
		"too many children":         {replies: [][]byte{session, frame(1, 0, 0, 0, 1<<30)}, want: "garbled"},
		"fewer than no children":    {replies: [][]byte{session, frame(1, 0, 0, 0, -1)}, want: "garbled"},
		"no session":                {timeout: 50 * time.Millisecond, want: "has not answered"},
		"no reply":                  {replies: [][]byte{session}, timeout: 50 * time.Millisecond, want: "has not answered"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			client := zookeeper.New(registry.ZooKeeper{Address: serve(t, c.replies), Timeout: c.timeout})
			if err := client.Watch(t.Context(), func([]registry.Service) { t.Fatal("it has reported") }); !strings.Contains(err.Error(), c.want) {
				t.Errorf("got the error %v, want %q", err, c.want)
			}
		})
	}
}
