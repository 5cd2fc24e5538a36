package rounds

import (
	"strings"
	"testing"
	"time"

	"github.com/git-kitty/git-kitty/pkg/internal/rules/transcript"
)

func TestTally(t *testing.T) {
	t.Parallel()
	const most = 2
	for _, c := range []struct {
		// Each letter of story is an implementer, an excuse, a conflict or a failed review.
		story                   string
		round                   int
		mayImplement, mayReview bool
	}{
		{story: "", round: 0, mayImplement: true, mayReview: true},
		{story: "ii", round: 2, mayReview: true},
		{story: "ieieie", round: 1, mayImplement: true, mayReview: true},
		{story: "iie", round: 2, mayImplement: true, mayReview: true},
		{story: "ci", round: 1, mayImplement: true, mayReview: true},
		{story: "ii" + strings.Repeat("ci", MostFreeConflicts-1) + "c", round: 2, mayImplement: true, mayReview: true},
		{story: "ii" + strings.Repeat("ci", MostFreeConflicts) + "c", round: 2, mayReview: true},
		{story: "iff", round: 1, mayImplement: true},
		{story: "iffi", round: 2, mayReview: true},
	} {
		var tally Tally
		for _, letter := range c.story {
			map[rune]func(){'i': tally.Implement, 'e': tally.Excuse, 'c': tally.Conflict, 'f': tally.FailReview}[letter]()
		}
		if tally.Round != c.round || tally.MayImplement(most) != c.mayImplement || tally.MayReview(most) != c.mayReview {
			t.Errorf("%q: got %+v, want %+v", c.story, tally, c)
		}
	}
}

func TestBackoff(t *testing.T) {
	t.Parallel()
	var b Backoff
	start := time.Unix(0, 0)
	for _, c := range []struct {
		at, until time.Duration
		succeeded bool
		goesOn    bool
	}{
		{at: 0, until: 2, goesOn: true},
		{at: 1, until: 2, goesOn: true}, // another agent has met the same
		{at: 2, until: 6, goesOn: true},
		{at: 61, until: 69},
		{at: 70, until: 72, succeeded: true, goesOn: true},
	} {
		if c.succeeded {
			b.Succeed()
		}
		goesOn := b.Fail(start.Add(c.at*time.Second), time.Minute)
		if goesOn != c.goesOn || b.Until.Sub(start) != c.until*time.Second {
			t.Errorf("at second %d: goes on %v, after %s", c.at, goesOn, b.Until.Sub(start))
		}
	}
}

func TestKind(t *testing.T) {
	t.Parallel()
	failure := func(status int) transcript.Summary {
		return transcript.Summary{Failure: &transcript.Failure{Status: status}}
	}
	acted := transcript.Summary{Acted: true}
	for name, c := range map[string]struct {
		ending Ending
		want   Kind
		isLost bool
	}{
		"a plain command ends":        {ending: Ending{}, want: Finished},
		"a plain command fails":       {ending: Ending{ExitCode: 1}, want: Crashed},
		"a plain command is missing":  {ending: Ending{ExitCode: 127}, want: Hopeless},
		"time runs out":               {ending: Ending{ExitCode: -1, TimedOut: true, Format: transcript.Claude}, want: Hopeless},
		"a preset with no JSON fails": {ending: Ending{ExitCode: 1, Format: transcript.Text}, want: Crashed},
		"a preset is missing":         {ending: Ending{ExitCode: 127, Format: transcript.Text}, want: LastingError, isLost: true},
		"a bad key":                   {ending: Ending{ExitCode: 1, Format: transcript.Claude, Summary: failure(401)}, want: LastingError},
		"a rate limit":                {ending: Ending{ExitCode: 1, Format: transcript.Claude, Summary: failure(429)}, want: PassingError},
		"an error with exit 0":        {ending: Ending{Format: transcript.OpenCode, Summary: failure(529)}, want: PassingError},
		"an error of no kind":         {ending: Ending{ExitCode: 1, Format: transcript.Gemini, Summary: failure(0)}, want: LastingError, isLost: true},
		"no JSON at all":              {ending: Ending{ExitCode: 2, Format: transcript.Codex}, want: LastingError, isLost: true},
		"it fails while at work":      {ending: Ending{ExitCode: 1, Format: transcript.Codex, Summary: acted}, want: LastingError},
		"it is killed while at work":  {ending: Ending{ExitCode: 137, Format: transcript.Codex, Summary: acted}, want: Crashed},
	} {
		if c.ending.Kind() != c.want || c.ending.HasLostConversation() != c.isLost {
			t.Errorf("%s: got kind %d, and a lost conversation is %v", name, c.ending.Kind(), c.ending.HasLostConversation())
		}
	}
}
