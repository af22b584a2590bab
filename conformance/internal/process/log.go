package process

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"time"
)

const stampLayout = "2006-01-02T15:04:05.000000Z07:00"

// A lineStamper puts the time before each line.
type lineStamper struct {
	to      io.Writer
	midLine bool
}

func (s *lineStamper) Write(text []byte) (int, error) {
	var stamped []byte
	for line := range bytes.Lines(text) {
		if !s.midLine {
			stamped = append(time.Now().UTC().AppendFormat(stamped, stampLayout), ' ')
		}
		stamped = append(stamped, line...)
		s.midLine = line[len(line)-1] != '\n'
	}
	if _, err := s.to.Write(stamped); err != nil {
		return 0, err
	}
	return len(text), nil
}

// LogSince returns the whole lines that a program wrote to the file log at or after a time.
func LogSince(log string, since time.Time) ([]byte, error) {
	stamped, err := os.ReadFile(log)
	if err != nil {
		return nil, err
	}
	var lines []byte
	for line := range bytes.Lines(stamped[:bytes.LastIndexByte(stamped, '\n')+1]) {
		stamp, text, _ := bytes.Cut(line, []byte(" "))
		written, err := time.Parse(stampLayout, string(stamp))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", log, err)
		}
		if !written.Before(since) {
			lines = append(lines, text...)
		}
	}
	return lines, nil
}
