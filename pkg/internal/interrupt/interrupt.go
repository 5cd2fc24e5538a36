// Package interrupt says when a wait for a lock or for the network ends early.
package interrupt

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/git-kitty/git-kitty/pkg/fault"
)

// cleanUpTime is how long each wait may take once its command has been canceled.
const cleanUpTime = 3 * time.Second

// OnSignal returns a context that ends on Ctrl-C, on kill, and when the terminal closes.
func OnSignal(ctx context.Context) (context.Context, context.CancelFunc) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	underNohup := signal.Ignored(syscall.SIGHUP)
	if !underNohup {
		signals = append(signals, syscall.SIGHUP)
	}
	return signal.NotifyContext(ctx, signals...)
}

type commandLineKey struct{}

// ForCommandLine marks the context of a process that runs one command. A signal
// that arrives during one of its waits ends that wait, and not the process, so
// that the command can undo what it began and say why it stopped.
func ForCommandLine(ctx context.Context) context.Context {
	return context.WithValue(ctx, commandLineKey{}, true)
}

// ForServer takes that mark off. A signal is for the server, and not for one of its calls.
func ForServer(ctx context.Context) context.Context {
	return context.WithValue(ctx, commandLineKey{}, nil)
}

// Wait returns the context for one wait of a command. It ends as soon as the
// command is canceled. A wait that begins after that is part of cleaning up,
// such as undoing a claim, and is given a little time of its own.
func Wait(command context.Context) (context.Context, context.CancelFunc) {
	if command.Err() != nil {
		return context.WithTimeout(context.WithoutCancel(command), cleanUpTime)
	}
	if command.Value(commandLineKey{}) != nil {
		return OnSignal(command)
	}
	return context.WithCancel(command)
}

// Error is the error of a wait that ended early.
func Error(waitedFor string) error {
	return fault.New(fault.Interrupted, "interrupted while waiting for %s; run the command again to carry on", waitedFor).Try("git kitty status")
}
