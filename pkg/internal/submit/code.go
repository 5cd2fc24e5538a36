package submit

import (
	"cmp"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/history"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/lanes"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/requests"
	"github.com/git-kitty/git-kitty/pkg/internal/merging"
	"github.com/git-kitty/git-kitty/pkg/internal/messages"
	"github.com/git-kitty/git-kitty/pkg/internal/pulls"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/internal/speckitty"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/workflow"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// proposeCode makes a work package's commit fit for a request on some ground.
func (b *submitter) proposeCode(p *piece, on ground) (proposal, error) {
	if err := b.link.TakeIn(p.M, p.WP); err != nil {
		return proposal{}, err
	}
	if err := b.handInNewCommits(p, on); err != nil {
		return proposal{}, err
	}
	lane, release, err := pulls.Lock(p.M, p.WP)
	if err != nil {
		return proposal{}, err
	}
	defer release()
	if err := lane.Follow(); err != nil { // a kill may have left it behind the record
		return proposal{}, err
	}
	r := &restack{submitter: b, piece: p, lane: lane, on: on}
	if err := r.run(); err != nil {
		return proposal{}, err
	}
	p.M, p.WP = lane.M, lane.WP
	return proposal{commit: lane.Commit, onto: r.base, work: p.M.Of(p.WP).Reviewed().Commit}, nil
}

// handInNewCommits holds what has been committed in the lane since the hand-in to the same gates. What is on the request already needs none.
func (b *submitter) handInNewCommits(p *piece, on ground) error {
	lane, err := pulls.LaneOf(p.M, p.WP)
	if err != nil || lane.IsOnRecord() {
		return err
	}
	if lane.Commit == "" {
		return fault.New(fault.CommitMissing, "%s has no commit in this clone", nameOf(p.Work)).Try("git kitty sync")
	}
	seen := []git.OID{git.OID(lane.M.Of(lane.WP).Reviewed().Commit), on.tip, lane.M.Tip}
	if r := requests.Of(lane.M).For(lane.WP); r != nil {
		for _, commit := range append(r.Replaceable, r.Head) {
			seen = append(seen, git.OID(commit))
		}
	}
	commits, err := b.s.Repo.Commits(lane.Commit, seen...)
	isAuthors := func(c *git.Commit) bool { return !lane.TookIn(c) }
	if err != nil || !slices.ContainsFunc(commits, isAuthors) {
		return err
	}
	subject := workflow.Subject{Selector: binding.Selector{Mission: p.M.ID, WP: string(p.WP.Code)}, Agent: b.Agent}
	moved, err := workflow.Move(b.ctx, b.s, workflow.MoveRequest{Subject: subject, To: string(status.ForReview)})
	if err == nil && moved.From == status.Approved {
		b.s.Note(fault.Warn(fault.ApprovalStale, "%s has commits that its approval does not cover, so it is handed in again", nameOf(p.Work)))
	}
	return err
}

// restack puts a work package's own commits on its ground, if its request would otherwise show more or less than those.
type restack struct {
	*submitter
	piece  *piece
	lane   *pulls.Lane
	on     ground
	change *workspace.Change
	// base is what the lane's commit is built on, once run is over.
	base git.OID
}

func (r *restack) run() (err error) {
	if r.change, err = r.lane.Change(); err != nil {
		return err
	}
	r.base = r.change.Base
	if err := r.requireOthersCommits(); err != nil {
		return err
	}
	if err := r.requireLandings(); err != nil {
		return err
	}
	own, err := r.ownCommits()
	if err != nil {
		return err
	}
	fits, err := r.fits(own)
	if err != nil {
		return err
	}
	if fits {
		return r.warnOfConflict()
	}
	return r.rebuild(own)
}

// warnOfConflict goes by git's own merge, since the forge knows none of our rules.
func (r *restack) warnOfConflict() error {
	merged, err := r.s.Repo.Merge(r.change.Base, r.on.tip, r.change.Tip)
	if err != nil || len(merged.Conflicts) == 0 {
		return err
	}
	r.s.Note(fault.Warn(fault.MergeConflict, "%s conflicts with %s in %s, so its request cannot be merged; run: %s",
		nameOf(r.piece.Work), r.on.branch, text.List(merged.Conflicts), r.wayToCatchUp()))
	return nil
}

func (r *restack) requireOthersCommits() error {
	request := requests.Of(r.lane.M).For(r.lane.WP)
	if !request.IsOpen() {
		return nil
	}
	dropped, err := r.lane.Dropped(request, r.on.tip)
	if err != nil || dropped == nil {
		return err
	}
	return fault.New(fault.FollowUp, "%s pushed %s (%s) to %s, and the lane no longer has it; bring it back, and revert it if it is wrong",
		text.Line(dropped.Author.Name), dropped.ID.Short(), text.Line(dropped.Subject()), request.Name()).Try(r.lane.Git("cherry-pick", string(dropped.ID)))
}

// requireLandings fails unless the ground has all that the work needs and that is done.
func (r *restack) requireLandings() error {
	lacking, err := r.lacking(r.on.tip, r.piece.needs)
	if err != nil || len(lacking) == 0 {
		return err
	}
	return r.piece.waitsFor(lacking, "which is done but not yet in "+r.on.branch+" on the remote")
}

// lacking returns the done work among some needs that a commit does not have.
func (r *restack) lacking(commit git.OID, needs []requests.Work) ([]requests.Work, error) {
	var lacking []requests.Work
	for _, need := range needs {
		landing := need.M.Of(need.WP).Landing
		if landing == nil || landing.Commit == "" {
			continue
		}
		has, err := r.hasLanding(commit, git.OID(landing.Commit), need.Request())
		if err != nil {
			return nil, err
		}
		if !has {
			lacking = append(lacking, need)
		}
	}
	return lacking, nil
}

// hasLanding also holds for a commit with the very commits that a merge commit has brought to the target.
func (r *restack) hasLanding(commit, landing git.OID, request *requests.Request) (bool, error) {
	repo := r.s.Repo
	has, err := repo.Contains(commit, landing)
	if err != nil || has || request == nil {
		return has, err
	}
	keptItsCommits, err := repo.Contains(landing, git.OID(request.Head))
	if err != nil || !keptItsCommits {
		return false, err
	}
	return repo.Contains(commit, git.OID(request.Head))
}

// ownCommits leaves out every version of the work beneath that the lane has ever had.
func (r *restack) ownCommits() ([]*git.Commit, error) {
	repo := r.s.Repo
	broughtIn, err := lanes.EverBroughtIn(r.lane.M, r.lane.WP)
	if err != nil {
		return nil, err
	}
	commits, err := repo.Commits(r.change.Tip, append(broughtIn, r.change.Base)...)
	return history.WithoutMerges(commits), err
}

// fits reports whether the request would show the work's own commits and no others,
// and has the landed work that it, or a request above it, is built on.
func (r *restack) fits(own []*git.Commit) (bool, error) {
	shown, err := r.s.Repo.Commits(r.lane.Commit, r.on.tip)
	if err != nil {
		return false, err
	}
	isSame := func(a, b *git.Commit) bool { return a.ID == b.ID }
	if len(own) == 0 || !slices.EqualFunc(sortedByID(history.WithoutMerges(shown)), sortedByID(own), isSame) {
		return false, nil
	}
	// A forge compares with one merge base, and so would show what only the others have.
	bases, err := r.s.Repo.MergeBases(r.lane.Commit, r.on.tip)
	if err != nil || len(bases) > 1 {
		return false, err
	}
	for _, base := range bases {
		copies, err := speckitty.CopiesBetween(r.s.Repo, r.lane.M.Plan, r.lane.M.Board, base, r.lane.Commit)
		if err != nil || len(copies) > 0 {
			return false, err
		}
	}
	needs := r.piece.needs
	for _, above := range r.pieces {
		if above.isBuiltOn(r.piece) && landing.IsHandedIn(above.State()) {
			needs = slices.Concat(needs, above.needs)
		}
	}
	lacking, err := r.lacking(r.lane.Commit, needs)
	if err != nil {
		return false, err
	}
	groundLacks, err := r.lacking(r.on.tip, lacking)
	return len(groundLacks) == len(lacking), err // a rebuild would bring none of it
}

func sortedByID(commits []*git.Commit) []*git.Commit {
	return slices.SortedFunc(slices.Values(commits), func(a, b *git.Commit) int { return cmp.Compare(a.ID, b.ID) })
}

// rebuild is a catch-up that replays instead of merging. Since it takes nobody's decision, a hand-in or an approval goes along.
func (r *restack) rebuild(own []*git.Commit) error {
	lane := r.lane
	next, err := r.replay(own)
	if err != nil {
		return err
	}
	shift := pulls.Shift{Note: "rebuilt on " + r.on.branch}
	if shift.Git, err = lane.Holding(next, r.link.Target.Tip); err != nil {
		return err
	}
	shift.Git.From, shift.Git.Base = string(lane.Commit), string(r.on.tip)
	if lower := r.on.lower; lower != nil {
		input := status.Input{WP: lower.WP.ID, Commit: string(r.on.tip), Base: lower.Request().Onto}
		others := slices.DeleteFunc(shift.Git.Inputs, func(in status.Input) bool { return in.WP == input.WP })
		shift.Git.Inputs = slices.Concat(others, []status.Input{input})
	}
	if shift.Request, err = r.outdate(next); err != nil {
		return err
	}
	r.base = r.on.tip
	return lane.Shift(shift)
}

// outdate returns the record that lets a rebuilt commit take the place of an open request's tip, even in a later run.
func (r *restack) outdate(rebuilt git.OID) (*record.RequestChange, error) {
	request := requests.Of(r.lane.M).For(r.lane.WP)
	if !request.IsOpen() {
		return nil, nil
	}
	change := &record.RequestChange{Request: request.Request, Replaceable: []string{string(rebuilt)}}
	change.Work = ""
	lacksSome, err := r.lane.Lacks(request)
	if !lacksSome {
		change.Replaceable = append(change.Replaceable, request.Head)
	}
	return change, err
}

func (r *restack) replay(own []*git.Commit) (git.OID, error) {
	repo, m, name := r.s.Repo, r.lane.M, nameOf(r.piece.Work)
	merged, err := merging.New(m).Merge(git.Sides{Base: r.change.Base, Ours: r.on.tip, Theirs: r.change.Tip})
	if err != nil {
		return "", err
	}
	if len(merged.Conflicts) > 0 {
		return "", fault.New(fault.MergeConflict, "%s conflicts with %s in %s; bring that into its lane, resolve it, and submit again", name, r.on.branch, text.List(merged.Paths())).
			With(fault.Details{Paths: merged.Paths()}).Try(r.wayToCatchUp())
	}
	tree, err := repo.Tree(r.on.tip)
	if err != nil {
		return "", err
	}
	if merged.Tree == tree {
		return "", fault.New(fault.NoWork, "%s adds nothing to %s", name, r.on.branch).Try(m.Command("reconcile"))
	}
	next, err := merging.Replay{Commits: own, Onto: r.on.tip, Final: merged.Tree, OnlyFinalPaths: true}.Run(repo)
	if err != nil || next != "" {
		return next, err
	}
	writer := messages.For(r.piece.M)
	return repo.CommitTree(merged.Tree, writer.Signed(writer.Work(r.piece.WP)), git.Person{}, r.on.tip) // all of its change was in merges
}

// wayToCatchUp knows that catch-up brings in only what is approved.
func (r *restack) wayToCatchUp() string {
	lower := r.on.lower
	if lower != nil && !lower.State().Satisfies() {
		return spell.On(lower.M, lower.WP, "review")
	}
	return spell.CatchUp(r.lane.M, r.lane.WP)
}
