package submit

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/acts/ruling"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/requests"
	"github.com/git-kitty/git-kitty/pkg/internal/forge"
	"github.com/git-kitty/git-kitty/pkg/internal/pulls"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/merge"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// sendPiece brings one request up to date.
func (b *submitter) sendPiece(p *piece) error {
	if err := p.reread(); err != nil {
		return err
	}
	p.action = Unchanged
	p.isUp = p.Request().IsOpen()
	if err := b.obstacle(p); err != nil {
		return err
	}
	on, err := b.groundOf(p)
	if err != nil {
		return err
	}
	if err := b.reopen(p, on); err != nil {
		return err
	}
	// Even work that cannot go up as it stands must not be merged into a branch that is finished.
	failure := b.updateBranch(p, on)
	if !p.Request().IsOpen() || fault.Is(failure, fault.Interrupted) {
		return failure
	}
	p.isUp = true
	if err := b.updateRequest(p, on); err != nil {
		return err
	}
	return failure
}

// reopen comes before any push, since GitHub will not reopen a request whose branch has been rewritten.
// Where the forge refuses, a new request takes its place, as it does for a stranded one.
func (b *submitter) reopen(p *piece, on ground) error {
	r := p.Request()
	isClosed := r.IsLive() && r.State == forge.Closed
	if !isClosed && !p.IsStranded() {
		return nil
	}
	next := r.Request
	next.State, next.Number, next.URL = forge.Open, 0, ""
	next.MergeCommit, next.MergedBy = "", ""
	if isClosed && b.link.Forge != nil {
		found, err := b.link.Forge.Update(r.Number, forge.Edit{Reopen: true})
		if err == nil {
			next = pulls.Seen(next, found)
		} else if !fault.Is(err, fault.ForgeRefused) {
			return err
		}
	}
	if next.Number == 0 {
		next.Base = on.branch
	}
	p.action = Updated
	return b.record(p, record.RequestChange{Request: next, Note: "opened again"})
}

func (b *submitter) record(p *piece, change record.RequestChange) error {
	if known := p.Request(); known != nil && known.Request == change.Request {
		return nil
	}
	m, err := b.s.Update(p.M, b.actor, func(tx *store.Tx) error { return ruling.RecordRequest(tx, p.WP, change) })
	if err == nil {
		p.M = m
	}
	return err
}

// proposal is the commit that a request's branch should have.
type proposal struct {
	commit git.OID
	// onto is what that is built on, and work the hand-in or the approval that it is for.
	onto git.OID
	work string
}

func (b *submitter) updateBranch(p *piece, on ground) error {
	if p.WP != nil && !landing.IsHandedIn(p.State()) { // it has been sent back, and its request waits for the next hand-in
		return nil
	}
	propose := b.proposeCode
	if p.WP == nil {
		propose = b.proposeDocuments
	}
	wanted, err := propose(p, on)
	if err != nil {
		return err
	}
	there, err := b.link.Tip(p.branch)
	if err != nil {
		return err
	}
	change := record.RequestChange{Request: record.Request{Branch: p.branch, Base: on.branch, State: forge.Open, FromFork: b.link.IsFromFork()}}
	known := p.Request()
	if known.IsOpen() {
		change.Request = known.Request
	} else {
		p.action = Opened
	}
	if there == "" && change.Number != 0 && b.link.Forge != nil {
		return fault.New(fault.PushRejected, "%s has its branch in another repository than %s; submit from the clone that opened it", known.Name(), b.link.PushTo)
	}
	if change.Tests, err = b.test(p, wanted.commit, change.Tests); err != nil {
		return err
	}
	change.Work = wanted.work

	isThere, err := b.s.Repo.Contains(there, wanted.commit)
	if err != nil {
		return err
	}
	if !isThere {
		if err := b.push(p, there, wanted.commit); err != nil {
			return err
		}
		there = wanted.commit
	}
	if !isThere || change.Pushed == "" {
		change.Pushed, change.Onto = string(wanted.commit), string(wanted.onto)
		change.Replaceable = []string{change.Pushed}
		change.Note = "pushed " + wanted.commit.Short() + " to " + p.branch
		p.markUpdated()
	}
	change.Head = string(there)
	return b.record(p, change)
}

func (p *piece) markUpdated() {
	if p.action == Unchanged {
		p.action = Updated
	}
}

// push drops no tip but one that is known to hold nothing of others' that would be lost.
func (b *submitter) push(p *piece, there, commit git.OID) error {
	isForward, err := b.s.Repo.Contains(commit, there)
	if err != nil {
		return err
	}
	kept, err := b.s.Repo.Ref(store.KeepRefs + p.M.ID + "/" + string(there))
	if err != nil {
		return err
	}
	known := p.Request()
	wasPushedBeforeKill := !known.IsLive() && kept != ""
	if there != "" && !isForward && !known.MayReplace(there) && !wasPushedBeforeKill {
		return fault.New(fault.PushRejected, "%s on %s has commits that are not in this work, up to %s, and is left as it is; merge them in, or delete the branch", p.branch, b.link.PushTo, there.Short()).
			Try("git log " + commit.Short() + ".." + there.Short())
	}
	return b.link.Push(p.branch, commit)
}

// test runs the tests on a commit of code, unless they have passed it. A draft may go up although they fail.
func (b *submitter) test(p *piece, commit git.OID, earlier record.Tests) (record.Tests, error) {
	policy, err := b.s.Policy(p.M.Plan.Target)
	if err != nil || p.WP == nil || policy.Merge.TestCommand == "" {
		return earlier, err
	}
	tests := record.Tests{Command: policy.Merge.TestCommand, Commit: string(commit), Passed: true}
	if earlier == tests {
		return tests, nil
	}
	if b.tester == nil {
		if b.tester, err = merge.NewTester(p.M); err != nil {
			return tests, err
		}
	}
	err = b.tester.Test(b.ctx, commit)
	if !fault.Is(err, fault.MergeTestsFailed) {
		return tests, err
	}
	failure := fault.From(err)
	failure.Message = nameOf(p.Work) + " fails the tests: " + failure.Message + "; the output is in " + failure.OutputFile
	tests.Passed = false
	if b.Draft {
		b.s.Note(fault.Warn(failure.Code, "%s", failure.Message))
		return tests, nil
	}
	return tests, failure.Try(spell.On(p.M, p.WP, "review", "--reject", "--note", "It fails the tests; the output is in "+failure.OutputFile))
}

// updateRequest opens the request of a branch that is up, or gives it another base.
func (b *submitter) updateRequest(p *piece, on ground) (err error) {
	known := p.Request()
	next := known.Request
	// A base that a person has chosen stays, unless the stack needs another.
	needsOtherBase := next.Base != on.branch && (requests.IsStacked(next.Base) || requests.IsStacked(on.branch))
	if b.link.Forge == nil {
		if needsOtherBase {
			next.Base = on.branch
			p.markUpdated()
			b.s.Note(fault.Warn(fault.RequestOpen, "the request from %s belongs on %s now; change its base, if the forge has not", p.branch, on.branch))
		}
		return b.record(p, record.RequestChange{Request: next, Note: "based on " + next.Base})
	}
	switch {
	case next.Number == 0:
		p.action = Opened
		p.found, err = b.create(p, on)
	case needsOtherBase:
		p.markUpdated()
		p.found, err = b.link.Forge.Update(next.Number, forge.Edit{Base: &on.branch})
	default:
		return nil
	}
	if err != nil {
		return err
	}
	next = pulls.Seen(next, p.found)
	return b.record(p, record.RequestChange{Request: next, Note: next.URL + " is based on " + next.Base})
}

func (b *submitter) create(p *piece, on ground) (*forge.Request, error) {
	body, err := b.firstDescription(p)
	if err != nil {
		return nil, err
	}
	return b.link.Forge.Create(forge.Proposal{Branch: p.branch, Base: on.branch, Title: p.title(), Body: body, Draft: b.Draft})
}

func (b *submitter) proposeDocuments(p *piece, on ground) (proposal, error) {
	if err := b.link.TakeInDocuments(p.M); err != nil {
		return proposal{}, err
	}
	if err := b.link.SettleDocuments(p.M); err != nil {
		return proposal{}, err
	}
	if err := p.reread(); err != nil {
		return proposal{}, err
	}
	branch, tip := p.M.Home()
	if w := b.s.Checkout(branch); w != nil {
		if dirty, _ := w.Dirty(p.M.Plan.Dir()); len(dirty) > 0 { // it is only advice
			b.s.Note(fault.Warn(fault.WorktreeDirty, "%s is not committed, and so does not go up; commit it with: %s", text.List(dirty), p.M.Command("finalize")))
		}
	}
	forks, err := b.s.Repo.MergeBases(tip, on.tip)
	return proposal{commit: tip, onto: slices.Concat(forks, []git.OID{on.tip})[0]}, err
}
