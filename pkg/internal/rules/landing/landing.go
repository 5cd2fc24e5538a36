// Package landing decides whether a work package has landed. It has when its
// change is in the target. That a commit of it is an ancestor, or that a patch
// once matched, is only evidence: the change may have been undone since.
package landing

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/status"
)

// State is the answer to "has it landed?".
type State string

// The states.
const (
	// Absent work has not reached the target.
	Absent State = "absent"
	// Landed work reached it and was not undone. Later edits of it do not matter.
	Landed State = "landed"
	// Reverted work reached it, and a later commit took it out again.
	Reverted State = "reverted"
	// Lost work is on record as done, in a commit that the target no longer has.
	Lost State = "lost"
	// Unclear is for when git cannot tell.
	Unclear State = "unclear"
)

// Proof says how a landing is known. A merge of ours gives its strategy.
type Proof string

// The proofs. They are stored in the log.
const (
	ByAncestry   Proof = "ancestry"
	BySameChange Proof = "same_change"
	// ByReview is for planning work, which is committed on the target itself.
	ByReview Proof = "review"
	// ByRequest is a forge's word that it has merged a pull request, and ByForce a person's.
	ByRequest Proof = "pull_request"
	ByForce   Proof = "forced"
)

// Verdict is where a work package stands with its target.
type Verdict struct {
	State State
	Proof Proof
	// The commits after From, up to Commit, brought the change. Both are empty for
	// work that never arrived, or that is done on somebody's word alone.
	From, Commit string
	// RevertedBy is the commit that undid it, if one can be named.
	RevertedBy string
	// PartRemains is set if that has left the change in some of its files.
	PartRemains bool
	// Doubt says why git cannot tell.
	Doubt string
}

// HasLeft reports whether the work reached the target, and is there no more.
func (v Verdict) HasLeft() bool { return v.State == Reverted || v.State == Lost }

// IsHandedIn reports whether work in this state awaits a verdict or, with an approval, its landing.
func IsHandedIn(state status.State) bool { return state.UnderReview() || state == status.Approved }

// Facts is what git shows of one work package.
type Facts struct {
	// Done is set if the log says that it has landed.
	Done bool
	// Arrival is the evidence that it reached the target, or nil.
	Arrival *Arrival
	// Later is the commits since then that changed one of its files, parents first.
	Later []Step
	// Now is what the target's tip has of it.
	Now Census
	// Blind says what this clone lacks for a proper look, if anything.
	Blind string
}

// Arrival is where a change seems to have reached the target.
type Arrival struct {
	Proof        Proof
	From, Commit string
	// Files is what that commit has of the change.
	Files Census
	// Vouched is set if more than ancestry speaks for it: the log, or a match of content.
	Vouched bool
}

// Step is a commit that changed one of the work's files after it arrived.
type Step struct {
	Commit string
	// Files is what the commit has of the change.
	Files Census
	// Reverts is the commits that its message says it reverts, and RevertsWork is set if one is the work's.
	Reverts     []string
	RevertsWork bool
	// MovesWork is set if it has put the work's code somewhere else.
	MovesWork bool
	// OtherWork is set if it belongs to another work package, whose own review covers it.
	OtherWork bool
}

// Judge weighs the facts.
func Judge(f Facts) Verdict {
	if f.Arrival == nil {
		return withoutEvidence(f)
	}
	a := f.Arrival
	if !a.Vouched && a.Files.None() {
		return Verdict{State: Absent}
	}
	if !a.Vouched && a.Files.Missing > 0 {
		return Verdict{State: Unclear, Doubt: "its commits are in the target, but only a part of its change came with them"}
	}
	v := Verdict{State: Landed, Proof: a.Proof, From: a.From, Commit: a.Commit}
	if f.Now.All() {
		return v
	}
	last, revertedBy := follow(a, f.Later)
	if last == reverted {
		v.State, v.RevertedBy = Reverted, revertedBy
		v.PartRemains = f.Now.Present > 0
		return v
	}
	if !f.Now.None() || last == replacedByOtherWork {
		return v
	}
	if !f.Done {
		return Verdict{State: Absent} // whatever took it away, nothing is marked done that is not there
	}
	if last == standing {
		v.State = Reverted // a merge left it out, and so no commit shows the removal
	}
	return v
}

func withoutEvidence(f Facts) Verdict {
	switch {
	case f.Blind != "":
		return Verdict{State: Unclear, Doubt: f.Blind}
	case f.Done:
		return Verdict{State: Lost}
	}
	return Verdict{State: Absent}
}

// fate is what the later commits have made of a change.
type fate int

const (
	// Some of a standing change is there, perhaps edited.
	standing fate = iota
	reverted
	moved
	replacedByOtherWork
)

// follow returns the fate of a change, and the commit that reverted it, if one did.
func follow(arrival *Arrival, later []Step) (now fate, revertedBy string) {
	if arrival.Files.None() { // it arrived inside later work that had replaced it already
		now = replacedByOtherWork
	}
	for _, step := range later {
		next := now.after(step, revertedBy)
		if next == reverted && now != reverted {
			revertedBy = step.Commit
		}
		now = next
	}
	return now, revertedBy
}

func (f fate) after(step Step, revertedBy string) fate {
	undoesTheRevert := f == reverted && step.reverts(revertedBy)
	isElsewhere := f != standing && step.Files.None()
	switch {
	case step.Files.All(), undoesTheRevert:
		return standing
	case f == reverted: // an edit of what is left brings nothing back
		return reverted
	case step.RevertsWork:
		return reverted
	case isElsewhere:
		return f
	case step.takesWorkOut():
		return reverted
	case !step.Files.None():
		return standing
	case step.OtherWork:
		return replacedByOtherWork
	}
	return moved
}

func (s Step) reverts(commit string) bool { return slices.Contains(s.Reverts, commit) }

// takesWorkOut tells a revert from a later edit. A commit that leaves nothing of
// the change has undone it, unless it has moved the code or is reviewed work itself.
func (s Step) takesWorkOut() bool {
	if !s.Files.None() {
		return false
	}
	saysRevert := len(s.Reverts) > 0
	return saysRevert || (!s.MovesWork && !s.OtherWork)
}
