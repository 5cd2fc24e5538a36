package store

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// draftInputs is what a mission is read from while its ref has no plan.
type draftInputs struct {
	// Folder has no files until they are needed.
	plan.Folder
	from *Folder
	// stateInFolders is set if work packages sit in folders named for their states.
	stateInFolders bool
}

func (m *Mission) readDraft() (err error) {
	d := &m.draft
	if d.Files, err = d.from.Sources(plan.LanesFile); err != nil {
		return err
	}
	_, folders, err := d.from.List(plan.TasksDir)
	filed, _ := d.from.InStateFolders(folders) // upgrade reports what cannot be listed
	d.stateInFolders = slices.ContainsFunc(filed, func(name string) bool { return plan.CodeOf(name, nil) != "" })
	if err != nil || d.from.tree != "" {
		return err
	}
	data, err := d.from.Read(plan.LogFile)
	if len(data) > 0 {
		onDisk := logCopy{name: filepath.Join(d.from.Path, plan.LogFile), id: m.store.Repo.HashBlob(data), data: data}
		m.copies = append(slices.DeleteFunc(m.copies, func(c logCopy) bool { return c.id == onDisk.id }), onDisk)
	}
	return err
}

// InStateFolders returns the files in those of the given folders that are named
// for a state. One that cannot be listed is an error, and hides no other.
func (f *Folder) InStateFolders(folders []string) (names []string, err error) {
	for _, folder := range folders {
		if _, isState := status.ParseState(path.Base(folder)); isState {
			deeper, walkErr := f.Walk(folder)
			names, err = append(names, deeper...), cmp.Or(err, walkErr)
		}
	}
	return names, err
}
