// Package pendinglog bridges the moment between a task's landing and its record.
//
// A mission's landing commit carries its log, so moving the target is the whole
// transaction. None of our files lands with a task. Its log is put aside here before the
// target moves, and counts once the target has the commit, until the task's ref has it too.
package pendinglog

import (
	"encoding/json"
	"os"
	"path"
	"path/filepath"

	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
)

// Pending is a task's log as it will be once its target has a commit.
type Pending struct {
	Commit string `json:"commit"`
	Log    string `json:"log"`
}

// Write replaces whatever an earlier attempt has left for the task.
func Write(commonDir, missionID string, pending Pending) error {
	return files.WriteJSON(commonDir, fileOf(missionID), pending)
}

// Read returns nil if the task has none that can be read. reconcile then goes by git alone.
func Read(commonDir, missionID string) *Pending {
	data, err := os.ReadFile(filepath.Join(commonDir, fileOf(missionID)))
	var pending Pending
	if err != nil || json.Unmarshal(data, &pending) != nil {
		return nil
	}
	return &pending
}

// Remove is for a log that the task's ref has taken in.
func Remove(commonDir, missionID string) error { return files.Remove(commonDir, fileOf(missionID)) }

func fileOf(missionID string) string { return path.Join(places.PendingLogs, missionID+".json") }
