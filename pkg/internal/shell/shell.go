// Package shell runs the commands that users configure.
package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/git-kitty/git-kitty/pkg/internal/epoch"
	"github.com/git-kitty/git-kitty/pkg/internal/interrupt"
	"github.com/git-kitty/git-kitty/pkg/internal/lock"
	"github.com/git-kitty/git-kitty/pkg/internal/processes"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
)

// Command is a line for sh -c.
type Command struct {
	Line  string
	Dir   string
	Env   []string
	Stdin io.Reader
	// Limit is the longest that it may run; zero is no limit.
	Limit time.Duration
	// OutputFile receives both output streams.
	OutputFile string
	// Mark, if set, is an entry for its environment. All processes that have it end with the command,
	// as do all that descend from those. Without one, a command may leave a daemon behind.
	Mark string
}

// Outcome is how a command ended.
type Outcome struct {
	// ExitCode is -1 if the command was stopped.
	ExitCode int
	// Failure says what went wrong, and is empty on success.
	Failure string
	// Interrupted is set if it was stopped because we were, and so says nothing of the command.
	Interrupted bool
	TimedOut    bool
	// Output is the end of the output file.
	Output string
}

const (
	outputKept = 16 << 10
	grace      = 3 * time.Second
)

// Run runs the command in a process group of its own, and ends that whole
// group when the command exits, time runs out or this process is stopped. In
// the last two cases the group gets some time to clean up. An error means
// that the command could not be run.
func (c Command) Run(ctx context.Context) (Outcome, error) {
	ctx, stop := UntilInterrupted(ctx)
	defer stop()
	if c.Limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, c.Limit)
		defer cancel()
	}
	if err := os.MkdirAll(filepath.Dir(c.OutputFile), 0o777); err != nil {
		return Outcome{}, err
	}
	out, err := os.Create(c.OutputFile)
	if err != nil {
		return Outcome{}, err
	}
	defer out.Close()

	cmd := exec.CommandContext(ctx, "sh", "-c", c.Line)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Dir, c.Env, c.Stdin, out, out
	cmd.Env = append(cmd.Environ(), lock.ChildEnv())
	if err := c.runToEnd(cmd); err != nil {
		return Outcome{}, err
	}
	epoch.Advance()

	o := Outcome{ExitCode: cmd.ProcessState.ExitCode(), Output: tail(out)}
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		o.ExitCode, o.Failure = -1, fmt.Sprintf("timed out after %s", c.Limit)
		o.TimedOut = true
	case ctx.Err() != nil:
		o.ExitCode, o.Failure = -1, "was interrupted"
		o.Interrupted = true
	case o.ExitCode != 0:
		o.Failure = "ended with " + cmd.ProcessState.String()
	}
	return o, nil
}

// runToEnd returns once nothing is left of the command.
func (c Command) runToEnd(cmd *exec.Cmd) error {
	family := &processes.Family{Mark: c.Mark}
	if c.Mark != "" {
		cmd.Env = append(cmd.Env, c.Mark)
	}
	var cleanUpEnds time.Time
	// A session is a process group too. It has no terminal, so a prompt for a password fails, and does not hang unseen.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.WaitDelay = grace
	cmd.Cancel = func() error {
		family.Group = cmd.Process.Pid
		family.Members() // while each still has its parent
		cleanUpEnds = time.Now().Add(grace)
		return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM)
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	group := cmd.Process.Pid
	defer watch(group)()
	_ = cmd.Wait() // the process state says all that the error does

	// sh dies of the signal at once, and the program that it ran may still be cleaning up.
	wasStopped := !cleanUpEnds.IsZero()
	if wasStopped {
		processes.AwaitGroup(group, cleanUpEnds)
	}
	if c.Mark != "" {
		family.Group = group
		const leastGrace = 500 * time.Millisecond // for those that have not had the group's signal
		patience := grace
		if wasStopped {
			patience = max(time.Until(cleanUpEnds), leastGrace)
		}
		family.End(patience)
	}
	_ = syscall.Kill(-group, syscall.SIGKILL) // it may be empty
	return nil
}

// EndMarked ends what commands have left whose Mark begins with a prefix, as when their caller was killed.
func EndMarked(prefix string) {
	family := &processes.Family{Mark: prefix}
	family.End(grace)
}

// watch has a process group killed if we are, since the next run would otherwise
// start a second command beside the first. The watcher waits on a pipe that closes with us.
func watch(group int) (stop func()) {
	watcher := exec.Command("sh", "-c", `read -r _; kill -s KILL -- "-$0"`, strconv.Itoa(group))
	watcher.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := watcher.StdinPipe(); err != nil || watcher.Start() != nil {
		return func() {} // the command is no worse off than in a shell
	}
	return func() { _, _ = watcher.Process.Kill(), watcher.Wait() }
}

// UntilInterrupted returns a context that ends on Ctrl-C, on kill, and when the terminal closes.
func UntilInterrupted(ctx context.Context) (context.Context, context.CancelFunc) {
	return interrupt.OnSignal(ctx)
}

func tail(f *os.File) string {
	size, _ := f.Seek(0, io.SeekEnd)
	buf := make([]byte, min(size, outputKept+1))
	n, _ := f.ReadAt(buf, size-int64(len(buf)))
	return text.Tail(string(buf[:n]), outputKept)
}
