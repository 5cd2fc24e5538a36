package cli

import (
	"fmt"

	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/replicate"
	"github.com/git-kitty/git-kitty/pkg/store"
)

type syncCmd struct {
	Remote string `arg:"" optional:"" help:"A remote's name or URL. The default is sync.remote, or origin."`
}

func (*syncCmd) Help() string {
	return `Exchanges every mission's log, its lane branches and the commits that were reviewed, with your own credentials. Logs
that have diverged are joined, and rival claims and verdicts are settled alike in every clone. Your own branches are
not touched: pull and push the target as you always do. It also reads back the pull requests that submit has made: their
approvals, their requests for changes, their failed checks and their merges.`
}

func (c *syncCmd) action() action {
	return withOrWithoutProject(func(_ *session, st *store.Store) (*replicate.Result, error) { return replicate.Sync(st, c.Remote) },
		func(out *screen.Screen, r *replicate.Result) {
			for _, x := range r.Missions {
				out.Line("%s: received %s, sent %d", screen.Bold.Of(x.Mission), text.Count(x.Received, "event"), x.Sent)
				showFields(out, "received", text.List(x.Fetched), "sent", text.List(x.Pushed), "removed", text.List(x.Removed))
			}
			for _, request := range r.Requests {
				name := "documents of " + request.Mission
				if request.WP != nil {
					name = fmt.Sprintf("%s of %s is %s", *request.WP, request.Mission, request.Lane)
				}
				out.Line("%s: %s", name, requestSummary(&request.PullRequest))
			}
			if !r.Complete {
				out.Line("This clone and %s still differ, as the warnings say.", r.Remote)
			} else if len(r.Missions) == 0 {
				out.Line("This clone and %s agree.", r.Remote)
			}
		})
}
