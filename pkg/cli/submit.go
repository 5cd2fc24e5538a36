package cli

import (
	"fmt"

	"github.com/git-kitty/git-kitty/pkg/internal/forge"
	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/submit"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

type submitCmd struct {
	WPs []string `arg:"" optional:"" name:"wp" help:"Work packages' codes, or tasks' names. The default is all that is handed in or approved, and the documents."`
	missionFlags
	Draft  bool `help:"Open new requests as drafts, also if their tests fail."`
	Reopen bool `help:"Open the requests again that somebody has closed."`
	DryRun bool `help:"Say what would go up, and change nothing."`
}

func (*submitCmd) Help() string {
	return `Pushes a branch and opens a pull request for each work package, based on the target or on its dependency's
request. Run it again to update them, and after a merge to rebuild those above. What others have pushed comes into the
lane first. Without a forge or a token it only pushes. git kitty sync reads the reviews and the merges back.

The forge comes from the remote's URL. For a server of your own, set git config kitty.forge to github, gitlab, gitea or
forgejo, and kitty.forgeUrl if the URL does not give its web address. The token is KITTY_FORGE_TOKEN, else the forge's
usual variable or program, else what git's credential helper has for that host.`
}

func (c *submitCmd) action() action {
	return inProject(func(s *session, st *store.Store) (*submit.Result, error) {
		return submit.Run(s.ctx, st, submit.Request{Selector: c.selector(), Agent: c.Agent, WPs: c.WPs, Draft: c.Draft, Reopen: c.Reopen, DryRun: c.DryRun})
	}, showSubmitted)
}

func showSubmitted(out *screen.Screen, r *submit.Result) {
	if len(r.Requests)+len(r.Waiting) == 0 {
		out.Line("%s has nothing to submit.", r.Mission)
	}
	showRequests(out, r.Requests, r.DryRun)
	for _, waiting := range r.Waiting {
		if !waiting.IsFailure() || r.DryRun { // the error has the others
			out.Line("%s %s", screen.Yellow.Of("waiting:"), waiting.Note)
		}
	}
	out.Next(r.Next)
}

func showRequests(out *screen.Screen, all []submit.PullRequest, isDryRun bool) {
	for _, r := range all {
		action := string(r.Action)
		switch {
		case isDryRun:
			action = "would be " + action
		case r.Number == nil && r.Action != submit.Unchanged:
			action = "pushed"
		}
		out.Line("%s %s: %s", screen.Bold.Of(r.About.Name), action, r.PullRequest.Name())
		showFields(out, "base", r.Base, "open at", r.OpenAt, "body", r.DescriptionFile)
	}
}

// requestSummary is for a card's line.
func requestSummary(r *workflow.PullRequest) string {
	state := r.State
	if r.Draft && state == string(forge.Open) {
		state = "draft"
	}
	switch {
	case r.Number != nil:
		return fmt.Sprintf("pull request #%d, %s", *r.Number, state)
	case state == string(forge.Open):
		return "on " + r.Branch
	}
	return "pull request " + state
}
