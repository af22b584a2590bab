package zookeeper

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"

	"github.com/xdskit/xdskit/registry/internal/record"
)

const (
	opGetData     = 4
	opGetChildren = 12
	// A reply has a request's number, a transaction's and an error code. The first has in their
	// place a version, a timeout in milliseconds and a session's number.
	headerSize = 16
)

var errGarbled = errors.New("the reply is garbled: it is not in ZooKeeper's protocol")

// A checkedConn passes on only whole, sound frames. The library trusts the sizes in them, and would
// panic or run out of memory on a goroutine of its own, where nothing can recover.
type checkedConn struct {
	net.Conn
	fail       context.CancelCauseFunc
	unread     bytes.Reader
	hasSession bool

	mutex sync.Mutex
	// operations has those of the requests whose replies start with a size, by their numbers.
	operations map[int32]int32
}

func newCheckedConn(conn net.Conn, fail context.CancelCauseFunc) *checkedConn {
	return &checkedConn{Conn: conn, fail: fail, operations: map[int32]int32{}}
}

func int32At(frame []byte, offset int) int32 { return int32(binary.BigEndian.Uint32(frame[offset:])) }

// Write is given one request at a time: its size, number and operation, and then the rest.
func (c *checkedConn) Write(request []byte) (int, error) {
	if len(request) >= 12 {
		if operation := int32At(request, 8); operation == opGetData || operation == opGetChildren {
			c.mutex.Lock()
			c.operations[int32At(request, 4)] = operation
			c.mutex.Unlock()
		}
	}
	return c.Conn.Write(request)
}

func (c *checkedConn) Read(into []byte) (int, error) {
	if c.unread.Len() == 0 {
		frame, err := c.readFrame()
		if err != nil {
			return 0, err
		}
		c.unread.Reset(frame)
	}
	return c.unread.Read(into)
}

// readFrame returns one with the size before it.
func (c *checkedConn) readFrame() ([]byte, error) {
	frame := make([]byte, 4)
	if _, err := io.ReadFull(c.Conn, frame); err != nil {
		return nil, err
	}
	size := binary.BigEndian.Uint32(frame)
	if size > record.MaxReplyBytes {
		return nil, c.refuse(fmt.Errorf("%w, or is larger than %d MiB", errGarbled, record.MaxReplyBytes>>20))
	}
	frame = append(frame, make([]byte, size)...)
	if _, err := io.ReadFull(c.Conn, frame[4:]); err != nil {
		return nil, err
	}
	if !c.isSound(frame[4:]) {
		return nil, c.refuse(errGarbled)
	}
	return frame, nil
}

func (c *checkedConn) refuse(err error) error {
	c.fail(err)
	return err
}

func (c *checkedConn) isSound(reply []byte) bool {
	if len(reply) < headerSize {
		return false
	}
	body := reply[headerSize:]
	// startsWithCount is for a body whose items each take some bytes, or more.
	startsWithCount := func(least int32, itemSize int) bool {
		return len(body) >= 4 && int32At(body, 0) >= least && int(int32At(body, 0)) <= len(body)/itemSize
	}
	if !c.hasSession {
		c.hasSession = true
		return int32At(reply, 4) > 0 && startsWithCount(0, 1)
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	number, isError := int32At(reply, 0), int32At(reply, 12) != 0
	operation := c.operations[number]
	delete(c.operations, number)
	switch operation {
	case opGetData:
		return isError || startsWithCount(-1, 1) // -1 is for a node with no data
	case opGetChildren:
		return isError || startsWithCount(0, 4)
	}
	return true
}
