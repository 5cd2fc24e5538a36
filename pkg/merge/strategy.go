package merge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// The trailers that a landed commit has beside those that name its work package.
const (
	approvedTrailer = "Kitty-Approved-Commit"
	approverTrailer = "Kitty-Approved-By"
)

// commit makes the commits that take the head to a tree, and returns the last.
func (g *merger) commit(it *item, tree git.OID) (git.OID, error) {
	if it.wp.IsPlanning() {
		own, err := workspace.PlanningCommits(g.s, g.m, it.wp)
		if err != nil {
			return "", err
		}
		return g.squash(it, own, tree)
	}
	if g.j.Strategy == Merge {
		// A merge commit brings the work's whole history. That is right only if
		// what it was built on is in the target: it may have been built on work
		// since canceled or squashed, or on commits since dropped from the target.
		beneath, err := g.s.Repo.Commits(it.change.Base, g.head)
		if err != nil {
			return "", err
		}
		if !slices.ContainsFunc(beneath, func(c *git.Commit) bool { return !c.Synthetic() }) {
			return g.s.Repo.CommitTree(tree, g.message(it, "Merge "+g.subject(it)), git.Person{}, g.head, it.change.Tip)
		}
		if !g.j.PR {
			g.s.Note(fault.Warn(fault.HistoryReplayed, "%s was built on commits that are not in %s, so its own are replayed instead of merged", it.wp.Code, g.m.Plan.Target))
		}
	}
	own, err := g.s.Repo.Commits(it.change.Tip, it.change.Base)
	if err != nil {
		return "", err
	}
	own = slices.DeleteFunc(own, func(c *git.Commit) bool { return len(c.Parents) != 1 })
	if g.j.Strategy == Squash {
		return g.squash(it, own, tree)
	}
	return g.replay(it, own, tree)
}

func (g *merger) subject(it *item) string {
	return strings.TrimSuffix(string(it.wp.Code)+": "+text.Line(it.wp.Title), ": ")
}

func (g *merger) message(it *item, body string, others ...string) string {
	others = append(others, approvedTrailer+": "+string(it.change.Tip))
	if by := cmp.Or(g.m.Of(it.wp).Approval, &status.Revision{}).By; by != "" {
		others = append(others, approverTrailer+": "+text.Line(string(by)))
	}
	return workspace.WithTrailers(body, g.m, it.wp, others...)
}

// squash makes one commit, by the first author, with the others as co-authors.
func (g *merger) squash(it *item, own []*git.Commit, tree git.OID) (git.OID, error) {
	body := g.subject(it) + "\n"
	var author git.Person
	var others []string
	for i, c := range own {
		if body += "\n* " + c.Subject(); i == 0 {
			author = c.Author
		}
		credits := []string{c.Author.String()}
		for line := range strings.Lines(c.Message) {
			if key, value, _ := strings.Cut(line, ": "); strings.EqualFold(key, "Co-authored-by") {
				credits = append(credits, strings.TrimSpace(value))
			}
		}
		for _, person := range credits {
			if line := "Co-authored-by: " + person; person != author.String() && !slices.Contains(others, line) {
				others = append(others, line)
			}
		}
	}
	return g.s.Repo.CommitTree(tree, g.message(it, body, others...), author, g.head)
}

// replay makes one commit for each of the work's own. The merged tree has
// settled every conflict already, so a commit that meets one takes that file
// from there, and the last commit has exactly that tree.
func (g *merger) replay(it *item, own []*git.Commit, final git.OID) (git.OID, error) {
	repo := g.s.Repo
	tree, err := repo.Tree(g.head)
	if err != nil {
		return "", err
	}
	var kept []*git.Commit
	var trees []git.OID
	for _, c := range own {
		merged, err := repo.Merge(c.Parents[0], tree, c.ID)
		if err == nil {
			merged.Tree, err = repo.Take(merged.Tree, final, merged.Conflicts)
		}
		if err != nil {
			return "", err
		}
		if merged.Tree != tree {
			tree, kept, trees = merged.Tree, append(kept, c), append(trees, merged.Tree)
		}
	}
	if len(kept) == 0 {
		return g.squash(it, own, final)
	}
	trees[len(trees)-1] = final
	head := g.head
	for i, c := range kept {
		if head, err = repo.CommitTree(trees[i], g.message(it, c.Message), c.Author, head); err != nil {
			return "", err
		}
	}
	return head, nil
}
