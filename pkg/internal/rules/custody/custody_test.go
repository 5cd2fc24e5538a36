package custody

import (
	"slices"
	"testing"
)

func TestOurs(t *testing.T) {
	const lane = "kitty/mission-m-lane-a"
	for name, c := range map[string]struct {
		w    Worktree
		want bool
	}{
		"a lane":                          {Worktree{Record: "m-lane-a", Folder: "m-lane-a", Branch: lane, BoundTo: "m"}, true},
		"a lane off its branch":           {Worktree{Record: "m-lane-a", Folder: "m-lane-a", BoundTo: "m"}, true},
		"a lane after git worktree move":  {Worktree{Record: "m-lane-a", Branch: lane, BoundTo: "m"}, true},
		"a lane without its binding":      {Worktree{Record: "m-lane-a", Folder: "m-lane-a", Branch: lane}, true},
		"an older Spec Kitty's":           {Worktree{Record: "m-WP01", Folder: "m-WP01", Branch: "m-WP01"}, true},
		"a merge's":                       {Worktree{Record: "merge", Folder: "merge", ForMerge: true}, true},
		"one whose making was cut short":  {Worktree{Record: "merge", Folder: "merge", Empty: true}, true},
		"a person's on the lane's branch": {Worktree{Record: "mine", Branch: lane}, false},
		"a person's that was bound":       {Worktree{Record: "mine", Branch: lane, BoundTo: "m"}, false},
		"a person's beside ours":          {Worktree{Record: "mine", Folder: "mine", Branch: lane}, false},
		"a person's named for its branch": {Worktree{Record: "fix", Folder: "fix", Branch: "fix"}, false},
		"a person's named merge":          {Worktree{Record: "merge", Folder: "merge"}, false},
		"a person's named like a lane":    {Worktree{Record: "m-lane-a1", Branch: lane}, false},
		"a person's without files":        {Worktree{Record: "mine", Empty: true}, false},
	} {
		if got := Ours(c.w); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestSort(t *testing.T) {
	save, drop := Sort([]Loose{
		{Path: "build", Size: Allowance + 1, SavedBefore: true},
		{Path: "data", Size: Allowance + 1},
		{Path: ".env", Size: 10, SavedBefore: true},
		{Path: "a.o", Size: Allowance / 2, SavedBefore: true},
		{Path: "b.o", Size: Allowance / 2, SavedBefore: true},
		{Path: "copied", Size: 10, InMain: true},
		{Path: "empty"},
		{Path: "node_modules", Cache: true},
	})
	if want := []string{".env", "a.o", "data"}; !slices.Equal(save, want) {
		t.Errorf("saved %q, want %q", save, want)
	}
	if want := []string{"b.o", "build", "node_modules"}; !slices.Equal(drop, want) {
		t.Errorf("dropped %q, want %q", drop, want)
	}
}
