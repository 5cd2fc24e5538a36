package test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-kitty/git-kitty/pkg/cli"
	"github.com/git-kitty/git-kitty/test/sandbox"
)

const (
	branchKeys   = "current_branch=main target_branch=main base_branch=main planning_base_branch=main merge_target_branch=main branch_matches_target=true branch_strategy_summary NOW_UTC_ISO runtime_vars.now_utc_iso "
	documentKeys = "feature_dir spec_file plan_file available_docs artifact_files.spec_file artifact_dirs.tasks_dir "
)

// promptLine is a command line of Spec Kitty's prompts, and what its JSON must hold: keys, some with a value.
type promptLine struct {
	line, keys string
	// before is what the agent does first.
	before func(sandbox.Mission)
}

func writes(name, content string) func(sandbox.Mission) {
	return func(m sandbox.Mission) { m.Write(filepath.Join(m.Folder(), name), content) }
}

func commitsWork(m sandbox.Mission) {
	lane := m.In(m.Must("path", "WP01").Get("workspace_path"))
	lane.Commit("src/wp01/"+lane.Git("rev-parse", "--short", "HEAD"), "work\n")
}

// promptLines take one mission from its charter to its retrospective. MISSION and FOLDER stand for its names.
var promptLines = []promptLine{
	{line: "upgrade --yes --no-nag --project", keys: "changed=false"},
	{line: "charter context --action specify --no-mark-loaded", keys: "mode=missing"},
	{line: "charter interview --defaults --profile minimal", keys: "result=success interview_path"},
	{line: "charter generate --from-interview", keys: "result=success charter_path files_written"},
	{line: "charter synthesize", keys: "result=success adapter=generated written_artifacts=[]"},
	{line: "charter status", keys: "result=success"},
	{line: "charter context --action plan", keys: "mode=bootstrap text"},
	{line: "safe-commit --message charter .kittify/charter", keys: "committed=true commit_hash placement_ref=main"},

	{line: "agent mission branch-context", keys: branchKeys + "primary_branch=main current_is_primary=true recommended_strategy=stay reason"},
	{line: "agent mission branch-context --target-branch next", keys: "merge_target_branch=next branch_matches_target=false"},
	{line: "agent mission check-prerequisites --mission login --resume-probe", keys: "resume_state=not_found"},
	{
		line: "agent mission create login --mission-type software-dev --friendly-name Login --purpose-tldr Short --purpose-context Long --branch-strategy already-confirmed",
		keys: branchKeys + "result=success mission_id mission_slug mission_number mission_type=software-dev slug friendly_name=Login purpose_tldr=Short purpose_context=Long feature_dir",
	},
	{line: "agent mission check-prerequisites --mission login --resume-probe", keys: "resume_state=found spec_committed_and_substantive=false mission_id mission_slug target_branch=main purpose_tldr=Short topology pr_bound=false"},
	{line: "agent mission setup-plan --mission MISSION", keys: "phase_complete=false scaffold_only=false blocked_reason"},
	{line: "agent decision open --mission MISSION --flow specify --slot-key store --input-key store --question Where?", keys: "decision_id idempotent=false"},
	{line: "agent decision resolve DECISION --mission MISSION --final-answer memory", keys: "status=resolved terminal_outcome=resolved"},
	{line: "agent decision verify --mission MISSION", keys: "status=clean deferred_count=0 marker_count=0 findings=[]"},
	{
		before: writes("spec.md", "# Login\n\n- FR-001: Sessions are kept.\n- FR-002: Sessions end.\n"),
		line:   "spec-commit --mission MISSION --message spec FOLDER/spec.md FOLDER/meta.json", keys: "result=success committed=true commit_hash",
	},
	{line: "agent mission check-prerequisites --mission login --resume-probe", keys: "resume_state=found spec_committed_and_substantive=true"},

	{line: "agent context resolve --action plan --mission MISSION", keys: "success=true mission_slug feature_dir target_branch=main"},
	{line: "agent mission setup-plan --mission MISSION", keys: branchKeys + documentKeys + "result=success scaffold_only=true phase_complete=false"},
	{before: writes("plan.md", "Keep them in a map.\n"), line: "agent mission setup-plan --mission MISSION", keys: "scaffold_only=false phase_complete=true"},

	{line: "agent context resolve --action tasks --mission MISSION", keys: branchKeys + "commands.check_prerequisites commands.finalize_tasks"},
	{line: "agent context resolve --action tasks_outline --mission MISSION", keys: "commands.check_prerequisites"},
	{line: "agent mission check-prerequisites --paths-only --include-tasks --mission MISSION", keys: branchKeys + documentKeys},
	{line: "agent profile list", keys: "profiles=[]"},
	{
		before: func(m sandbox.Mission) { m.WriteWP("WP01 +T001") },
		line:   "agent tasks map-requirements --wp WP01 --refs FR-001 --mission MISSION", keys: "mapped.WP01=[FR-001] coverage.unmapped_functional=[FR-002]",
	},
	{line: `agent tasks map-requirements --batch {"WP01":["FR-002"]} --mission MISSION`, keys: "coverage.unmapped_functional=[]"},
	{line: "agent mission finalize-tasks --validate-only --mission MISSION", keys: "result=validation_passed wp_count=1 ownership_warnings.len=1"},
	{line: "agent mission finalize-tasks --target-branch main --mission MISSION", keys: "result=success commit_created=true commit_hash dependencies_parsed.WP01=[] requirement_refs_parsed.WP01=[FR-001,FR-002]"},
	{before: writes("report.txt", "All is covered.\n"), line: "agent mission record-analysis --mission MISSION --input-file FOLDER/report.txt", keys: "success=true path"},
	{line: "mission list", keys: "missions.len=1"},
	{line: "next --agent a1 --mission MISSION", keys: "kind=query mission_state preview_step prompt_file run_id"},

	{line: "agent context resolve --action implement --mission MISSION", keys: "wp_id=WP01 wp_file lane=planned workspace_path branch_name commands.workflow commands.check_prerequisites"},
	{line: "agent action implement WP01 --agent a1 --mission MISSION", keys: "workspace_path prompt_file"},
	{line: "implement WP01 --base main --agent a1 --mission MISSION", keys: "workspace_path branch wp_id=WP01 lane_id=lane-a"},
	{line: "agent tasks add-history WP01 --note begun --agent a1 --mission MISSION", keys: "task_id=WP01 note=begun"},
	{line: "agent tasks mark-status T001 --status done --agent a1 --mission MISSION", keys: "results.0.outcome=updated summary.updated=1"},
	{before: commitsWork, line: "agent tasks move-task WP01 --to for_review --agent a1 --mission MISSION", keys: "task_id=WP01 old_lane=in_progress new_lane=for_review event_id"},
	{line: "agent tasks list-tasks --lane for_review --mission MISSION", keys: "count=1 tasks.0.work_package_id=WP01"},

	{line: "agent action review WP01 --agent r1 --mission MISSION", keys: "workspace_path branch prompt_file"},
	{line: "agent status emit WP01 --to in_progress --actor r1 --mission MISSION", keys: "old_lane=in_review new_lane=in_progress"},
	{before: commitsWork, line: "agent tasks move-task WP01 --to for_review --agent a1 --mission MISSION", keys: "new_lane=for_review"},
	{line: "agent action review --agent r1 --mission MISSION", keys: "wp_id=WP01"},
	{line: "agent status emit WP01 --to approved --actor r1 --mission MISSION", keys: "new_lane=approved"},
	{line: "agent tasks status --mission MISSION", keys: "total_wps=1 by_lane.approved=1 weighted_percentage=80 done_count=0 stale_wps=0"},

	{line: "agent mission acceptance-verdict --mission MISSION --criterion FR-001 --result pass --verification-method manual_qa --actor r1", keys: "overall_verdict=pass"},
	{line: "accept --mission MISSION --diagnose", keys: "ready"},
	{line: "merge --mission MISSION --target main --dry-run", keys: "mission_slug target_branch=main strategy"},
	{line: "merge --mission MISSION --strategy squash --delete-branch --remove-worktree --yes", keys: "merged_wps=[WP01]"},
	{line: "agent mission check-prerequisites --mission login --resume-probe", keys: "resume_state=existing"},
	{line: "retrospect create --mission MISSION", keys: "record_path findings_status"},
	{line: "agent retrospect synthesize --mission MISSION", keys: "dry_run=true"},
	{line: "retrospect summary --limit 5", keys: "missions"},
	{line: "materialize --mission MISSION", keys: "files"},
}

func TestSpecKittysPromptsRun(t *testing.T) {
	t.Parallel()
	m := sandbox.Mission{Repo: newSandbox(t).Project()}
	decision := ""
	for _, step := range promptLines {
		if step.before != nil {
			step.before(m)
		}
		line := strings.NewReplacer("MISSION", m.Slug, "FOLDER", m.Folder(), "DECISION", decision).Replace(step.line)
		reply := m.Repo.Must(strings.Fields(line)...)
		for _, expected := range strings.Fields(step.keys) {
			key, value, hasValue := strings.Cut(expected, "=")
			equal(t, line+" has "+key, reply.Get(key) != "<absent>", true)
			if hasValue {
				equal(t, line+": "+key, reply.Get(key), value)
			}
		}
		switch {
		case strings.HasPrefix(line, "agent mission create"):
			m.Slug = reply.Get("mission_slug")
		case strings.HasPrefix(line, "agent decision open"):
			decision = reply.Get("decision_id")
		}
	}
}

// Every flag of Spec Kitty 3.2.6 that is not in the list of refusals is taken.
func TestSpecKittysFlagsAreTaken(t *testing.T) {
	t.Parallel()
	const model = " --model=m --profile=p --invocation-id=i"
	const closing = " D --rationale=r --resolved-by=p --actor=a --dry-run --mission=m"
	for _, line := range []string{
		"init name --ai=claude --non-interactive --yes",
		"upgrade --dry-run --force --yes -v --no-worktrees --project --no-nag",
		"implement WP01 --mission=m --base=b --recover --no-auto-commit --acknowledge-not-bulk-edit --actor=a",
		"accept --mission=m --mode=pr --actor=a --test=t --test=u --lenient --no-commit --diagnose --allow-fail --no-normalize-encoding",
		"merge --mission=m --strategy=rebase --target=b --push --dry-run --resume --abort --delete-branch --keep-branch --remove-worktree --keep-worktree",
		"merge --keep-workspace --context=c --allow-sparse-checkout --skip-review-artifact-check --note=n -y",
		"next --mission=m --agent=a --result=success --answer=a --decision-id=d --owned-checkout=c",
		"spec-commit file -m text --mission=m --target-branch=b",
		"dashboard --port=1",
		"agent context resolve --action=status --mission=m --wp-id=WP01 --agent=a",
		"agent mission create m --mission-type=t --target-branch=b --start-branch=b --topology=coord --pr-bound --branch-strategy=s --force-recreate-coordination-branch --owned-checkout=c",
		"agent mission check-prerequisites --mission=m --paths-only --include-tasks --resume-probe --require-tasks",
		"agent mission finalize-tasks --mission=m --validate-only --target-branch=b",
		"agent mission record-analysis --mission=m --input-file=- --agent=a",
		"agent mission acceptance-verdict --mission=m --criterion=c --result=pass --verification-method=v --actor=a --evidence=e",
		"agent mission acceptance-verdict --mission=m --negative-invariant=n --result=pass --description=d --verification-command=c --scope=s --no-execute",
		"agent tasks move-task WP01 --to=done --note=n --force --agent=a --assignee=a --shell-pid=1 --reviewer=r --review-feedback-file=f --approval-ref=r" + model,
		"agent tasks move-task WP01 --to=done --self-review-fallback --intended-reviewer=r --reviewer-failure-reason=r --done-override-reason=r --tracker-ref=t",
		"agent tasks move-task WP01 --to=done --skip-review-artifact-check --skip-pre-review-gate --no-auto-commit",
		"agent tasks mark-status T001 T002 --status=done --mission=m --no-auto-commit",
		"agent tasks status --mission=m --stale-threshold=5",
		"agent tasks add-history WP01 --note=n --agent=a --shell-pid=1",
		"agent tasks map-requirements --wp=WP01 --refs=r --batch=b --replace --tracker-ref=t --no-auto-commit",
		"agent action implement --agent=a --allow-sparse-checkout --acknowledge-not-bulk-edit" + model,
		"agent action review --agent=a" + model,
		"agent decision open --flow=plan --input-key=k --question=q --step-id=s --options=[] --actor=a --dry-run",
		"agent decision resolve --final-answer=a --other-answer" + closing,
		"agent decision defer" + closing,
		"agent decision cancel" + closing,
		"agent decision verify --no-fail-on-stale",
		"charter interview --defaults --profile=minimal --mission-type=t --mission-slug=m --selected-paradigms=p --selected-directives=d --available-tools=t",
		"charter generate --no-from-interview --profile=minimal --mission-type=t --template-set=s -f",
		"charter synthesize --adapter=generated --dry-run --prune --skip-code-evidence --skip-corpus",
		"charter context --include=i --include-all --mission-type=t --no-mark-loaded",
		"charter status --provenance",
		"retrospect create --mission=m --overwrite --update",
		"retrospect summary --project=p --limit=1 --since=2026-01-01 --filter=f --include-malformed --json-out=f",
		"agent retrospect synthesize --mission=m --apply --proposal-id=p --actor-id=a --fabricate-empty --json-out=f",
	} {
		_, err := cli.Recognize(strings.Fields(line))
		equal(t, "the error of "+line, err, nil)
	}
}

func TestSpecKittysOtherCommandsSayWhatToUse(t *testing.T) {
	t.Parallel()
	r := newSandbox(t).Project()
	before := r.Everything()
	for instead, lines := range map[string]string{
		"help mission create":          "specify login, intake plan.md",
		"help mission setup-plan":      "plan",
		"help finalize":                "tasks, validate-tasks, validate-encoding --fix",
		"help prompt":                  "research --force, agent context update-context",
		"charter context":              "profiles list, profile-invocation complete, doctrine, glossary list",
		"charter synthesize --dry-run": "charter bundle validate, charter synthesize --dry-run-evidence",
		"help task":                    "dispatch fix",
		"help mcp":                     "orchestrator-api list-ready",
		"upgrade --dry-run":            "migrate, upgrade --target=3.0.0",
		"version":                      "upgrade --cli, upgrade --agent-check, upgrade --agent-choice=never",
		"doctor":                       "verify-setup, doctor identity --fail-on=x, doctor mission-state --audit, doctor workspaces --fix, doctor command-files, doctor skills",
		"help check":                   "cutover-guard",
		"schema config":                "config",
		"help log":                     "invocations list, ops log",
		"help mission cancel":          "archive login, mission close",
		"help revert":                  "mission reopen",
		"help next":                    "mission run x, mission-type list, workflow",
		"help agents add":              "plugin build, regen",
		"status":                       "session-start, session-stop",
		"help merge":                   "lint a.py, merge-driver-event-log a b c, merge-driver-meta a b c",
		"help sync":                    "auth login, tracker, issue-search, issue-matrix",
		"help decision":                "agent decision verify --no-json",
		"help":                         "docs",
		"dashboard":                    "dashboard --open, dashboard --kill",
	} {
		for line := range strings.SplitSeq(lines, ", ") {
			reply := r.Kitty(strings.Fields(line)...)
			equal(t, line+": its code", reply.Get("error_code"), "USAGE")
			equal(t, line+": its hint", reply.Get("hint"), "git kitty "+instead)
			equal(t, line+" is known as Spec Kitty's", strings.HasPrefix(reply.Get("error"), "Spec Kitty's "), true)
		}
	}
	equal(t, "the repository", r.Everything(), before)
}
