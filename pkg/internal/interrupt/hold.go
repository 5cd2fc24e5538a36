package interrupt

import (
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

// holds counts the calls of Hold that have not been released, since they nest.
var holds struct {
	sync.Mutex
	count int
	end   func()
}

// Hold puts off Ctrl-C, kill and hang-up until release is called, so that a
// change to the user's checkout can be finished or undone first. Our children
// still get them at once. A second signal ends the delay, as does a few seconds' wait.
func Hold() (release func()) {
	holds.Lock()
	defer holds.Unlock()
	if holds.count == 0 {
		holds.end = delaySignals()
	}
	holds.count++
	return func() {
		holds.Lock()
		defer holds.Unlock()
		holds.count--
		if holds.count == 0 {
			holds.end()
		}
	}
}

func delaySignals() (end func()) {
	signals := make(chan os.Signal, 2)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
	released, ended := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(ended)
		held := await(signals, released)
		signal.Stop(signals)
		if held == nil && len(signals) > 0 {
			held = <-signals
		}
		if held != nil {
			raise(held)
		}
	}()
	return func() {
		close(released)
		<-ended
	}
}

// await returns when the delay is over, with the signal that came, if any.
func await(signals <-chan os.Signal, released <-chan struct{}) os.Signal {
	var first os.Signal
	select {
	case first = <-signals:
	case <-released:
		return nil
	}
	select {
	case <-signals:
	case <-released:
	case <-time.After(cleanUpTime):
	}
	return first
}

// raise ends the process, unless another part of it is listening for the signal.
func raise(s os.Signal) {
	const delivery = 100 * time.Millisecond
	_ = syscall.Kill(os.Getpid(), s.(syscall.Signal)) // a process may always signal itself
	time.Sleep(delivery)
}
