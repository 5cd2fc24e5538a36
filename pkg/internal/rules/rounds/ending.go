package rounds

import "github.com/git-kitty/git-kitty/pkg/internal/rules/transcript"

// Ending is how an agent's command has ended.
type Ending struct {
	// ExitCode is -1 if a signal ended it.
	ExitCode int
	TimedOut bool
	// Format is "" for a plain command line, which is no preset.
	Format transcript.Format
	transcript.Summary
}

// Kind is what an Ending means for the run.
type Kind int

// The kinds.
const (
	// Finished says nothing of the work, only that the agent thinks it is done.
	Finished Kind = iota
	// Crashed costs a try.
	Crashed
	// Hopeless gives the work up, since another try would end the same.
	Hopeless
	// PassingError costs nothing, and is tried again after a pause.
	PassingError
	// LastingError costs nothing, and ends the run.
	LastingError
)

// A shell has these exit codes for a program that it cannot run, and above the last for one that a signal ended.
const (
	cannotExecute = 126
	notFound      = 127
	signalBase    = 128
)

// Kind judges an ending.
func (e Ending) Kind() Kind {
	isPreset := e.Format != ""
	printsJSON := isPreset && e.Format != transcript.Text
	neverRan := e.ExitCode == cannotExecute || e.ExitCode == notFound
	wasKilled := e.ExitCode < 0 || e.ExitCode > signalBase
	switch {
	case e.Failure != nil && e.Failure.IsPassing():
		return PassingError
	case e.Failure != nil:
		return LastingError
	case e.TimedOut:
		return Hopeless
	case e.ExitCode == 0:
		return Finished
	case neverRan && isPreset:
		return LastingError
	case neverRan:
		return Hopeless
	case !printsJSON, wasKilled && e.Acted:
		return Crashed
	}
	return LastingError
}

// HasLostConversation reports whether a turn that was to resume one has failed before it reached the API.
func (e Ending) HasLostConversation() bool {
	reachedAPI := e.Acted || e.Usage.Tokens() > 0 || (e.Failure != nil && e.Failure.Status != 0)
	return e.Kind() == LastingError && !reachedAPI
}
