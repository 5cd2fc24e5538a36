package dashboard

import (
	"cmp"
	"net/url"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/diffview"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/situation"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/workflow"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// comparison is a work package's diff.
type comparison struct {
	From, To git.OID
	// What says which of the choices this is, and Choices leads to them.
	What             string
	Choices, Layouts []link
	IsSplit          bool
	// IsWhole is set if From is the change's base, in which removed lines are counted.
	IsWhole bool
	// Newer is the lane's tip, if that has commits which nobody has handed in.
	Newer git.OID
	// TakesVerdict is set if To is the commit that waits for one.
	TakesVerdict bool
	// Last is the latest verdict, and Elsewhere its comments on files that are not shown.
	Last      *status.Event
	Elsewhere []status.Comment
	// IsWithdrawn is set if Last is no review, but an author's taking the work back.
	IsWithdrawn bool

	Files          []*shownFile
	Added, Removed int

	change *workspace.Change
	// resolved is the paths in which the difference is how a conflict was settled.
	resolved []string
}

func diff(p *page) (any, error) {
	c := &comparison{IsSplit: p.FormValue("view") == "split"}
	if err := c.choose(p); err != nil || c.To == "" {
		return c, err
	}
	c.Layouts = []link{
		{Text: "Unified", URL: p.withQuery("view", ""), Current: !c.IsSplit},
		{Text: "Side by side", URL: p.withQuery("view", "split"), Current: c.IsSplit},
	}
	var only []string
	if file := p.FormValue("file"); file != "" {
		c.openOnly(p)
		only = []string{file, cmp.Or(p.FormValue("was"), file)}
	}
	patch, err := p.s.Repo.Patch(c.From, c.To, only...)
	if err != nil {
		return nil, err
	}
	files, err := diffview.Parse(patch)
	if err != nil {
		return nil, err
	}
	if err := c.findLastVerdict(p); err != nil {
		return nil, err
	}
	return c, c.show(p, files, only != nil)
}

// choose settles what is compared.
func (c *comparison) choose(p *page) (err error) {
	if c.change, c.Newer, err = situation.ChangeToShow(p.m, p.wp); err != nil {
		return err
	}
	since, resolved, err := workflow.SinceLastReview(p.m, p.wp, c.change)
	if err != nil {
		return err
	}
	type choice struct {
		name, what string
		from, to   git.OID
	}
	choices := []choice{{name: "all", what: "The whole change", from: c.change.Base, to: c.change.Tip}}
	if since != c.change.Base && since != c.change.Tip {
		later := choice{name: "since", what: "Since the last review", from: since, to: c.change.Tip}
		if standIn, err := p.s.Repo.Commit(since); err == nil && standIn.Synthetic() { // its id is another each time
			later.what, later.from = "Since the last review, on today's base", standIn.Tree
		}
		choices = slices.Insert(choices, 0, later)
	}
	if c.Newer != "" {
		choices = append(choices, choice{name: "newer", what: "Not handed in", from: c.change.Tip, to: c.Newer})
	}
	chosen := choices[max(0, slices.IndexFunc(choices, func(other choice) bool { return other.name == p.FormValue("show") }))]
	for _, other := range choices {
		c.Choices = append(c.Choices, link{Text: other.what, URL: p.withQuery("show", other.name), Current: other == chosen})
	}
	c.From, c.To, c.What, c.resolved = chosen.from, chosen.to, chosen.what, resolved
	c.IsWhole = c.From == c.change.Base
	c.TakesVerdict = landing.IsHandedIn(p.m.Of(p.wp).State) && c.To == c.change.Tip
	return nil
}

// openOnly is for a file that a page has asked for. That page names its commits, since the work may have moved on.
func (c *comparison) openOnly(p *page) {
	from, to := git.OID(p.FormValue("from")), git.OID(p.FormValue("to"))
	if isObject(p, from) && isObject(p, to) {
		c.TakesVerdict = c.TakesVerdict && to == c.To
		c.From, c.To, c.IsWhole = from, to, from == c.change.Base
	}
}

func (c *comparison) findLastVerdict(p *page) error {
	events, err := p.m.Events()
	for _, e := range events {
		isVerdict := e.Verdict != nil || e.Rejects()
		if e.WP == p.wp.ID && isVerdict {
			c.Last, c.Elsewhere = e, slices.Clone(e.Comments)
			c.IsWithdrawn = e.Rejects() && slices.Contains(p.m.Of(p.wp).Authors, e.Actor)
		}
	}
	return err
}

// withQuery returns the address of the whole diff, with one of its settings changed.
func (p *page) withQuery(key, value string) string {
	query := url.Values{}
	for _, kept := range []string{"show", "view"} {
		if kept != key && p.FormValue(kept) != "" {
			query.Set(kept, p.FormValue(kept))
		}
	}
	if value != "" {
		query.Set(key, value)
	}
	return "diff?" + query.Encode()
}
