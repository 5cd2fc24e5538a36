// Package rounds says how often run tries again: with one piece of work, and with an API that has failed.
package rounds

import "time"

// MostFreeConflicts is how often one piece of work may come back with a conflict before that costs a round.
const MostFreeConflicts = 5

// Tally counts the tries at one piece of work, in one run.
type Tally struct {
	// Round is the present one, from 1.
	Round int
	// failedReviews counts those of this round that gave no verdict.
	failedReviews int
	conflicts     int
	// isRepeat is set if the next implementer goes on with the present round.
	isRepeat bool
}

// MayImplement reports whether an implementer may be started, if the work is to have so many rounds.
func (t *Tally) MayImplement(most int) bool { return t.isRepeat || t.Round < most }

// Implement notes that one is started.
func (t *Tally) Implement() {
	if !t.isRepeat || t.Round == 0 {
		t.Round++
	}
	t.isRepeat = false
	t.failedReviews = 0
}

// Excuse notes that the implementer was kept from finishing by a question, or by its API.
func (t *Tally) Excuse() { t.isRepeat = true }

// Conflict notes that the work has come back because others' work landed first.
func (t *Tally) Conflict() {
	t.conflicts++
	t.isRepeat = t.conflicts <= MostFreeConflicts
}

// MayReview reports whether a reviewer may be started.
func (t *Tally) MayReview(most int) bool { return t.failedReviews < most }

// FailReview notes that one has ended without a verdict.
func (t *Tally) FailReview() { t.failedReviews++ }

// Backoff spaces out the calls to an API whose errors may pass.
type Backoff struct {
	// Until is when the next call may be made.
	Until time.Time
	// since is when the first of an unbroken series of errors came.
	since time.Time
	pause time.Duration
}

const (
	firstPause   = 2 * time.Second
	longestPause = 5 * time.Minute
)

// Fail notes an error. It reports whether to try again, which is until the errors have gone on for longer than patience.
func (b *Backoff) Fail(now time.Time, patience time.Duration) bool {
	if b.since.IsZero() {
		b.since = now
	}
	isPausing := now.Before(b.Until) // agents that work side by side meet one error together
	if !isPausing {
		b.pause = min(max(2*b.pause, firstPause), longestPause)
		b.Until = now.Add(b.pause)
	}
	return now.Sub(b.since) <= patience
}

// Succeed notes that a call has gone through. A pause that has begun is kept.
func (b *Backoff) Succeed() { *b = Backoff{Until: b.Until} }
