package operations

import (
	"context"
	"reflect"

	"github.com/git-kitty/git-kitty/pkg/audit"
	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/guide"
	"github.com/git-kitty/git-kitty/pkg/internal/oversight"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/internal/submit"
	"github.com/git-kitty/git-kitty/pkg/internal/tasks"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/merge"
	"github.com/git-kitty/git-kitty/pkg/replicate"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

type whyRequest struct {
	Place string `json:"path" jsonschema:"PATH or PATH:LINE"`
}

// forecastRequest is for a tool of its own, since some clients refuse every call of one that can land work.
type forecastRequest struct {
	binding.Selector
	WPs []string `json:"wps,omitempty" jsonschema:"only these work packages"`
}

type checkRequest struct {
	binding.Selector
	Range string `json:"range" jsonschema:"BASE..HEAD"`
}

// All returns the operations, for a server that was started in dir.
func All(dir string) []Operation {
	return []Operation{
		offer("mission_list", Reads, "List the missions, with their progress.",
			quick(func(s *store.Store, _ struct{}) (*workflow.MissionList, error) { return workflow.List(s) })),
		offer("status", Reads, "Show a mission's board: each work package's lane, agent, files and workspace, and what is ready. With no mission, shows what needs a person, and every board, which can be long.",
			quick(func(s *store.Store, req workflow.StatusRequest) (any, error) {
				if req.NamesMission(s) {
					return workflow.Status(s, req)
				}
				return workflow.StatusAll(s, 0)
			})).returning(reflect.TypeFor[*workflow.Board](), reflect.TypeFor[*workflow.Boards]()),
		offer("next", Reads, "Ask what a mission needs next. Gives the step and a prompt_file to read, and claims nothing.", quick(guide.Query)),
		offer("accept", Reads, "List what stands between a mission and landing. Fails while anything does.",
			func(ctx context.Context, s *store.Store, sel binding.Selector) (*guide.Acceptance, error) {
				return guide.Accept(ctx, s, sel, false)
			}),
		offer("conflicts", Reads, "List where the commits of open work conflict with each other, across missions, or with their target.", quick(workflow.Conflicts)),
		offer("diff", Reads, "Show what a task or a work package has changed, uncommitted files included while it is in progress.", quick(tasks.Diff)),
		offer("why", Reads, "Name the mission, work package, requirements and review behind a file or a line.",
			quick(func(s *store.Store, req whyRequest) (*merge.Origin, error) { return merge.Why(s, dir, req.Place) })),
		offer("output", Reads, "Show what the agents of git kitty run have printed: for one work package, or in the latest run.", quick(oversight.Output)),
		offer("merge_dry_run", Reads, "Forecast what merge would land, and where it would conflict.",
			func(ctx context.Context, s *store.Store, req forecastRequest) (*merge.Result, error) {
				return merge.Run(ctx, s, merge.Request{Selector: req.Selector, WPs: req.WPs, DryRun: true})
			}),
		offer("submit_dry_run", Reads, "Say which pull requests submit would open or update. It asks no forge.",
			func(ctx context.Context, s *store.Store, req forecastRequest) (*submit.Result, error) {
				return submit.Run(ctx, s, submit.Request{Selector: req.Selector, WPs: req.WPs, DryRun: true})
			}),
		offer("check", Reads, "Check that a range of commits holds only owned and approved work.",
			quick(func(s *store.Store, req checkRequest) (*audit.Report, error) {
				return audit.Check(s, audit.Request{Range: req.Range, Selector: req.Selector})
			})),

		offer("task", Records, "Start one piece of work that needs no plan, in a worktree of its own. Its mission_slug names it from then on. later only puts it on the board.", workflow.StartTask).inAnyRepository().accumulating(),
		offer("drop", Records, "Cancel a task or a work package, save its commits and uncommitted files, and remove its worktree.", tasks.Drop),
		offer("mission_create", Records, "Start a mission: its folder, and a spec to fill in.", quick(workflow.Create)).accumulating(),
		offer("next_report", Records, "Report how the step from next went, and get the following one. Needs agent. Once there are work packages, it hands in yours and claims another.", guide.Advance).
			accumulating().choosing("result", "success", "failed", "blocked"),
		offer("finalize", Records, "Check the files in a mission's tasks folder, commit that mission's folder, and make them its plan. Reports every problem at once.", quick(workflow.Finalize)),
		offer("implement", Records, "Claim a work package, and prepare its worktree. Read its prompt_file, and edit only its owned_files, in its workspace_path. Safe to repeat.", workflow.Implement).accumulating(), // with next, each call may claim another
		offer("mark", Records, "Mark subtasks as done. A hand-in needs all of them done.", quick(workflow.Mark)),
		offer("commit", Records, "Commit the changes to a work package's own files, and nothing else.", quick(workflow.Commit)),
		offer("own_add", Records, "Let a work package own more files, if no other does. Use it after an OWNERSHIP_VIOLATION on a file that the work needs.", quick(workflow.Own)),
		offer("own_share", Records, "Let a work package share files that others need too. If another owns them, that one must share them first.", quick(workflow.Share)),
		offer("own_give", Records, "Hand files that a work package owns, and has not changed, to another.", quick(workflow.Give)),
		offer("catch_up", Records, "Merge the target and the approved dependencies into a work package's lane. After a MERGE_CONFLICT, read its prompt_file, resolve it in workspace_path, and git commit there.", workflow.CatchUp),
		offer("preview", Records, "Put the target and work in flight into a worktree of its own, to try them together. It lands nothing.", merge.Preview),
		offer("move", Records, "Move a work package to another lane. to=for_review hands the committed work in; to=blocked with a note says why it cannot go on.", workflow.Move).
			choosing("to", text.Strings(status.States())...),
		offer("review", Records, "Without a verdict, take handed-in work into review, and get its diff and a prompt_file. Then call again with approve and the commit that you were shown, or with reject and a note. A verdict may have comments on lines.", workflow.ReviewWithComments),
		offer("stop", Records, "Stop the agent that git kitty run has on a work package or, with none named, the run. The work is kept.", oversight.Stop),
		offer("land", Lands, "Hand in a task or a work package, approve it as its author, test it and land it. After a MERGE_CONFLICT, resolve it in workspace_path, git commit, and call again.", tasks.Land),
		offer("merge", Lands, "Land the approved work on the target branch: all of it or none. keep_going lands what can land, and sends back what conflicts or fails the tests. dry_run only forecasts. After a MERGE_CONFLICT, resolve it in workspace_path and call with resume.", merge.Run).
			choosing("strategy", landing.Strategies()...),
		offer("submit", Lands, "Push a branch and open or update a pull request for each work package that is handed in or approved. Use it where merge answers SUBMIT_REQUIRED.", submit.Run),
		offer("sync", Lands, "Exchange the logs and the lanes with the remote, and read back the reviews, checks and merges of pull requests.",
			quick(func(s *store.Store, _ struct{}) (*replicate.Result, error) { return replicate.Sync(s, "") })),
		offer("revert", Lands, "Take landed work out of the target by a new, tested commit, and reopen it. Needs a note. After a MERGE_CONFLICT, resolve it in workspace_path and call merge with resume.", merge.Revert),
	}
}
