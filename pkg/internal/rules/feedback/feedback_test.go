package feedback

import (
	"strings"
	"testing"
	"time"

	"github.com/git-kitty/git-kitty/pkg/internal/forge"
)

func TestWeigh(t *testing.T) {
	noon := time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	approval := forge.Review{ID: "1", By: "ann", At: noon, Commit: "new", Approves: true}
	oldApproval := forge.Review{ID: "1", By: "ann", At: noon, Commit: "old", Approves: true}
	objection := forge.Review{ID: "2", By: "bob", At: noon, Commit: "new"}
	oldObjection := forge.Review{ID: "2", By: "bob", At: noon, Commit: "old"}
	outsider := forge.Review{ID: "3", By: "eve", At: noon, Commit: "new", FromOutsider: true}
	lint := []forge.Failure{{Name: "lint"}}
	reviews := func(all ...forge.Review) forge.Feedback { return forge.Feedback{Reviews: all} }

	for name, c := range map[string]struct {
		said forge.Feedback
		work Work
		want string
	}{
		"an approval":                        {said: reviews(approval), want: "approved by ann"},
		"of another commit":                  {said: reviews(oldApproval), want: "nothing"},
		"heard before":                       {said: reviews(approval), work: Work{Heard: []string{"review 1"}}, want: "nothing"},
		"an objection outranks it":           {said: reviews(approval, objection), want: "returned by bob"},
		"also once it has been heard":        {said: reviews(approval, objection), work: Work{Heard: []string{"review 2"}}, want: "nothing"},
		"but not if it was to earlier work":  {said: reviews(approval, oldObjection), work: Work{Heard: []string{"review 2"}}, want: "approved by ann"},
		"an outsider has no say":             {said: reviews(approval, outsider), want: "approved by ann"},
		"a failed check":                     {said: forge.Feedback{Reviews: []forge.Review{approval}, Failures: lint}, want: "returned by "},
		"that has been heard":                {said: forge.Feedback{Failures: lint}, work: Work{Heard: []string{"check new lint"}}, want: "nothing"},
		"of work that has been replaced":     {said: forge.Feedback{Failures: lint}, work: Work{IsSuperseded: true}, want: "nothing"},
		"an approval from before the return": {said: reviews(approval), work: Work{ReturnedAt: noon.Add(time.Minute)}, want: "nothing"},
		"one from the same second":           {said: reviews(approval), work: Work{ReturnedAt: noon.Add(time.Millisecond)}, want: "approved by ann"},
		"merged despite an objection":        {said: Approvals(reviews(approval, objection)), want: "approved by ann"},
	} {
		c.work.Head, c.work.Commits = "new", []string{"new"}
		outcome := Weigh(c.said, c.work)
		got := "nothing"
		if outcome.Approval != nil {
			got = "approved by " + outcome.Approval.By
		}
		if outcome.Objection != "" {
			got = "returned by " + outcome.Objector
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAnObjectionIsFitForAPrompt(t *testing.T) {
	comments := []forge.Comment{{Path: "a.go", Line: 3, Body: "Why\x1b[2J?"}, {Path: "b.go", Body: strings.Repeat("é", 1<<20)}}
	note := Weigh(forge.Feedback{Reviews: []forge.Review{{By: "bob", Comments: comments}}}, Work{}).Objection
	if !strings.HasPrefix(note, "bob asks for changes.\n\na.go:3: Why\\x1b[2J?\n\nb.go: é") || len(note) > 33<<10 {
		t.Errorf("got %d bytes: %.80q", len(note), note)
	}
}
