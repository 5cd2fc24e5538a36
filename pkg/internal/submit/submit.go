// Package submit sends work up as pull requests: one for each work package, stacked as the plan has them.
//
// Each run works out afresh what each request should be, and changes only what differs. So running it
// again, going on after a kill and following a merge beneath are one code path.
package submit

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/acts/ruling"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/situation"
	"github.com/git-kitty/git-kitty/pkg/internal/pulls"
	"github.com/git-kitty/git-kitty/pkg/internal/speckitty"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/merge"
	"github.com/git-kitty/git-kitty/pkg/replicate"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

// Request asks for a mission's work to go up.
type Request struct {
	binding.Selector
	Agent  string   `json:"agent,omitempty"`
	WPs    []string `json:"wps,omitempty" jsonschema:"only these, and the requests beneath and above them; if empty, all that is handed in or approved, and the documents"`
	Draft  bool     `json:"draft,omitempty" jsonschema:"open new requests as drafts, also if their tests fail"`
	Reopen bool     `json:"reopen,omitempty" jsonschema:"open the requests again that somebody has closed"`
	DryRun bool     `json:"dry_run,omitempty" jsonschema:"say what would go up, and change nothing"`
}

// Result says what is on a request now, and what is not.
type Result struct {
	Mission  string        `json:"mission_slug"`
	Target   string        `json:"target_branch"`
	Remote   string        `json:"remote"`
	Requests []PullRequest `json:"pull_requests"`
	Waiting  []Waiting     `json:"waiting"`
	DryRun   bool          `json:"dry_run"`
	Next     string        `json:"next_command"`
	fault.Outcome
	fault.Notes
}

// About names a work package, or with a nil WP its mission's documents.
type About struct {
	Mission string       `json:"mission_slug"`
	WP      *status.Code `json:"wp_id"`
	// Name is for people.
	Name string `json:"name"`
}

// PullRequest is one that is up, or under a dry run would be.
type PullRequest struct {
	About
	workflow.PullRequest
	Title  string `json:"title"`
	Action Action `json:"action" jsonschema:"opened, updated or unchanged"`
	// Where the request has to be opened by hand, these give the page for that, if it is known, and the text to paste.
	OpenAt          string `json:"open_at,omitempty"`
	DescriptionFile string `json:"description_file,omitempty"`
}

// Action is what a run has done to a request.
type Action string

// The actions.
const (
	Opened    Action = "opened"
	Updated   Action = "updated"
	Unchanged Action = "unchanged"
)

// Waiting is work that has not gone up as it stands.
type Waiting struct {
	About
	// Code is DEPENDENCY_NOT_READY or PULL_REQUEST_CLOSED for work that only has to wait. Any other fails the command.
	Code fault.Code `json:"code"`
	Note string     `json:"note"`
	// For is the work packages that it waits for.
	For        []string `json:"waits_for"`
	Paths      []string `json:"paths,omitempty"`
	OutputFile string   `json:"output_file,omitempty"`
	Hint       string   `json:"hint"`
	// Commit is the hand-in or the approval that this is about, if there is one.
	Commit string `json:"commit,omitempty"`
}

// submitter is one run.
type submitter struct {
	Request
	ctx    context.Context
	s      *store.Store
	actor  status.Actor
	link   *pulls.Link
	pieces []*piece
	// tester is made when it is first needed.
	tester *merge.Tester
	// isLogRefused is set once the remote has refused a log, which is then not offered again.
	isLogRefused bool
	result       *Result
}

// Run carries out a Request. One piece of work that cannot go up holds up only what is built on it.
func Run(ctx context.Context, s *store.Store, req Request) (*Result, error) {
	asked, err := req.resolve(s)
	if err != nil {
		return nil, err
	}
	m := asked.missions[len(asked.missions)-1]
	b := &submitter{Request: req, ctx: ctx, s: s, result: &Result{Mission: m.Slug, Target: m.Plan.Target, DryRun: req.DryRun}}
	if b.link, err = pulls.Locate(m); err != nil {
		return nil, err
	}
	b.result.Remote = b.link.PushTo
	if req.DryRun {
		err = b.forecast(asked)
	} else {
		err = b.send(asked)
	}
	if err != nil {
		return nil, err
	}
	return b.result, b.conclude(m)
}

func (b *submitter) send(asked selection) (err error) {
	if b.actor, err = b.s.Actor(b.Agent); err != nil {
		return err
	}
	if err := b.s.Repo.CheckIdentity(); err != nil {
		return err
	}
	if err := b.tieToCommits(asked.missions); err != nil {
		return err
	}
	if err := b.exchange(asked.missions); err != nil {
		return err
	}
	failure := b.sendUnderLock(asked)
	if fault.Is(failure, fault.Interrupted) {
		return failure
	}
	if err := b.exchange(asked.missions); failure == nil {
		return err
	}
	return failure
}

// tieToCommits comes first, since a request is of a commit, and Spec Kitty's hand-ins name none.
func (b *submitter) tieToCommits(missions []*store.Mission) error {
	for _, m := range missions {
		if !speckitty.Began(m.Plan, m.Board) {
			continue
		}
		_, err := b.s.Update(m, b.actor, func(tx *store.Tx) error {
			ruling.TieToCommits(tx)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// exchange lets this clone and the others know of each other's requests. A remote that takes no logs may still take branches.
func (b *submitter) exchange(missions []*store.Mission) error {
	if b.isLogRefused {
		return nil
	}
	for _, m := range missions {
		err := replicate.SyncMission(m)
		b.isLogRefused = b.isLogRefused || fault.Is(err, fault.PushRejected)
		if fault.Is(err, fault.PushRejected) || fault.Is(err, fault.RemoteUnreachable) {
			b.s.Note(fault.Warn(fault.From(err).Code, "the log is not shared with other clones: %v", err))
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (b *submitter) sendUnderLock(asked selection) (err error) {
	links, err := pulls.Open(b.s)
	if err != nil {
		return err
	}
	defer links.Close()
	if b.link, err = links.To(asked.missions[0]); err != nil {
		return err
	}
	situation.WarnOfOtherRules(asked.missions[0], b.link.Target)
	b.link.IsReopening = b.Reopen
	for _, m := range asked.missions {
		if err := b.link.Read(m); err != nil {
			return err
		}
		b.warnOfDocumentsLeftBehind(m)
	}
	if err := b.choose(asked); err != nil {
		return err
	}
	defer func() {
		if b.tester != nil {
			err = errors.Join(err, b.tester.Close())
		}
	}()
	for _, p := range b.pieces {
		if err := b.holdBack(p, b.sendPiece(p)); err != nil {
			return err
		}
	}
	return b.describeAll()
}

// warnOfDocumentsLeftBehind is for a mission that was finalized on the local target, before merge.via was set.
func (b *submitter) warnOfDocumentsLeftBehind(m *store.Mission) {
	if m.Plan.Task || m.HasOwnBranch() || !m.ViaRequests() {
		return
	}
	there, err := b.s.Repo.List(b.link.Target.Tip, m.Plan.Dir())
	if err == nil && len(there) == 0 {
		b.s.Note(fault.Warn(fault.NotMerged, "the documents of %s are not in %s, and have no request; to give them one, run: %s", m.Slug, b.link.Target.Name, m.Command("finalize")))
	}
}

// holdBack turns what is wrong with one piece into its entry among the Waiting. Any other error ends the run.
func (b *submitter) holdBack(p *piece, err error) error {
	ofOnePiece := []fault.Code{
		fault.DependencyNotReady, fault.RequestClosed, fault.MissionNotReady, fault.MergeConflict, fault.MergeTestsFailed, fault.PushRejected,
		fault.WorktreeDirty, fault.WorkspaceUnusable, fault.OwnershipViolation, fault.SubtasksPending, fault.NoWork, fault.CommitMissing,
		fault.FollowUp, fault.ForgeRefused, fault.BulkEditViolation,
	}
	if err == nil {
		return nil
	}
	problem := fault.From(err)
	if !slices.Contains(ofOnePiece, problem.Code) {
		return err
	}
	waiting := Waiting{
		About:      p.about(),
		Code:       problem.Code,
		Note:       problem.Message,
		For:        problem.WPs,
		Paths:      problem.Paths,
		OutputFile: problem.OutputFile,
		Hint:       cmp.Or(problem.Hint, spell.Submit(p.M, p.WP)),
	}
	if p.WP != nil {
		waiting.Commit = p.M.Of(p.WP).Reviewed().Commit
	}
	b.result.Waiting = append(b.result.Waiting, waiting)
	return nil
}

// IsFailure reports whether somebody has to mend something, and not merely to wait.
func (w Waiting) IsFailure() bool {
	return w.Code != fault.DependencyNotReady && w.Code != fault.RequestClosed
}

// Problem words a failure for the person who has asked for the work to go up.
func (w Waiting) Problem() fault.Problem {
	problem := fault.Problem{Code: w.Code, Message: w.Note, Hint: w.Hint}
	if w.Code == fault.MergeTestsFailed {
		problem.Message += "\nIt has not gone up. Send it back to be mended, or submit it with --draft"
	}
	return problem
}

func (b *submitter) conclude(m *store.Mission) error {
	r := b.result
	var problems []fault.Problem
	for _, waiting := range r.Waiting {
		if waiting.IsFailure() {
			problems = append(problems, waiting.Problem())
		}
	}
	if len(problems) > 0 && !r.DryRun {
		r.Fail(fault.Join(problems))
		return nil
	}
	m, err := b.s.Read(m.Name())
	if err != nil {
		return err
	}
	r.Next = situation.NextCommand(m, nil, situation.Named(b.Agent, ""))
	return nil
}
