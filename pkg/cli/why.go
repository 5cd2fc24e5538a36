package cli

import (
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/merge"
	"github.com/git-kitty/git-kitty/pkg/store"
)

type whyCmd struct {
	Place string `arg:"" name:"path[:line]" help:"File, or one line of it."`
}

func (c *whyCmd) action() action {
	return inProject(func(s *session, st *store.Store) (*merge.Origin, error) { return merge.Why(st, s.dir, c.Place) }, showOrigin)
}

func showOrigin(out *screen.Screen, o *merge.Origin) {
	out.Line("%s %s", screen.Bold.Of(o.WP), o.Title)
	approval := "no"
	if o.ApprovedBy != "" {
		approval = git.OID(o.ApprovedCommit).Short() + " by " + string(o.ApprovedBy) + ", " + o.ApprovedAt[:len("2006-01-02")]
	}
	if o.SelfApproved {
		approval += " (self-approved)"
	}
	if o.ForcedApproval {
		approval += " (forced)"
	}
	resolution := ""
	if o.ResolvedBy != "" {
		resolution = "a conflict, by " + string(o.ResolvedBy) + ", without review"
	}
	followUp := ""
	if o.FollowUp {
		followUp = "pushed to the pull request by " + o.FollowUpBy
	}
	sharing := ""
	if o.Shared {
		sharing = "with other work packages"
	}
	rule := ""
	if o.MergedByRule != "" {
		rule = "automatically, by " + o.MergedByRule
	}
	showFields(out, "mission", o.MissionName+" ("+o.Mission+")", "commit", o.Commit.Short()+" "+o.Subject, "author", o.Author,
		"agent", text.List(o.Agents), "approved", approval, "request", o.PullRequest, "follow-up", followUp, "shared", sharing, "merged", rule, "resolved", resolution, "landed", git.OID(o.LandedCommit).Short())
	for _, r := range o.Requirements {
		showFields(out, r.ID, text.Line(r.Text)+" ")
	}
}
