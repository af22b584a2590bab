package zookeeper_test

import (
	"encoding/binary"
	"io"
	"log"
	"net"
)

// startFake serves one session, in which every node exists and only its children can be read.
func startFake(children map[string][]string) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	go func() { // each failure here shows in the client's error
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		defer func() { _ = conn.Close() }()
		for isFirst := true; ; isFirst = false {
			var size uint32
			if binary.Read(conn, binary.BigEndian, &size) != nil {
				return
			}
			request := make([]byte, size)
			_, _ = io.ReadFull(conn, request)
			if isFirst {
				_, _ = conn.Write(frame(0, 30000, 0, 1, 4, 0))
			} else {
				_, _ = conn.Write(withSize(replyTo(request, children)))
			}
		}
	}()
	return listener
}

// replyTo reads a request's number and operation, and for a listing the path's size, the path and a flag.
func replyTo(request []byte, children map[string][]string) []byte {
	const opGetChildren, statSize = 12, 68
	reply := make([]byte, 16) // the number, a transaction's, and no error
	copy(reply, request[:4])
	if binary.BigEndian.Uint32(request[4:]) != opGetChildren {
		return reply
	}
	names := children[string(request[12:len(request)-1])]
	reply = binary.BigEndian.AppendUint32(reply, uint32(len(names)))
	for _, name := range names {
		reply = append(reply, withSize([]byte(name))...)
	}
	return append(reply, make([]byte, statSize)...)
}

func withSize(content []byte) []byte {
	return append(binary.BigEndian.AppendUint32(nil, uint32(len(content))), content...)
}
