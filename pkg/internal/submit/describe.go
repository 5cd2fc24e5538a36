package submit

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/requests"
	"github.com/git-kitty/git-kitty/pkg/internal/forge"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/description"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

// describeAll comes last, since each description links to the requests above it too.
func (b *submitter) describeAll() error {
	for _, p := range b.pieces {
		if err := p.reread(); err != nil {
			return err
		}
	}
	for _, p := range b.pieces {
		if !p.Request().IsLive() {
			continue
		}
		entry := PullRequest{About: p.about(), PullRequest: *workflow.PullRequestOf(p.M, p.WP), Title: p.title(), Action: p.action}
		var err error
		switch {
		case !p.Request().IsOpen():
		case entry.Number == nil:
			err = b.leaveToPerson(p, &entry)
		case b.link.Forge != nil:
			err = b.holdBack(p, b.updateDescription(p))
		}
		if err != nil {
			return err
		}
		b.result.Requests = append(b.result.Requests, entry)
	}
	if b.link.NoForge != nil && len(b.result.Requests) > 0 {
		problem := fault.From(b.link.NoForge)
		b.s.Note(fault.Warn(problem.Code, "the branches are pushed, but their pull requests have to be opened by hand: %s", problem.Message))
	}
	return nil
}

func (b *submitter) leaveToPerson(p *piece, entry *PullRequest) error {
	if b.link.Place.Site != "" {
		entry.OpenAt = b.link.Place.NewRequestURL(entry.Branch, entry.Base)
	}
	body, err := b.firstDescription(p)
	if err != nil {
		return err
	}
	entry.DescriptionFile, err = b.s.WriteDerived(p.M.Slug, path.Join("pull-requests", entry.About.Name+".md"), []byte(body+"\n"))
	return err
}

func (b *submitter) updateDescription(p *piece) (err error) {
	number := p.Request().Number
	if p.found == nil {
		if p.found, err = b.link.Forge.Get(number); err != nil {
			return err
		}
	}
	ours, err := b.content(p)
	if err != nil {
		return err
	}
	body := description.Update(p.found.Body, ours.Markdown())
	if body != p.found.Body {
		_, err = b.link.Forge.Update(number, forge.Edit{Body: &body})
	}
	return err
}

func (b *submitter) firstDescription(p *piece) (string, error) {
	ours, err := b.content(p)
	if err != nil {
		return "", err
	}
	template, err := b.template()
	return description.New(ours.Markdown(), template), err
}

// template returns the target's, from the first of the places where the forges look. They ignore case.
func (b *submitter) template() (string, error) {
	repo, target := b.s.Repo, b.link.Target.Tip
	const usual = "pull_request_template.md"
	for _, place := range []string{".forgejo/" + usual, ".gitea/" + usual, ".github/" + usual, usual, "docs/" + usual, ".gitlab/merge_request_templates/default.md"} {
		dir, wanted := path.Split(place)
		entries, err := repo.List(target, strings.TrimSuffix(dir, "/"))
		if err != nil {
			return "", err
		}
		for _, name := range slices.Sorted(maps.Keys(entries)) {
			if strings.EqualFold(name, wanted) && entries[name].IsFile() {
				data, err := repo.Blob(dir+name, entries[name].ID)
				return string(text.Normalize(data)), err
			}
		}
	}
	return "", nil
}

func (b *submitter) content(p *piece) (description.Content, error) {
	m := p.M
	data, _ := m.Folder.Read(plan.MetaFile) // the purpose is optional
	meta, _ := plan.ParseMeta(plan.MetaFile, m.Slug, data)
	if p.WP == nil {
		intro := fmt.Sprintf("The spec and the plan of %s, in %s. Each work package has a pull request of its own.", m.Plan.Name, m.Plan.Dir())
		return description.Content{Purpose: []string{meta.PurposeTLDR, meta.PurposeContext, intro}}, nil
	}
	file, err := m.Source(p.WP.File)
	if err != nil {
		return description.Content{}, err
	}
	spec, err := m.Folder.Read(plan.SpecFile)
	content := description.Content{
		Purpose:      []string{description.FirstParagraph(plan.Body(file))},
		Requirements: p.WP.Demands(spec),
		Stack:        b.stackOf(p),
		Review:       reviewOf(m.Of(p.WP)),
		Tests:        testsOf(p.Request().Tests),
	}
	if !m.Plan.Task {
		content.Purpose = append(content.Purpose, fmt.Sprintf("This is %s of %s. %s", p.WP.Code, m.Plan.Name, meta.PurposeTLDR))
	}
	return content, err
}

func (b *submitter) stackOf(p *piece) []description.Entry {
	var entries []description.Entry
	add := func(work requests.Work) {
		if lower := b.pieceOf(work); lower != nil {
			work = lower.Work // that has this run's request
		}
		r := work.Request()
		if r == nil {
			return
		}
		entry := description.Entry{Link: "`" + r.Branch + "`", Title: work.WP.Title, IsThis: work.WP.ID == p.WP.ID, Merged: work.State() == status.Done}
		if r.Number != 0 {
			entry.Link = b.link.Place.Reference(r.Number)
		}
		entries = append(entries, entry)
	}
	for _, need := range p.needs {
		add(need)
	}
	add(p.Work)
	for _, above := range b.pieces {
		if above.isBuiltOn(p) {
			add(above.Work)
		}
	}
	if len(entries) == 1 {
		return nil
	}
	return entries
}

func reviewOf(st *status.Standing) string {
	authors := "Written by " + cmp.Or(text.List(st.Authors), "an unknown author") + ". "
	approval := st.Approval
	switch {
	case approval == nil:
		return authors + "Nobody has approved it yet."
	case approval.Forced:
		return authors + fmt.Sprintf("%s forced the approval of %.10s: %s", approval.By, approval.Commit, approval.Note)
	case st.SelfApproved():
		return authors + fmt.Sprintf("%.10s is approved only by its own author, %s.", approval.Commit, approval.By)
	}
	return authors + fmt.Sprintf("%s approved %.10s.", approval.By, approval.Commit)
}

func testsOf(tests record.Tests) string {
	switch {
	case tests.Command == "":
		return "None were run before it was pushed."
	case tests.Passed:
		return fmt.Sprintf("%.10s passed: %s", tests.Commit, tests.Command)
	}
	return fmt.Sprintf("%.10s failed: %s", tests.Commit, tests.Command)
}
