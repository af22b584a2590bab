package process

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestLogSinceReturnsWholeLaterLines(t *testing.T) {
	var stamped bytes.Buffer
	stamper := &lineStamper{to: &stamped}
	write := func(text string) {
		if _, err := stamper.Write([]byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	write("early\n")
	time.Sleep(time.Millisecond)
	since := time.Now()
	time.Sleep(time.Millisecond)
	write("in two ")
	write("parts\n\nunfinished")

	log := filepath.Join(t.TempDir(), "log")
	if err := os.WriteFile(log, stamped.Bytes(), 0o644); err != nil {
		t.Fatal(err)
	}
	got, err := LogSince(log, since)
	if want := "in two parts\n\n"; err != nil || string(got) != want {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
}
