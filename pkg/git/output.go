package git

import (
	"bytes"
	"io"
	"os"
	"syscall"
	"time"
)

// output collects one of git's streams. A program that a hook leaves running
// keeps the stream open, so its end is not waited for: once git has exited,
// all that git wrote is in the pipe. exec.Cmd.WaitDelay would instead stall
// for its whole delay, and could cut the output short on a busy machine.
type output struct {
	// writer is the end that git gets.
	writer, reader *os.File
	collected      bytes.Buffer
	stopped        chan struct{}
}

func collectOutput() (*output, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	o := &output{writer: writer, reader: reader, stopped: make(chan struct{})}
	go func() {
		_, _ = io.Copy(&o.collected, reader) // it ends at the deadline that finish sets
		close(o.stopped)
	}()
	return o, nil
}

// finish returns all that git wrote. It is called once git has exited.
func (o *output) finish() string {
	defer o.reader.Close()
	_ = o.writer.Close()
	_ = o.reader.SetReadDeadline(time.Now()) // a pipe always takes one
	<-o.stopped
	pipe, err := o.reader.SyscallConn()
	if err == nil {
		_ = pipe.Control(o.drain) // it fails only on a closed file
	}
	return o.collected.String()
}

// drain reads what is waiting in the pipe, which does not block.
func (o *output) drain(fd uintptr) {
	const largestPipe = 1 << 20 // what comes after that is not git's
	chunk := make([]byte, 4096)
	for total := 0; total < largestPipe; {
		n, _ := syscall.Read(int(fd), chunk) // the error says that the pipe is empty
		if n <= 0 {
			return
		}
		o.collected.Write(chunk[:n])
		total += n
	}
}
