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
		carryOn = "the team carries on"
		land    = "the team sees work through"
	)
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
