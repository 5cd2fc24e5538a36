package replicate

import "testing"

func TestMeeting(t *testing.T) {
	var (
		none      = side{empty: true}
		atTarget  = side{exists: true, empty: true}
		unchanged = side{exists: true, unchanged: true}
		grown     = side{exists: true}
		reset     = side{exists: true, dropped: true}
	)
	ahead := func(s side) side {
		s.hasOther = true
		return s
	}
	for _, c := range []struct {
		name string
		meeting
		want outcome
	}{
		{"the same", meeting{ours: grown, theirs: grown, same: true}, agree},
		{"new here", meeting{ours: grown, theirs: none}, send},
		{"new there", meeting{ours: none, theirs: grown}, follow},
		{"nothing in it yet", meeting{ours: atTarget, theirs: none}, leave},
		{"we went on", meeting{ours: ahead(grown), theirs: unchanged}, send},
		{"they went on", meeting{ours: unchanged, theirs: ahead(grown)}, follow},
		{"both went on", meeting{ours: grown, theirs: grown}, diverged},
		{"their claim lost", meeting{ours: grown, theirs: grown, theirsDead: true}, send},
		{"we dropped a commit", meeting{ours: reset, theirs: ahead(unchanged)}, send},
		{"we dropped everything", meeting{ours: side{exists: true, empty: true, dropped: true}, theirs: ahead(unchanged)}, send},
		{"our branch was made again", meeting{ours: atTarget, theirs: ahead(unchanged)}, follow},
		{"we rebased", meeting{ours: reset, theirs: unchanged}, send},
		{"they dropped a commit", meeting{ours: ahead(unchanged), theirs: reset}, follow},
		{"they built on what we dropped", meeting{ours: reset, theirs: ahead(grown)}, diverged},
		{"we built on what they dropped", meeting{ours: ahead(grown), theirs: reset}, diverged},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := c.decide(); got != c.want {
				t.Errorf("got outcome %d, want %d", got, c.want)
			}
		})
	}
}
