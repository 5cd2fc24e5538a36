package runs

import (
	"bytes"
	"cmp"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/transcript"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/usage"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// Turn is one call of an agent.
type Turn struct {
	Run     string  `json:"run"`
	Mission Mission `json:"mission"`
	// WP and WPID are empty for a turn that plans the mission.
	WP    status.Code  `json:"wp_id"`
	WPID  status.ID    `json:"wp_uid"`
	Role  string       `json:"role"`
	Round int          `json:"round"`
	Agent status.Actor `json:"agent"`
	// Preset is "" for a plain command line.
	Preset string            `json:"preset"`
	Format transcript.Format `json:"format"`
	Dir    string            `json:"dir"`
	// Log is the name of its output, as for project.OutputFile.
	Log   string    `json:"log"`
	Began time.Time `json:"began"`
	Ended time.Time `json:"ended,omitzero"`

	// Conversation is the one that it resumed and, once it has ended, the one that it was in.
	Conversation string `json:"conversation,omitempty"`
	// Reported is what the agent has last said that it used in that conversation.
	Reported usage.Usage `json:"reported,omitzero"`
}

func (t Turn) reader() *transcript.Reader { return &transcript.Reader{Format: t.Format, Dir: t.Dir} }

const turnsFolder = "turns"

func turnsFile(missionID string, wp status.ID) string {
	return path.Join(places.Output, missionID, turnsFolder, cmp.Or(string(wp), "plan")+".json")
}

// Turns returns a work package's, or with no id those that have planned the mission, oldest first.
func (g Registry) Turns(missionID string, wp status.ID) []Turn {
	var turns []Turn
	files.ReadJSON(filepath.Join(g.CommonDir, turnsFile(missionID, wp)), &turns)
	return turns
}

// Latest returns the last of Turns, or nil.
func (g Registry) Latest(missionID string, wp status.ID) *Turn {
	turns := g.Turns(missionID, wp)
	if len(turns) == 0 {
		return nil
	}
	return &turns[len(turns)-1]
}

// AllTurns returns a mission's or, with no id, the whole clone's, oldest first.
func (g Registry) AllTurns(missionID string) []Turn {
	pattern := path.Join(places.Output, cmp.Or(missionID, "*"), turnsFolder, "*.json")
	names, _ := fs.Glob(os.DirFS(g.CommonDir), pattern) // an id has none of a pattern's signs
	var all []Turn
	for _, name := range names {
		var turns []Turn
		files.ReadJSON(filepath.Join(g.CommonDir, name), &turns)
		all = append(all, turns...)
	}
	slices.SortStableFunc(all, func(a, b Turn) int { return a.Began.Compare(b.Began) })
	return all
}

// Note adds a turn, or brings it up to date. Only the run that has its mission may call it.
func (g Registry) Note(turn Turn) error {
	turns := g.Turns(turn.Mission.ID, turn.WPID)
	i := slices.IndexFunc(turns, func(other Turn) bool { return other.Log == turn.Log })
	if i < 0 {
		turns = append(turns, turn)
	} else {
		turns[i] = turn
	}
	return files.WriteJSON(g.CommonDir, turnsFile(turn.Mission.ID, turn.WPID), turns)
}

// IsRunning reports whether a turn's agent is at work.
func (g Registry) IsRunning(turn Turn) bool { return turn.Ended.IsZero() && g.IsAlive(turn.Run) }

// OutputFile returns where a turn's output is.
func (g Registry) OutputFile(turn Turn) string {
	return filepath.Join(g.CommonDir, places.OutputFile(turn.Mission.ID, turn.Log))
}

// LastOutput returns when a turn last printed anything, or else when it began.
func (g Registry) LastOutput(turn Turn) time.Time {
	info, err := os.Stat(g.OutputFile(turn))
	if err != nil {
		return turn.Began
	}
	return info.ModTime()
}

// LastLine returns the latest line for people that a turn has printed, or "".
func (g Registry) LastLine(turn Turn) string {
	const mostRead = 64 << 10
	file, err := os.Open(g.OutputFile(turn))
	if err != nil {
		return ""
	}
	defer file.Close()
	_, err = file.Seek(-mostRead, io.SeekEnd)
	isCut := err == nil
	end, _ := io.ReadAll(file) // what has been read will do
	if isCut {
		_, end, _ = bytes.Cut(end, []byte("\n"))
	}
	lines, _ := turn.reader().ReadAll(end)
	if len(lines) == 0 {
		return ""
	}
	return lines[len(lines)-1]
}
