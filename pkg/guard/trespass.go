package guard

import (
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/owners"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/project"
)

// noteTrespass warns a task that may change any file when it changes those that other work owns.
func (j *judge) noteTrespass(changes []git.Change) {
	mayChangeAnyFile := j.m.Plan.Task && j.wp.Unscoped
	if !mayChangeAnyFile || j.enforce == project.EnforceOff {
		return
	}
	entries, _ := owners.Elsewhere(j.m, git.Paths(changes)) // it is only advice
	for _, entry := range entries {
		j.s.Note(fault.Warn(fault.CrossMissionOverlap, "this task changes %s, which %s owns; the two may conflict when they land",
			text.List(entry.Paths), spell.Name(entry.Mission, entry.WP)))
	}
}
