package git

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"os/exec"
	"syscall"
	"time"

	"github.com/git-kitty/git-kitty/pkg/internal/text"
)

// server is a git that stays, and answers requests on its input. It is started when
// it is first needed, and again after a failure. It ends when its input does, so it dies with us.
type server struct {
	command command

	process *exec.Cmd
	input   io.WriteCloser
	output  *bufio.Reader
	log     bytes.Buffer
}

func (s *server) start() (err error) {
	c := s.command
	c.dir = "/" // in the repository, it would count as somebody at work there
	process := c.prepare()
	process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // Ctrl-C is for us, who may have to clean up
	process.WaitDelay = time.Second
	s.log.Reset()
	process.Stderr = &s.log
	if s.input, err = process.StdinPipe(); err != nil {
		return err
	}
	output, err := process.StdoutPipe()
	if err != nil {
		return err
	}
	s.output = bufio.NewReader(output)
	if err := process.Start(); err != nil {
		return err
	}
	s.process = process
	return nil
}

// ask sends a request, and has read take in the answer.
func (s *server) ask(request string, read func(*bufio.Reader) error) error {
	if s.process == nil {
		if err := s.start(); err != nil {
			return err
		}
	}
	_, err := io.WriteString(s.input, request)
	if err == nil {
		err = read(s.output)
	}
	if err == nil {
		return nil
	}
	s.stop()
	return errors.New(cmp.Or(text.Tail(s.log.String(), 8<<10), "git "+s.command.verb()+": "+err.Error()))
}

// askLines is ask for an answer of so many lines, which says only that all went well.
func (s *server) askLines(request string, count int) error {
	return s.ask(request, func(output *bufio.Reader) error {
		for range count {
			if _, err := output.ReadString('\n'); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *server) stop() {
	if s.process == nil {
		return
	}
	_ = s.input.Close()
	_, _ = io.Copy(io.Discard, s.output) // or else it might wait for us to read
	_ = s.process.Wait()                 // its log says all that the error does
	s.process = nil
}
