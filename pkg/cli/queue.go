package cli

import (
	"cmp"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

func showQueue(out *screen.Screen, q *workflow.Queue) {
	if q == nil {
		return
	}
	var missions []string
	testing := map[string][]string{}
	for _, work := range q.Testing {
		if testing[work.Mission] == nil {
			missions = append(missions, work.Mission)
		}
		testing[work.Mission] = append(testing[work.Mission], string(work.WP))
	}
	for _, mission := range missions {
		out.Line("%s %s of %s", screen.Cyan.Of("testing:"), text.List(testing[mission]), mission)
	}
	for _, r := range q.Waiting {
		what := cmp.Or(r.Mission, "all approved work")
		if len(r.WPs) > 0 {
			what = strings.Join(r.WPs, ", ") + " of " + what
		}
		if r.Agent != "" {
			what += ", for " + r.Agent
		}
		out.Line("%s %d. %s", screen.Cyan.Of("waiting to merge:"), r.Place, what)
	}
}
