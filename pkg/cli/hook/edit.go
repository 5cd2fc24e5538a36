package hook

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/guard"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// editRefused is the exit code by which a coding agent knows a refusal.
const editRefused = 2

// editCall is what a coding agent says on stdin before it writes a file.
type editCall struct {
	Dir   string `json:"cwd"`
	Input struct {
		File     string `json:"file_path"`
		Notebook string `json:"notebook_path"`
	} `json:"tool_input"`
}

func preEdit(s *store.Store) error {
	var call editCall
	if err := json.NewDecoder(os.Stdin).Decode(&call); err != nil {
		return err
	}
	file := cmp.Or(call.Input.File, call.Input.Notebook)
	if file == "" {
		return nil
	}
	if !filepath.IsAbs(file) {
		file = filepath.Join(call.Dir, file)
	}
	file, err := filepath.Abs(file)
	if err != nil {
		return err
	}
	// A token would go stale if the plan were finalized again.
	selector := binding.Selector{Mission: os.Getenv("KITTY_MISSION"), WP: os.Getenv("KITTY_WP")}
	m, wp, err := selector.FindQuietly(s)
	if err != nil {
		return err
	}
	return guard.Edit(s, m, wp, file)
}
