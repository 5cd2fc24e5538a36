package dashboard

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"

	"github.com/git-kitty/git-kitty/pkg/fault"
)

// job is one action, which belongs to the server and not to the tab that asked for it.
type job struct {
	ID, Title string
	// Draft names what was typed for it, which the browser keeps until it has succeeded.
	Draft string
	// Step is what it is doing now.
	Step     string
	Ended    bool
	Failure  *fault.Error
	Warnings []fault.Warning
}

type jobs struct {
	ctx     context.Context
	running sync.WaitGroup

	mu  sync.Mutex
	all []*job
	// version counts the changes.
	version int
}

func (js *jobs) change(do func()) {
	js.mu.Lock()
	defer js.mu.Unlock()
	do()
	js.version++
}

// snapshot returns copies, for a page.
func (js *jobs) snapshot() (copies []job, version int) {
	js.mu.Lock()
	defer js.mu.Unlock()
	for _, j := range js.all {
		copies = append(copies, *j)
	}
	return copies, js.version
}

// work is what a job does. It is told how to report its steps.
type work func(ctx context.Context, progress func(step string)) (*fault.Error, []fault.Warning)

// start returns a channel that is closed when the job has ended. What has ended before makes room for it.
func (js *jobs) start(title, draft string, do work) <-chan struct{} {
	j, ended := &job{ID: rand.Text(), Title: title, Draft: draft}, make(chan struct{})
	js.dismiss()
	js.change(func() { js.all = append(js.all, j) })
	js.running.Go(func() {
		defer close(ended)
		failure, warnings := do(js.ctx, func(step string) { js.change(func() { j.Step = step }) })
		js.change(func() { j.Ended, j.Failure, j.Warnings = true, failure, warnings })
	})
	return ended
}

func (js *jobs) dismiss() {
	js.change(func() { js.all = slices.DeleteFunc(js.all, func(j *job) bool { return j.Ended }) })
}
