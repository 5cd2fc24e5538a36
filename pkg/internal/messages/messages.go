// Package messages gives each commit that we make the wording that its project asks for.
package messages

import (
	"cmp"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/wording"
	"github.com/git-kitty/git-kitty/pkg/internal/settings"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Writer words the commits for one target.
type Writer struct {
	project *project.Project
	config  settings.Commit
	mission string
}

// For returns the writer for a mission. If the config is broken the defaults stand in, and the command's gates report it.
func For(m *store.Mission) Writer {
	w := InProject(m.Store().Project, m.Plan.Target)
	w.mission = m.Slug
	return w
}

// InProject returns the writer for commits that are about no mission.
func InProject(p *project.Project, target string) Writer {
	policy, _ := p.Policy(target)
	return Writer{project: p, config: policy.Extra.Commit}
}

func (w Writer) render(template wording.Template, message wording.Message, wp *plan.WP) string {
	message.Mission = w.mission
	if wp != nil {
		message.WP, message.Title = string(wp.Code), text.Line(wp.Title)
	}
	return template.Render(message)
}

func (w Writer) ordinary(message wording.Message, wp *plan.WP) string {
	return w.render(cmp.Or(w.config.Template, wording.DefaultTemplate), message, wp)
}

// Chore is for a commit of our own files. The summary begins with a verb.
func (w Writer) Chore(summary string) string {
	return w.ordinary(wording.Message{Type: "chore", Summary: wording.Summary(summary)}, nil)
}

// Work is for a commit of a work package's change.
func (w Writer) Work(wp *plan.WP) string {
	message, _ := w.Squash(wp, nil)
	return message
}

// Squash is Work in place of some commits. It also returns their trailers.
func (w Writer) Squash(wp *plan.WP, commits []*git.Commit) (message string, trailers []string) {
	var subjects, said []string
	for _, c := range commits {
		subjects, said = append(subjects, c.Subject()), append(said, c.Message)
	}
	var m wording.Message
	m.Type, m.Summary = wording.OfWork(cmp.Or(wp.Title, string(wp.Code)), subjects, wp.IsPlanning())
	subject, _, _ := strings.Cut(w.ordinary(m, wp), "\n")
	m.Body, trailers = wording.Squashed(subject, said)
	return w.ordinary(m, wp), trailers
}

// Revert is for the commit that takes a work package's change out again.
func (w Writer) Revert(wp *plan.WP, why string) string {
	_, summary := wording.OfWork(cmp.Or(wp.Title, string(wp.Code)), nil, false)
	return w.ordinary(wording.Message{Type: "revert", Summary: summary, Body: why}, wp)
}

// Merge is for a merge commit. wp may be nil.
func (w Writer) Merge(what, into string, wp *plan.WP) string {
	message := wording.Message{Type: "chore", Summary: what + " into " + into}
	return w.render(cmp.Or(w.config.MergeTemplate, wording.DefaultMergeTemplate), message, wp)
}

// SignsOff reports whether the project asks for that.
func (w Writer) SignsOff() bool { return w.config.SignOff }

// Signed returns a message with the user's sign-off, if the project asks for one.
func (w Writer) Signed(message string) string {
	if !w.SignsOff() {
		return message
	}
	committer, err := w.project.Repo.Committer()
	if err != nil { // the commit is about to fail for the same reason
		return message
	}
	return wording.WithTrailers(message, "Signed-off-by: "+committer.String())
}
