package workflow

import (
	"cmp"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/rights"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/moves"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/ownership"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// OwnRequest asks for a work package to own more, or to share.
type OwnRequest struct {
	Subject
	Patterns []string `json:"patterns" jsonschema:"relative to the repository's root"`
	Note     string   `json:"note,omitempty"`
	Force    bool     `json:"force,omitempty" jsonschema:"change the files of work that another agent holds, on the record"`
}

// GiveRequest asks for some of a work package's files to become another's.
type GiveRequest struct {
	OwnRequest
	To string `json:"to" jsonschema:"the work package that gets them"`
}

// Widened is a work package's files after own add, own share or own give.
type Widened struct {
	About
	// Added is the patterns that were recorded. It lacks those that held already.
	Added  []string `json:"added"`
	Owned  []string `json:"owned_files"`
	Shared []string `json:"shared_files"`
	Given  []string `json:"given_files"`
	// To is the work package that own give gave them to.
	To status.Code `json:"to_wp_id,omitempty"`
	fault.Notes
}

// Own widens a manifest mid-flight, with finalize's checks, on the record.
func Own(s *store.Store, req OwnRequest) (*Widened, error) {
	return changeFiles(s, req, (*filesChange).own)
}

// Share lets a work package share files: its own, ones that others share, or ones that are nobody's.
func Share(s *store.Store, req OwnRequest) (*Widened, error) {
	return changeFiles(s, req, (*filesChange).share)
}

// Give hands files that a work package owns, and has not changed, to another.
func Give(s *store.Store, req GiveRequest) (*Widened, error) {
	return changeFiles(s, req.OwnRequest, func(c *filesChange) error { return c.give(req.To) })
}

// filesChange is one change to what work packages own and share.
type filesChange struct {
	tx   *store.Tx
	wp   *plan.WP
	req  OwnRequest
	tree *targetTree
	// common is the config's list of files that any work package may touch.
	common []string

	added    []string
	receiver status.Code
	// gained is what has to be checked against all other work.
	gained plan.Holding
}

func changeFiles(s *store.Store, req OwnRequest, apply func(*filesChange) error) (*Widened, error) {
	who, err := req.actor(s)
	if err != nil {
		return nil, err
	}
	var c *filesChange
	m, wp, err := req.update(s, func(tx *store.Tx, wp *plan.WP) error {
		widen := moves.Request{Verb: moves.Widen, WP: wp, Actor: who, Force: req.Force}
		if _, err := decide(tx, question{Request: widen}); err != nil {
			return err
		}
		policy, err := s.Policy(tx.Plan.Target)
		if err != nil {
			return err
		}
		c = &filesChange{tx: tx, wp: wp, req: req, tree: newTargetTree(s, tx.Mission), common: policy.Ownership.Shared}
		if err := apply(c); err != nil {
			return err
		}
		return c.checkOverlap()
	})
	if err != nil {
		return nil, err
	}
	r := &Widened{
		About:  About{Mission: m.Slug, WP: wp.Code},
		Added:  c.added,
		Owned:  wp.Patterns(m.Board),
		Shared: wp.SharedPatterns(m.Board),
		Given:  wp.GivenPatterns(m.Board),
		To:     c.receiver,
	}
	return r, warnOfOtherMissions(s, m.Name(), m.Plan, []plan.Holding{c.gained}, c.tree.IsFile)
}

// takeNew checks the request's patterns for a work package, and keeps those that do not hold already.
func (c *filesChange) takeNew(wp *plan.WP, holds func(pattern string) bool) error {
	for _, typed := range c.req.Patterns {
		if problem := plan.CheckPatternIn(c.tx.Plan.Prefix, wp, typed); problem != nil {
			return problem.Try("git kitty help own")
		}
		pattern := c.tx.Plan.Prefix.Pattern(typed)
		c.noteDoubledFolder(typed, pattern)
		if !holds(pattern) && !slices.Contains(c.added, pattern) {
			c.added = append(c.added, pattern)
		}
	}
	return nil
}

// noteDoubledFolder warns of a pattern that seems to be typed from the top of the repository, as git shows paths.
func (c *filesChange) noteDoubledFolder(typed, pattern string) {
	prefix := c.tx.Plan.Prefix
	meant, namesFolder := prefix.Cut(ownership.Clean(typed))
	if prefix != "" && namesFolder && c.tree.entry(prefix.Path(string(prefix))).ID == "" {
		c.tx.Store().Note(fault.Warn(fault.PatternMatchesNone, "patterns start in %s, so this is %s; did you mean %s?", prefix, pattern, meant))
	}
}

func (c *filesChange) rightsOf(wp *plan.WP) rights.List {
	return rights.Of(wp.Owned, wp.Shared, c.tx.Of(wp).Grants)
}

func (c *filesChange) own() error {
	isOwned := func(pattern string) bool { return c.rightsOf(c.wp).Lists(rights.Own, pattern, c.tree.IsFile) }
	if err := c.takeNew(c.wp, isOwned); err != nil {
		return err
	}
	c.gained = plan.Hold(c.wp, c.added, c.common)
	c.record(c.wp, status.Delta{Owns: c.added, Note: c.req.Note})
	return nil
}

func (c *filesChange) share() error {
	if c.wp.IsPlanning() {
		return refuse(fault.OwnedFilesInvalid, c.wp, "%s", plan.PlanningCannotShare(c.wp)).Try("git kitty help own")
	}
	isShared := func(pattern string) bool { return c.rightsOf(c.wp).Lists(rights.Share, pattern, c.tree.IsFile) }
	if err := c.takeNew(c.wp, isShared); err != nil {
		return err
	}
	c.gained = plan.HoldShared(c.wp, c.added, c.common)
	c.record(c.wp, status.Delta{Shares: c.added, Note: c.req.Note})
	return nil
}

func (c *filesChange) give(to string) error {
	receiver, err := c.findReceiver(to)
	if err != nil {
		return err
	}
	isGiven := func(pattern string) bool {
		hasLeft := c.rightsOf(c.wp).Lists(rights.None, pattern, c.tree.IsFile)
		hasArrived := c.rightsOf(receiver).Lists(rights.Own, pattern, c.tree.IsFile)
		return hasLeft && hasArrived
	}
	if err := c.takeNew(receiver, isGiven); err != nil {
		return err
	}
	if err := c.requireOwned(receiver); err != nil {
		return err
	}
	if err := c.requireUnchanged(receiver); err != nil {
		return err
	}
	c.receiver = receiver.Code
	c.gained = plan.Hold(receiver, c.added, c.common)
	c.record(c.wp, status.Delta{Gives: c.added, Note: cmp.Or(c.req.Note, "to "+string(receiver.Code))})
	c.record(receiver, status.Delta{Owns: c.added, Note: "from " + string(c.wp.Code)})
	return nil
}

func (c *filesChange) record(wp *plan.WP, delta status.Delta) {
	if len(c.added) > 0 {
		c.tx.Annotate(wp, delta)
	}
}

func (c *filesChange) findReceiver(typed string) (*plan.WP, error) {
	code, _ := status.ParseCode(typed) // what is no code names no work package
	receiver := c.tx.Plan.WP(code)
	board := c.tx.Command("status")
	switch receiver {
	case nil:
		return nil, fault.New(fault.WPNotFound, "%s has no work package %q to give files to", c.tx.Slug, typed).Try(board)
	case c.wp:
		return nil, refuse(fault.Usage, c.wp, "%s cannot give files to itself; --wp names the giver, and --to the receiver", code).Try("git kitty help own give")
	}
	if reason := moves.CannotOwnMore(receiver, c.tx.Of(receiver)); reason != nil {
		return nil, reason.Try(board)
	}
	return receiver, nil
}

func (c *filesChange) requireOwned(receiver *plan.WP) error {
	has := c.rightsOf(c.wp)
	for _, pattern := range ownership.NewManifest(c.added...) {
		if has.Has(rights.Own, pattern, c.tree.IsFile) {
			continue
		}
		problem := refuse(fault.OwnershipViolation, c.wp, "%s cannot give %s, since it does not own all of that; it %s", c.wp.Code, pattern, spell.Files(c.tx.Mission, c.wp))
		if has.Has(rights.Share, pattern, c.tree.IsFile) {
			return problem.Try(spell.Share(c.tx.Mission, receiver, pattern.String()))
		}
		return problem.Try(c.tx.Command("own", "who") + " -- " + text.Command(pattern.String()))
	}
	return nil
}

// requireUnchanged refuses to give a file that the giver has changed, which its gates would then refuse.
func (c *filesChange) requireUnchanged(receiver *plan.WP) error {
	s, m := c.tx.Store(), c.tx.Mission
	if m.Of(c.wp).StartedAt == "" {
		return nil
	}
	change, err := workspace.Current(s, m, c.wp)
	if err != nil {
		return err
	}
	ws, err := workspace.Resolve(s, m, c.wp)
	if err != nil {
		return err
	}
	touched := git.Paths(change.Files)
	if m.Of(c.wp).Active() { // otherwise the worktree may be another's
		dirty, err := ws.DirtyOwned(m, c.wp, nil)
		if err != nil {
			return err
		}
		touched = append(touched, dirty...)
	}
	given := ownership.NewManifest(c.added...)
	touched = slices.DeleteFunc(touched, func(path string) bool { return !given.Owns(path) })
	if len(touched) == 0 {
		return nil
	}
	touched = slices.Compact(slices.Sorted(slices.Values(touched)))
	return fault.New(fault.WPHasWork, "%s has changed %s already; undo that first, or let both share it", c.wp.Code, text.List(touched)).
		With(fault.Details{WP: string(c.wp.Code), Paths: touched}).
		Try(spell.Share(m, c.wp, c.added...) + " && " + spell.Share(m, receiver, c.added...))
}

// checkOverlap holds what was gained to the rule that finalize applies to a plan.
func (c *filesChange) checkOverlap() error {
	gainer := c.gained.WP
	for _, held := range c.tx.Plan.Holdings(c.tx.Board, c.common) {
		o, overlaps := c.gained.Overlap(held, c.tree.IsFile)
		if overlaps && held.WP != gainer && !c.tx.Plan.Permits(o) {
			return c.refuseOverlap(o)
		}
	}
	return c.tree.err
}

func (c *filesChange) refuseOverlap(o plan.Overlap) error {
	m, gainer, holder := c.tx.Mission, o.A, o.B
	problem := fault.New(fault.OwnedFilesOverlap, "%s; ", o).
		With(fault.Details{WPs: []string{string(gainer.Code), string(holder.Code)}, Path: o.Path})
	switch {
	case gainer.IsPlanning() || holder.IsPlanning():
		problem.Message += "leave that to " + string(holder.Code) + ", or change the plan and finalize again"
	case o.Sharer == holder:
		problem.Message += "share it instead"
		return problem.Try(spell.Share(m, gainer, o.Subject))
	default:
		problem.Message += "leave that to " + string(holder.Code) + ", or change the plan and finalize again\n" + spell.AskOwners(m, []*plan.WP{holder}, gainer, o.Subject)
	}
	return problem.Try(m.Command("topology"))
}
