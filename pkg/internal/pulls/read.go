package pulls

import (
	"errors"
	"fmt"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/guard"
	"github.com/git-kitty/git-kitty/pkg/internal/acts/ruling"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/requests"
	"github.com/git-kitty/git-kitty/pkg/internal/forge"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/reconcile"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// HasAny reports whether Read has anything to look at in a mission.
func HasAny(m *store.Mission) bool {
	all := requests.Of(m)
	if m.HasOwnBranch() && all.For(nil) != nil {
		return true
	}
	return slices.ContainsFunc(withDocuments(m), func(wp *plan.WP) bool { return isUnsettled(m, wp, all.For(wp)) })
}

// withDocuments returns nil for the documents, and then the work packages, each after those beneath it.
func withDocuments(m *store.Mission) []*plan.WP { return append([]*plan.WP{nil}, m.Plan.Order()...) }

func isUnsettled(m *store.Mission, wp *plan.WP, r *requests.Request) bool {
	if !r.IsLive() {
		return false
	}
	isOver := !m.Open()
	if wp != nil {
		isOver = m.Of(wp).State.Final()
	}
	isCanceled := wp != nil && m.Of(wp).State == status.Canceled
	needsLastLook := r.IsOpen() && (!isCanceled || r.Number != 0)
	return !isOver || needsLastLook
}

// Read records what has become of a mission's requests.
func (l *Link) Read(m *store.Mission) error {
	for _, wp := range withDocuments(m) {
		// The target and the log move as this goes on.
		now, err := l.s.Read(m.Name())
		if err != nil {
			return err
		}
		r := requests.Of(now).For(wp)
		if !isUnsettled(now, wp, r) {
			continue
		}
		if err := (&reading{Link: l, m: now, wp: wp, known: r}).run(); err != nil {
			return err
		}
	}
	if _, err := reconcile.Run(l.s, reconcile.Request{Selector: binding.Selector{Mission: m.ID}, Agent: Actor}); err != nil {
		return err
	}
	return l.onlyWarn(l.SettleDocuments(m))
}

// reading is one look at one request. wp is nil for the documents'.
type reading struct {
	*Link
	m     *store.Mission
	wp    *plan.WP
	known *requests.Request
	// now is the request as it has been found.
	now    record.Request
	growth requests.Growth
	said   forge.Feedback
}

func (g *reading) name() string {
	if g.wp == nil {
		return "the documents of " + g.m.Slug
	}
	return spell.Name(g.m, g.wp)
}

func (g *reading) work() requests.Work { return requests.Work{M: g.m, WP: g.wp} }

func (g *reading) run() error {
	g.now = g.known.Request
	for _, step := range []func() error{g.askForge, g.findHead, g.measure, g.findLanding} {
		if err := step(); err != nil {
			return err
		}
	}
	if g.now.Landed {
		return g.update(g.land)
	}
	if err := g.update(func(tx *store.Tx) error { return g.note(tx, record.RequestChange{}) }); err != nil {
		return err
	}
	g.warn()
	if g.now.State != forge.Open {
		return nil
	}
	if g.wp == nil {
		if err := g.onlyWarn(g.TakeInDocuments(g.m)); err != nil {
			return err
		}
		return g.update(g.hearOfDocuments)
	}
	if g.m.Of(g.wp).State.Final() {
		return nil
	}
	if err := g.onlyWarn(g.TakeIn(g.m, g.wp)); err != nil {
		return err
	}
	if err := g.warnOfOthersFiles(); err != nil {
		return err
	}
	return g.hear()
}

// warnOfOthersFiles holds follow-ups to the work's files, since they have passed no hook and no hand-in.
func (g *reading) warnOfOthersFiles() error {
	if len(g.growth.FollowUps) == 0 {
		return nil
	}
	lane, err := LaneOf(g.m, g.wp)
	if err != nil || string(lane.Commit) != g.now.Head {
		return err
	}
	change, err := lane.Change()
	if err != nil {
		return err
	}
	err = guard.Check(g.s, lane.M, lane.WP, change)
	if !fault.Is(err, fault.OwnershipViolation) {
		return err
	}
	g.s.Note(fault.Warn(fault.OwnershipViolation, "check will fail once the request of %s is merged as it is: %v", g.name(), err))
	return nil
}

func (g *reading) update(change func(*store.Tx) error) error {
	m, err := g.s.Update(g.m, Actor, change)
	if err == nil {
		g.m = m
	}
	return err
}

// onlyWarn lets the rest go on where a person has to clear the way in a worktree.
func (l *Link) onlyWarn(err error) error {
	problem, ok := errors.AsType[*fault.Error](err)
	inTheWay := []fault.Code{fault.MergeConflict, fault.WorktreeDirty, fault.WorkspaceUnusable, fault.CommitMissing}
	if !ok || !slices.Contains(inTheWay, problem.Code) {
		return err
	}
	l.s.Note(fault.Warn(problem.Code, "a pull request's commits have not come in: %s: %s", problem.Message, problem.Hint))
	return nil
}

func (g *reading) askForge() error {
	if g.Forge == nil {
		if !fault.Is(g.NoForge, fault.ForgeUnknown) {
			g.s.Note(fault.Warn(fault.ForgeTokenMissing, "reviews are not read: %v", g.NoForge))
		}
		return nil
	}
	found, err := g.Find(g.known, g.now.Branch)
	if err != nil || found == nil {
		return err
	}
	g.now = Seen(g.now, found)
	g.now.Head = found.Head
	if found.State == forge.Closed {
		return nil
	}
	said, err := g.Forge.Feedback(found.Number, found.Head)
	if err == nil {
		g.said = *said
	}
	return err
}

// Find returns a branch's request, or nil. One that has no number yet may have been opened
// by hand, or just before a kill. One that was closed may have a successor.
func (l *Link) Find(known *requests.Request, branch string) (*forge.Request, error) {
	if known.IsLive() && known.Number != 0 && known.State != forge.Closed {
		return l.Forge.Get(known.Number)
	}
	found, err := l.Forge.Find(branch)
	if err != nil || found == nil || known == nil {
		return found, err
	}
	isEarlier := found.Number != known.Number && slices.Contains(known.Numbers, found.Number)
	if isEarlier {
		return nil, nil
	}
	return found, nil
}

// Seen returns a request with what the forge says of it, but for its tip.
func Seen(r record.Request, found *forge.Request) record.Request {
	r.Number, r.URL, r.State, r.Draft = found.Number, found.URL, found.State, found.Draft
	r.Base, r.MergeCommit, r.MergedBy = found.Base, found.MergeCommit, found.MergedBy
	return r
}

// findHead prefers the branch of an open request to the forge's word, which may lag behind a push.
func (g *reading) findHead() error {
	tip, err := g.Tip(g.now.Branch)
	if err != nil {
		return err
	}
	if g.now.State == forge.Open && tip != "" {
		if string(tip) != g.now.Head { // those were about another commit
			g.said.Failures = nil
		}
		g.now.Head = string(tip)
	}
	if g.s.Repo.Has(git.OID(g.now.Head)) || g.now.Number == 0 || g.Forge == nil {
		return nil
	}
	return g.fetchHead(g.now.Number)
}

func (g *reading) measure() (err error) {
	var beneath []git.OID
	base, err := g.Tip(g.now.Base)
	if err != nil {
		return err
	}
	for _, tip := range []git.OID{g.Target.Tip, base} {
		hasWork, err := g.s.Repo.Contains(tip, git.OID(g.now.Head))
		if err != nil {
			return err
		}
		if !hasWork {
			beneath = append(beneath, tip)
		}
	}
	g.growth, err = requests.GrowthOf(g.s.Repo, g.now, beneath...)
	return err
}

// note records the request, if anything about it is new.
func (g *reading) note(tx *store.Tx, change record.RequestChange) error {
	known := requests.Of(tx.Mission).For(g.wp)
	change.Request = g.now
	for _, commit := range g.growth.FollowUps {
		if !slices.Contains(known.FollowUps, string(commit.ID)) {
			change.FollowUps = append(change.FollowUps, string(commit.ID))
			g.s.Note(fault.Warn(fault.FollowUp, "%s (%s), by %s, has been pushed to the request of %s", commit.ID.Short(), text.Line(commit.Subject()), text.Line(commit.Author.Name), g.name()))
		}
	}
	if g.now == known.Request && len(change.FollowUps)+len(change.Heard) == 0 {
		return nil
	}
	change.Note = (&requests.Request{Request: g.now}).Name() + " is " + string(g.now.State)
	if len(change.FollowUps) > 0 {
		change.Note += fmt.Sprintf(", with %s", text.Count(len(change.FollowUps), "follow-up commit"))
	}
	return ruling.RecordRequest(tx, g.wp, change)
}

// warn says what needs a person about a request that has not landed.
func (g *reading) warn() {
	name := (&requests.Request{Request: g.now}).Name()
	tip, _ := g.Tip(g.now.Branch) // it has just been read
	isCanceled := g.wp != nil && g.m.Of(g.wp).State == status.Canceled
	isDone := g.wp != nil && g.m.Of(g.wp).State == status.Done
	switch {
	case isDone && g.now.State == forge.Open:
		g.s.Note(fault.Warn(fault.RequestOpen, "%s is done here, but %s is still open; merge it, or push the target and close it", g.name(), name))
	case g.wasRewound():
		g.s.Note(fault.Warn(fault.FollowUp, "somebody has taken commits off %s, which the next submit puts back; if they are wrong, revert them in the lane", name))
	case isCanceled && g.now.State == forge.Open:
		g.s.Note(fault.Warn(fault.RequestOpen, "%s is canceled, but %s is still open; close it", g.name(), name))
	case isCanceled:
	case g.now.State == forge.Closed && g.IsReopening:
	case g.now.State == forge.Closed:
		g.s.Note(fault.Warn(fault.RequestClosed, "%s, the request of %s, was closed without a merge; give the work up, or run: %s", name, g.name(), spell.Resubmit(g.m, g.wp)))
	case g.work().IsStranded():
		g.s.Note(fault.Warn(fault.NotMerged, "%s was merged into %s, which has landed without it; open a new request for %s with: %s", name, g.now.Base, g.name(), spell.Submit(g.m, g.wp)))
	case g.now.State == forge.Merged:
		g.s.Note(fault.Warn(fault.NotMerged, "%s was merged into %s, and %s is not done until that is in %s", name, g.now.Base, g.name(), g.Target.Name))
	case g.Forge == nil && tip == "" && g.wp != nil:
		g.s.Note(fault.Warn(fault.LandingUnclear, "the branch %s is gone, and git cannot tell whether it was merged; if it was, run: %s", g.now.Branch,
			spell.On(g.m, g.wp, "move", "--to", "done", "--force", "--note", "its pull request was merged")))
	}
}

// wasRewound reports whether an open request's branch has been set back from what submit pushed.
func (g *reading) wasRewound() bool {
	if g.now.State != forge.Open || g.now.Head == g.now.Pushed {
		return false
	}
	isEarlier, _ := g.s.Repo.Contains(git.OID(g.now.Pushed), git.OID(g.now.Head)) // it is only advice
	return isEarlier
}
