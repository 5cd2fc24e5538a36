package spell

import (
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Submit returns the command that sends a work package up as a pull request, or with nil all that is due.
func Submit(m *store.Mission, wp *plan.WP) string {
	if m.Plan.Task {
		wp = m.Plan.WPs[0]
	}
	if wp == nil {
		return m.Command("submit")
	}
	return On(m, wp, "submit")
}

// Resubmit returns the command that opens a work package's closed request again, or with nil the documents'.
func Resubmit(m *store.Mission, wp *plan.WP) string { return Submit(m, wp) + " --reopen" }

// SubmitRequired is the refusal of whatever would commit on a target that takes only pull requests.
func SubmitRequired(m *store.Mission) *fault.Error {
	return fault.New(fault.SubmitRequired, "merge.via is pr, so %s takes work only through pull requests; open them with submit", m.Plan.Target).
		With(fault.Details{Mission: m.Slug}).Try(Submit(m, nil))
}
