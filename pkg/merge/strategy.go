package merge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/merging"
	"github.com/git-kitty/git-kitty/pkg/internal/messages"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/internal/trailer"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// commit makes the commits that take the head to a tree, and returns the last.
func (g *merger) commit(it *item, tree git.OID) (git.OID, error) {
	switch g.Strategy {
	case reverting:
		return g.commitRevert(it, tree)
	case previewing:
		return g.s.Repo.CommitTree(tree, messages.For(g.m).Work(it.wp), git.Person{}, g.head)
	}
	if it.wp.IsPlanning() {
		own, err := workspace.PlanningCommits(g.s, g.m, it.wp)
		if err != nil {
			return "", err
		}
		return g.squash(it, own, tree)
	}
	h, err := g.historyOf(it)
	if err != nil {
		return "", err
	}
	switch {
	case g.Strategy == Squash:
		return g.squash(it, h.own, tree)
	case g.Strategy == Merge && h.flaw == "":
		return g.s.Repo.CommitTree(tree, g.message(it, messages.For(g.m).Merge(g.nameOf(it), g.m.Plan.Target, it.wp)), git.Person{}, g.head, it.change.Tip)
	case g.Strategy == Merge && !g.PR:
		g.s.Note(fault.Warn(fault.HistoryReplayed, "%s %s, so its own are replayed instead of merged", it.wp.Code, h.flaw))
	}
	return g.replay(it, h, tree)
}

// nameOf returns what a merge commit calls some work.
func (g *merger) nameOf(it *item) string {
	title := "'" + text.Line(it.wp.Title) + "'"
	switch {
	case it.wp.Title == "":
		return string(it.wp.Code)
	case g.m.Plan.Task:
		return title
	}
	return string(it.wp.Code) + " " + title
}

func (g *merger) message(it *item, body string, others ...string) string {
	add := func(key, value string) { others = append(others, key+": "+text.Line(value)) }
	st := g.m.Of(it.wp)
	approval := cmp.Or(st.Approval, &status.Revision{})
	add(trailer.ApprovedCommit, string(it.change.Tip))
	if approval.By != "" {
		add(trailer.ApprovedBy, string(approval.By))
	}
	if approval.Forced {
		add(trailer.ApprovalKind, "forced")
	}
	if st.SelfApproved() {
		add(trailer.ApprovalKind, "self")
	}
	for _, resolution := range g.resolutionsOf(it) {
		add(trailer.ResolvedBy, string(cmp.Or(resolution.By, g.actor)))
	}
	return workspace.WithTrailers(body, g.m, it.wp, others...)
}

// squash makes one commit, by the first author, with the others as co-authors. It keeps all that their messages say.
func (g *merger) squash(it *item, own []*git.Commit, tree git.OID) (git.OID, error) {
	message, trailers := messages.For(g.m).Squash(it.wp, own)
	var author git.Person
	for i, c := range own {
		if i == 0 {
			author = c.Author
		}
		trailers = append(trailers, coAuthor+c.Author.String())
	}
	trailers = slices.DeleteFunc(trailers, func(line string) bool { return strings.EqualFold(line, coAuthor+author.String()) })
	return g.s.Repo.CommitTree(tree, g.message(it, message, trailers...), author, g.head)
}

const coAuthor = "Co-authored-by: "

// replay makes one commit for each of the work's own.
func (g *merger) replay(it *item, h *laneHistory, final git.OID) (git.OID, error) {
	head, err := merging.Replay{
		Commits:        h.own,
		Onto:           g.head,
		Final:          final,
		OnlyFinalPaths: h.borrows,
		Message:        func(c *git.Commit) string { return g.message(it, c.Message) },
	}.Run(g.s.Repo)
	if err != nil || head != "" {
		return head, err
	}
	return g.squash(it, h.own, final)
}
