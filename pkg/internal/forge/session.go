package forge

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"sync"
	"syscall"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/failpoint"
	"github.com/git-kitty/git-kitty/pkg/internal/interrupt"
	"github.com/git-kitty/git-kitty/pkg/internal/programs"
)

const program = "git-kitty-forge"

// Session is a Client that asks a running git-kitty-forge, one call at a time.
// That program exits when its input closes, so it never outlives this one.
type Session struct {
	ctx     context.Context
	site    string
	child   *exec.Cmd
	input   io.WriteCloser
	answers *json.Decoder

	mu sync.Mutex
	// ended says why the program is no longer running.
	ended error
}

var _ Client = (*Session)(nil)

// Connect starts git-kitty-forge in dir, whose git configuration names the credential helpers.
// It makes no network call, and fails with fault.ForgeTokenMissing if there is no token.
func Connect(ctx context.Context, dir string, p Place) (*Session, error) {
	path, err := programs.Find(program)
	if err != nil {
		return nil, err
	}
	// Its stderr is dropped, since Go's own debugging output would show the token there.
	child := exec.Command(path)
	child.Dir = dir
	input, err := child.StdinPipe()
	if err != nil {
		return nil, fmt.Errorf("start %s: %w", program, err)
	}
	output, err := child.StdoutPipe()
	if err != nil {
		return nil, fmt.Errorf("start %s: %w", program, err)
	}
	err = child.Start()
	if err != nil {
		return nil, fmt.Errorf("start %s: %w", program, err)
	}

	s := &Session{ctx: ctx, site: p.Site, child: child, input: input, answers: json.NewDecoder(output)}
	_, err = s.ask(Call{Verb: VerbConnect, Place: p})
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Close ends the program. It may be called more than once.
func (s *Session) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended == nil {
		s.stop()
		s.ended = fault.New(fault.Failed, "the connection to %s has been closed", s.site).Try("git kitty status")
	}
}

// Find is Client.Find.
func (s *Session) Find(branch string) (*Request, error) {
	answer, err := s.ask(Call{Verb: VerbFind, Branch: branch})
	return answer.Request, err
}

// Get is Client.Get.
func (s *Session) Get(number int) (*Request, error) {
	answer, err := s.ask(Call{Verb: VerbGet, Number: number})
	return answer.Request, err
}

// Create is Client.Create.
func (s *Session) Create(proposal Proposal) (*Request, error) {
	return s.write("create request", Call{Verb: VerbCreate, Proposal: proposal})
}

// Update is Client.Update.
func (s *Session) Update(number int, edit Edit) (*Request, error) {
	return s.write("update request", Call{Verb: VerbUpdate, Number: number, Edit: edit})
}

// Feedback is Client.Feedback.
func (s *Session) Feedback(number int, commit string) (*Feedback, error) {
	answer, err := s.ask(Call{Verb: VerbFeedback, Number: number, Commit: commit})
	return answer.Feedback, err
}

// write makes a call that changes the forge, between two points at which tests stop the program.
func (s *Session) write(step string, call Call) (*Request, error) {
	err := failpoint.Reach("before " + step)
	if err != nil {
		return nil, err
	}
	answer, err := s.ask(call)
	if err != nil {
		return nil, err
	}
	err = failpoint.Reach("after " + step)
	if err != nil {
		return nil, err
	}
	return answer.Request, nil
}

func (s *Session) ask(call Call) (Answer, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended != nil {
		return Answer{}, s.ended
	}
	if s.ctx.Err() != nil {
		return Answer{}, interrupt.Error(s.site)
	}
	wait, stopWaiting := interrupt.Wait(s.ctx)
	defer stopWaiting()
	// With its input closed the program gives up the call and exits, which ends the exchange.
	keepOpen := context.AfterFunc(wait, func() { s.input.Close() })
	defer keepOpen()

	answer, err := s.exchange(call)
	switch {
	case err != nil:
		s.stop()
		s.ended = s.whyEnded(wait)
		return Answer{}, s.ended
	case wait.Err() != nil:
		s.stop()
		s.ended = interrupt.Error(s.site)
		return Answer{}, s.ended
	case answer.Error != nil:
		return Answer{}, answer.Error
	}
	return answer, nil
}

func (s *Session) exchange(call Call) (Answer, error) {
	err := json.NewEncoder(s.input).Encode(call)
	if err != nil {
		return Answer{}, err
	}
	var answer Answer
	err = s.answers.Decode(&answer)
	return answer, err
}

func (s *Session) stop() {
	s.input.Close()
	_ = s.child.Wait() // whyEnded reads the outcome
}

// whyEnded explains a program that has exited without an answer.
func (s *Session) whyEnded(wait context.Context) error {
	// Ctrl-C reaches the program too, which may be the first to notice.
	status, _ := s.child.ProcessState.Sys().(syscall.WaitStatus)
	gotCtrlC := status.Signaled() && status.Signal() == syscall.SIGINT
	if gotCtrlC || wait.Err() != nil {
		return interrupt.Error(s.site)
	}
	return fault.New(fault.ForgeUnreachable, "%s ended without an answer from %s (%s); run the command again to carry on", program, s.site, s.child.ProcessState).
		Try("git kitty status")
}
