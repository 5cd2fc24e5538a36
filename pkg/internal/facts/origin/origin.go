// Package origin traces a file or a line back to the work package, and the review, that it came from.
package origin

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/history"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/landed"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/sides"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/internal/trailer"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// Origin is the story of a piece of code.
type Origin struct {
	Path string `json:"path"`
	Line int    `json:"line,omitempty"`
	// Commit last changed it, and Author is that commit's.
	Commit  git.OID `json:"commit"`
	Subject string  `json:"subject"`
	Author  string  `json:"author"`

	Mission      string             `json:"mission_slug"`
	MissionName  string             `json:"friendly_name"`
	WP           status.Code        `json:"wp_id"`
	Title        string             `json:"title"`
	State        status.State       `json:"lane"`
	Requirements []plan.Requirement `json:"requirements"`
	Agents       []status.Actor     `json:"implemented_by"`

	ApprovedBy     status.Actor `json:"approved_by"`
	ApprovedAt     string       `json:"approved_at"`
	ApprovedCommit string       `json:"approved_commit"`
	SelfApproved   bool         `json:"self_approved"`
	ForcedApproval bool         `json:"forced_approval"`
	// ResolvedBy is who resolved a conflict here as the work landed. No approval covers a
	// line that was written then, so for such a line the approval is left empty.
	ResolvedBy   status.Actor `json:"resolved_by"`
	LandedCommit string       `json:"landed_commit"`
	// FollowUp is set for code that FollowUpBy pushed to the work's pull request. The approval is left empty unless it covers that.
	FollowUp    bool   `json:"follow_up"`
	FollowUpBy  string `json:"follow_up_by"`
	PullRequest string `json:"pull_request_url"`
	// Shared is set if the work package shared the file, and MergedByRule if a rule put its part together with others'.
	Shared       bool   `json:"shared"`
	MergedByRule string `json:"merged_by_rule" jsonschema:"structure, union or command"`
	fault.Notes
}

var lineSuffix = regexp.MustCompile(`^(.+):([1-9]\d{0,8})$`)

// Of names the work package behind a file or a line of the current worktree.
// place is PATH or PATH:LINE, relative to dir.
func Of(s *store.Store, dir, place string) (*Origin, error) {
	o, asked := &Origin{}, place
	if m := lineSuffix.FindStringSubmatch(place); m != nil && !files.Exists(filepath.Join(dir, place)) {
		place = m[1]
		o.Line, _ = strconv.Atoi(m[2]) // it is all digits
	}
	var err error
	if o.Path, err = s.RepoPath(dir, place); err != nil {
		return nil, err
	}
	history := text.Command("git", "log", "--oneline", "--", place)
	switch o.Commit, err = git.Blame(s.Repo.Workdir, o.Path, o.Line); {
	case o.Commit == "" && !files.Exists(filepath.Join(s.Repo.Workdir, o.Path)):
		return nil, fault.New(fault.OriginUnknown, "there is no file %s; give PATH or PATH:LINE, counting lines from 1", place).Try("git ls-files")
	case err != nil:
		return nil, fault.New(fault.OriginUnknown, "%s cannot be traced: %v", place, err).Try(history)
	case o.Commit == "":
		return nil, fault.New(fault.OriginUnknown, "%s has no committed history: it is new, or has changed since the last commit", place).Try(history)
	}
	commit, err := s.Repo.Commit(o.Commit)
	if err != nil {
		return nil, err
	}
	o.Subject, o.Author = commit.Subject(), commit.Author.String()
	found, err := search(s, commit, *o)
	if err == nil && found == nil {
		err = fault.New(fault.OriginUnknown, "%s was last changed by %s (%s, %s), which came from no work package", asked, o.Commit.Short(), o.Subject, commit.Author.Name).Try(history)
	}
	return found, err
}

// search asks the mission that the commit names, or else every mission.
func search(s *store.Store, commit *git.Commit, o Origin) (*Origin, error) {
	if id := commit.Trailer(workspace.MissionIDTrailer); id != "" {
		if m, err := s.FindAnywhere(id); err == nil {
			return o.in(m.Store(), m, commit), nil
		}
	}
	for _, project := range s.WithOthers() {
		all, err := store.All(project, func(s *store.Store, _ store.Name, m *store.Mission, err error) *Origin {
			if err != nil {
				return nil
			}
			return o.in(s, m, commit)
		})
		if found := cmp.Or(all...); found != nil || err != nil {
			return found, err
		}
	}
	return nil, nil
}

// in completes the origin from a mission, or returns nil if the commit is not from there.
func (o Origin) in(s *store.Store, m *store.Mission, commit *git.Commit) *Origin {
	wp := m.Plan.ByID(status.ID(trailer.Only(commit.Message, trailer.WPID))) // a forge's squash strings several together
	order := m.Plan.Order()
	if i := slices.IndexFunc(order, func(wp *plan.WP) bool { return made(s, m, wp, commit) }); wp == nil && i >= 0 {
		wp = order[i]
	}
	for _, candidate := range order {
		if wp == nil && o.followUpOf(m, candidate, commit) != nil {
			wp = candidate
		}
	}
	for _, candidate := range slices.Backward(order) {
		l := m.Of(candidate).Landing
		if wp == nil && l != nil && l.Commit == string(commit.ID) && m.Plan.Scope(candidate, m.Board, nil).Allows(o.Path) {
			wp = candidate
		}
	}
	if wp == nil {
		return nil
	}
	st := m.Of(wp)
	o.Mission, o.MissionName, o.WP, o.Title, o.State, o.Agents = m.Slug, m.Plan.Name, wp.Code, wp.Title, st.State, st.Authors
	isCovered := o.noteRequest(m, wp, commit)
	if isCovered {
		o.credit(m, wp, commit)
	}
	o.Shared = m.Plan.Scope(wp, m.Board, nil).Shares(o.Path)
	o.MergedByRule = string(landed.MergedByRule(m, wp)[o.Path])
	o.LandedCommit = cmp.Or(st.Landing, &status.Revision{}).Commit
	spec, _ := m.Folder.Read(plan.SpecFile) // without it, the requirements have only their ids
	o.Requirements = wp.Demands(spec)
	return &o
}

// credit names who approved the code, or who wrote it while resolving a conflict.
func (o *Origin) credit(m *store.Mission, wp *plan.WP, commit *git.Commit) {
	st := m.Of(wp)
	if st.Approval == nil {
		return
	}
	resolution := landed.ResolutionOf(m, wp)
	mayBeResolved := resolution != nil && slices.Contains(resolution.Paths, o.Path) && !made(m.Store(), m, wp, commit)
	if mayBeResolved && !o.wasApproved(m.Store().Repo, commit, st.Approval) {
		o.ResolvedBy = resolution.By
		if o.Line > 0 {
			return
		}
	}
	o.ApprovedBy, o.ApprovedAt, o.ApprovedCommit = st.Approval.By, st.Approval.At, st.Approval.Commit
	o.SelfApproved, o.ForcedApproval = st.SelfApproved(), st.Approval.Forced
}

// wasApproved reports whether the approved change added the line. If git blames a
// merge commit for it, neither side had it. What cannot be read was not approved.
func (o *Origin) wasApproved(repo *git.Repo, blamed *git.Commit, approval *status.Revision) bool {
	base, approved := git.OID(approval.Base), git.OID(approval.Commit)
	if o.Line == 0 || len(blamed.Parents) > 1 || !repo.Has(base) || !repo.Has(approved) {
		return false
	}
	before, _ := repo.ReadFile(base, o.Path)
	after, _ := repo.ReadFile(approved, o.Path)
	return o.isAddedBy(repo, before, after)
}

// isAddedBy reports whether the line, as the worktree has it, is one that a change to its file adds.
func (o *Origin) isAddedBy(repo *git.Repo, before, after []byte) bool {
	now, _ := files.Read(filepath.Join(repo.Workdir, o.Path)) // blame has read it
	lines := strings.Split(string(now), "\n")
	return o.Line <= len(lines) && slices.Contains(sides.Added(string(before), string(after)), strings.TrimSpace(lines[o.Line-1]))
}

// made reports whether a commit is one of a work package's own, or a rebased copy of one.
func made(s *store.Store, m *store.Mission, wp *plan.WP, commit *git.Commit) bool {
	st := m.Of(wp)
	if st.Start == nil || wp.IsPlanning() {
		return false
	}
	r := st.Reviewed()
	tip, before := git.OID(r.Commit), []git.OID{git.OID(r.Base), git.OID(st.Start.Commit)}
	if st.State == status.InProgress {
		if change, err := workspace.Current(s, m, wp); err == nil {
			tip, before = change.Tip, append(before, change.Base)
		}
	}
	// A plain clone lacks the base, but the merge commit that landed the work says where it ends.
	if landed, err := s.Repo.Commit(git.OID(cmp.Or(st.Landing, &status.Revision{}).Commit)); err == nil && len(landed.Parents) == 2 && landed.Parents[1] == tip && !s.Repo.Has(git.OID(r.Base)) {
		before = append(before, landed.Parents[0])
	}
	if !s.Repo.Has(tip) || !slices.ContainsFunc(before, s.Repo.Has) {
		return false
	}
	own, _ := s.Repo.Commits(tip, before...) // history that cannot be read proves nothing
	return slices.ContainsFunc(own, func(c *git.Commit) bool {
		return c.ID == commit.ID || (history.IsCopy(c, commit) && !contained(s, c.ID))
	})
}

// contained reports whether a commit is itself in the current worktree's history, and so was not rebased.
func contained(s *store.Store, commit git.OID) bool {
	head, err := s.Repo.Here().Head()
	in, _ := s.Repo.Contains(head, commit)
	return err == nil && in
}
