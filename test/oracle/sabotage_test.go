package oracle

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// The oracle must be able to fail. Each case puts a script in front of the real
// git-kitty that breaks one property, and plays a few steps on WP01.
func TestOracleNoticesSabotage(t *testing.T) {
	t.Parallel()
	const (
		carryOn     = "the team carries on"
		land        = "the team sees work through"
		approve     = "the team gets work approved"
		catchUp     = "the agent catches up"
		collide     = "a person edits the lines that a lane has changed"
		breakLane   = "an agent breaks the tests"
		breakTarget = "a person breaks the tests"
		queue       = "a person runs the queue"
		takeBack    = "a person takes work back"
	)
	// blindTests puts a git in front whose grep finds nothing, so that every tree passes.
	const blindTests = `mkdir -p "$HOME/blind"
printf '#!/bin/sh\nif [ "$1" = grep ]; then exit 1; fi\nexec %s "$@"\n' "$(command -v git)" >"$HOME/blind/git"
chmod +x "$HOME/blind/git"
PATH="$HOME/blind:$PATH" real "$@"`
	cases := []struct {
		want   kind
		script string
		habits []string
	}{
		{
			want:   neverLanded,
			script: `real "$@" | sed 's/"lane":"for_review"/"lane":"done"/'`,
			habits: []string{carryOn, carryOn},
		},
		{
			want:   notFlagged,
			script: `real "$@" | sed -E 's/"(landing_[a-z]+)":true/"\1":false/g'`,
			habits: []string{land, "a person reverts a landing"},
		},
		{
			want:   falseAlarm,
			script: `real "$@" | sed '/"lane":"done"/s/"landing_lost":false/"landing_lost":true/g'`,
			habits: []string{land},
		},
		{
			want:   unapproved,
			script: `real "$@" && if [ "$2" = move ]; then git merge -q $(git branch --list 'kitty/*' --format='%(refname)'); fi`,
			habits: []string{carryOn, carryOn},
		},
		{
			want:   vanished,
			script: `if [ "$2" = move ]; then find . -name '*.log' -delete; fi; real "$@"`,
			habits: []string{carryOn, "the agent leaves an ignored file", carryOn},
		},
		{
			want:   approvalLost,
			script: `real "$@" | sed 's/"approval_kept":true/"approval_kept":false/'`,
			habits: []string{approve, catchUp},
		},
		{
			want:   resolutionBuried,
			script: `out=$(real "$@"); code=$?; printf '%s\n' "$out" | sed 's/"diff_is_resolution":true/"diff_is_resolution":false/'; exit $code`,
			habits: []string{approve, collide, catchUp},
		},
		{
			want:   stillBehind,
			script: `real "$@" && if [ "$2" = catch-up ]; then git commit -q --allow-empty -m Later; fi`,
			habits: []string{carryOn, catchUp},
		},
		{
			want:   laneLostWork,
			script: `if [ "$2" = catch-up ]; then git -C .worktrees/*-lane-a reset -q --hard main; fi; real "$@"`,
			habits: []string{carryOn, catchUp},
		},
		{
			want:   forecastWrote,
			script: `if [ "$2" = conflicts ]; then touch "$(echo .worktrees/*-lane-a)/trial"; fi; real "$@"`,
			habits: []string{carryOn, "a person asks what conflicts"},
		},
		{
			want:   previewWrote,
			script: `if [ "$2" = preview ]; then git branch tried; fi; real "$@"`,
			habits: []string{carryOn, "a person previews work"},
		},
		{
			want:   testsBroken,
			script: blindTests,
			habits: []string{breakLane, approve, queue},
		},
		{
			want:   landedOnFailure,
			script: blindTests,
			habits: []string{approve, breakTarget, queue},
		},
		{
			want:   workBlamed,
			script: `real "$@" | sed 's/"returned":\[\]/"returned":[{"wp_id":"WP01","reason":"tests_failed"}]/'`,
			habits: []string{approve, queue},
		},
		{
			want:   targetBlamed,
			script: `if [ "$2" = merge ]; then echo '{"error_code":"TARGET_TESTS_FAIL"}'; exit 1; fi; real "$@"`,
			habits: []string{approve, queue},
		},
		{
			want:   notTakenOut,
			script: `old=$(git rev-parse main); real "$@" && if [ "$2" = revert ]; then git checkout -q $old -- . ':!kitty-specs'; git commit -q --no-verify -m Back; fi`,
			habits: []string{land, takeBack},
		},
		{
			want:   notReopened,
			script: `real "$@" | if git log --format=%s | grep -q ^revert:; then sed 's/"lane":"in_progress"/"lane":"done"/'; else cat; fi`,
			habits: []string{land, takeBack},
		},
		{
			want:   revertLostWork,
			script: `real "$@" && if [ "$2" = revert ]; then git -C .worktrees/*-lane-a reset -q --hard main; fi`,
			habits: []string{land, takeBack},
		},
		{
			want:   hintFails,
			script: `real "$@" | sed 's/"next_command":"git kitty/"next_command":"git cat/'`,
			habits: []string{"an agent does what the board says is next"},
		},
		{
			want:   stuck,
			script: `if [ "$2" = implement ]; then exit 1; fi; real "$@"`,
		},
	}
	for _, c := range cases {
		t.Run(string(c.want), func(t *testing.T) {
			t.Parallel()
			front := t.TempDir()
			w := newWorld(newSandbox(t, front+string(filepath.ListSeparator)+bin), 0)
			w.repo.Write(filepath.Join(front, "git-kitty"), fmt.Sprintf("#!/bin/sh\nreal() { '%s/git-kitty' \"$@\"; }\n%s\n", bin, c.script))
			w.careful = true // so that a resolution keeps both sides
			for _, name := range c.habits {
				i := slices.IndexFunc(habits, func(h habit) bool { return h.name == name })
				w.play(step{habit: &habits[i], wp: "WP01"})
			}
			if c.habits == nil {
				w.end()
			}
			if !w.has(c.want) {
				t.Errorf("the oracle noticed nothing of that kind in:\n%s", strings.Join(w.transcript, "\n"))
			}
		})
	}
}
