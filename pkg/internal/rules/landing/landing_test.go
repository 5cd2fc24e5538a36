package landing

import "testing"

func TestJudge(t *testing.T) {
	var (
		all    = Census{Present: 2}
		none   = Census{Missing: 2}
		half   = Census{Present: 1, Missing: 1}
		edited = Census{Present: 1, Edited: 1}

		matched  = &Arrival{Commit: "L", Files: all, Vouched: true}
		ancestor = func(files Census) *Arrival { return &Arrival{Commit: "L", Files: files} }

		revert     = Step{Commit: "R", Files: none, Reverts: []string{"L"}, RevertsWork: true}
		handUndone = Step{Commit: "R", Files: none}
		moved      = Step{Commit: "M", Files: none, MovesWork: true}
		deleted    = Step{Commit: "W", Files: none, OtherWork: true}
		edit       = Step{Commit: "E", Files: edited}
	)
	done := func(now Census, later ...Step) Facts {
		return Facts{Done: true, Arrival: matched, Later: later, Now: now}
	}
	open := func(now Census, later ...Step) Facts { return Facts{Arrival: matched, Later: later, Now: now} }

	for _, c := range []struct {
		name       string
		facts      Facts
		want       State
		revertedBy string
	}{
		{"no evidence", Facts{}, Absent, ""},
		{"no evidence, in a clone that cannot look", Facts{Blind: "shallow"}, Unclear, ""},
		{"done, and reset away", Facts{Done: true}, Lost, ""},
		{"done, in a clone that cannot look", Facts{Done: true, Blind: "shallow"}, Unclear, ""},

		{"merged", Facts{Arrival: ancestor(all), Now: all}, Landed, ""},
		{"merged with a conflict resolved", Facts{Arrival: ancestor(edited), Now: edited}, Landed, ""},
		{"an ancestor without its change", Facts{Arrival: ancestor(none), Now: none}, Absent, ""},
		{"an ancestor with half of its change", Facts{Arrival: ancestor(half), Now: half}, Unclear, ""},
		{"picked and reverted", open(none, handUndone), Reverted, "R"},
		{"picked, and moved away", open(none, moved), Absent, ""},
		{"arrived with the work that deletes it", open(none, deleted), Landed, ""},

		{"edited later", done(edited, edit), Landed, ""},
		{"one of its files deleted later", done(half, Step{Commit: "E", Files: half}), Landed, ""},
		{"moved to another file", done(none, moved), Landed, ""},
		{"moved, and something else reverted", done(none, moved, Step{Commit: "R", Files: none, Reverts: []string{"X"}}), Landed, ""},
		{"moved, and then reverted", done(none, moved, revert), Reverted, "R"},
		{"deleted by later work", done(none, deleted), Landed, ""},
		{"replaced before it arrived", Facts{Done: true, Arrival: &Arrival{Files: none, Vouched: true}, Now: none}, Landed, ""},
		{"reverted", done(none, revert), Reverted, "R"},
		{"undone by hand", done(none, handUndone), Reverted, "R"},
		{"reverted with other commits", done(none, Step{Commit: "R", Files: none, Reverts: []string{"X"}}), Reverted, "R"},
		{"reverted through a conflict", done(edited, edit, Step{Commit: "R", Files: edited, RevertsWork: true}), Reverted, "R"},
		{"reverted, and those lines edited", done(edited, revert, edit), Reverted, "R"},
		{"left out by a merge", done(none), Reverted, ""},
		{"reverted, and applied again", done(edited, revert, Step{Commit: "A", Files: all}, edit), Landed, ""},
		{"the revert reverted", done(edited, revert, edit, Step{Commit: "A", Files: edited, Reverts: []string{"R"}}), Landed, ""},
		{"reverted on a branch that did not keep it", done(all, revert), Landed, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := Judge(c.facts)
			if got.State != c.want || got.RevertedBy != c.revertedBy {
				t.Errorf("got %s by %q, want %s by %q", got.State, got.RevertedBy, c.want, c.revertedBy)
			}
		})
	}
}
