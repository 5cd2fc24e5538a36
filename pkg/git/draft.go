package git

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/failpoint"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
)

// Sides asks for the change from Base to Theirs to be merged into Ours. They are trees or commits.
type Sides struct {
	Base, Ours, Theirs OID
	// OurName and TheirName, if set, label the conflict markers.
	OurName, TheirName string
	// In, if set, is the worktree whose attributes apply, and where merge drivers run.
	In *Worktree
}

// Stages are the versions of a path that conflicts. A side that lacks it has the zero Entry.
type Stages struct{ Base, Ours, Theirs Entry }

// Draft is a merge as git would leave it in a worktree. A scratch handle's names the paths that conflict, and no more.
type Draft struct {
	// Tree has conflict markers.
	Tree      OID
	Conflicts map[string]Stages
}

// Paths returns those that conflict, in order.
func (d Draft) Paths() []string { return slices.Sorted(maps.Keys(d.Conflicts)) }

// Draft merges without changing any worktree.
func (r *Repo) Draft(sides Sides) (Draft, error) {
	if r.isScratch {
		return r.db.forecast(sides.Base, sides.Ours, sides.Theirs)
	}
	return r.draftByGit(sides, mergeSettings)
}

func (r *Repo) draftByGit(sides Sides, settings []string) (Draft, error) {
	ours, err := r.onBase(sides.Base, sides.Ours, "ours")
	if err != nil {
		return Draft{}, err
	}
	theirs, err := r.onBase(sides.Base, sides.Theirs, "theirs")
	if err != nil {
		return Draft{}, err
	}
	args := []string{"merge-tree", "--write-tree", "--no-messages", "-z", string(ours), string(theirs)}
	out, err := r.commandIn(sides.In, slices.Concat(settings, args)...).run()
	fields := records(out)
	conflicts := exitCode(err) == 1 && len(fields) > 0
	if err != nil && !conflicts {
		return Draft{}, err
	}
	draft := Draft{Tree: OID(fields[0]), Conflicts: parseStages(fields[1:])}
	if sides.OurName == "" {
		return draft, nil
	}
	if draft.Tree, err = r.relabel(draft, map[OID]string{ours: sides.OurName, theirs: sides.TheirName}); err != nil {
		return Draft{}, err
	}
	return r.renameDisplaced(draft, map[OID]string{ours: "HEAD", theirs: strings.ReplaceAll(sides.TheirName, "/", "_")})
}

// renameDisplaced gives a file that a folder has pushed aside the name that git merge would, PATH~SIDE, in place of PATH~ID.
func (r *Repo) renameDisplaced(draft Draft, names map[OID]string) (_ Draft, err error) {
	edits := map[string]Entry{}
	for _, path := range draft.Paths() {
		for id, name := range names {
			original, isDisplaced := strings.CutSuffix(path, "~"+string(id))
			if !isDisplaced {
				continue
			}
			renamed := original + "~" + name
			there, err := r.Entry(draft.Tree, renamed)
			if err != nil {
				return Draft{}, err
			}
			if there.ID != "" {
				continue
			}
			if edits[renamed], err = r.Entry(draft.Tree, path); err != nil {
				return Draft{}, err
			}
			edits[path] = Entry{}
			draft.Conflicts[renamed] = draft.Conflicts[path]
			delete(draft.Conflicts, path)
		}
	}
	draft.Tree, err = r.EditTree(draft.Tree, edits)
	return draft, err
}

// commandIn returns one that runs in a worktree or, if that is nil, in the current one.
func (r *Repo) commandIn(w *Worktree, args ...string) command {
	if w == nil {
		return r.command(args...)
	}
	return command{dir: w.Path, args: args}
}

// parseStages reads records of the form MODE ID STAGE<tab>PATH.
func parseStages(records []string) map[string]Stages {
	conflicts := map[string]Stages{}
	for _, record := range records {
		about, path, _ := strings.Cut(record, "\t")
		fields := strings.Fields(about)
		mode, _ := strconv.ParseUint(fields[0], 8, 32) // git wrote it
		entry := Entry{ID: OID(fields[1]), Mode: uint32(mode)}
		stages := conflicts[path]
		switch fields[2] {
		case "1":
			stages.Base = entry
		case "2":
			stages.Ours = entry
		default:
			stages.Theirs = entry
		}
		conflicts[path] = stages
	}
	return conflicts
}

// relabel returns a draft's tree with names on its markers, where git has put the ids of our wrapping commits.
func (r *Repo) relabel(draft Draft, names map[OID]string) (OID, error) {
	edits := map[string]Entry{}
	for path := range draft.Conflicts {
		entry, err := r.Entry(draft.Tree, path)
		if err != nil {
			return "", err
		}
		if !entry.IsFile() {
			continue
		}
		content, err := r.Blob(path, entry.ID)
		if fault.Is(err, fault.InputTooLarge) { // the ids will do
			continue
		}
		if err != nil {
			return "", err
		}
		for id, name := range names {
			content = bytes.ReplaceAll(content, []byte(id), []byte(name))
		}
		blob, err := r.WriteBlob(content)
		if err != nil {
			return "", err
		}
		edits[path] = Entry{ID: blob.ID, Mode: entry.Mode}
	}
	return r.EditTree(draft.Tree, edits)
}

// Attributes returns one attribute of each path, as git check-attr words it.
// The attributes are those of a worktree or, if that is nil, of the current one.
func (r *Repo) Attributes(in *Worktree, name string, paths []string) (map[string]string, error) {
	c := r.commandIn(in, "check-attr", "-z", "--stdin", name)
	c.stdin = strings.Join(paths, "\x00")
	out, err := c.run()
	values := map[string]string{}
	for record := range slices.Chunk(strings.Split(out, "\x00"), 3) { // PATH ATTRIBUTE VALUE
		if len(record) == 3 {
			values[record[0]] = record[2]
		}
	}
	return values, err
}

// LeaveMerge puts a draft in the files and the index as an ordinary merge of a commit,
// which git commit concludes and git merge --abort undoes. It fails, changing nothing,
// rather than touch an uncommitted file. If it is cut short, it is taken back.
func (w *Worktree) LeaveMerge(draft Draft, merging OID, message string) error {
	if err := w.requireExists(); err != nil {
		return err
	}
	drafted, err := w.repo.WriteCommit(draft.Tree, "A merge with conflicts", time.Unix(0, 0))
	if err != nil {
		return err
	}
	describe := func() (attempt, error) {
		state, err := w.beforeCheckout(drafted)
		return attempt{Checkout: state, Merge: true}, err
	}
	return w.try(describe, func() error {
		// read-tree takes a file whose time has changed for an edited one.
		if _, err := run(w.Path, "update-index", "-q", "--refresh"); err != nil {
			return err
		}
		if _, err := run(w.Path, "read-tree", "-m", "-u", "--no-recurse-submodules", "HEAD", string(drafted)); err != nil {
			return err
		}
		if err := w.stageConflicts(draft); err != nil {
			return err
		}
		return w.AwaitCommit(merging, message)
	})
}

func (w *Worktree) stageConflicts(draft Draft) error {
	if err := failpoint.Reach("stage conflicts"); err != nil {
		return err
	}
	var list strings.Builder
	for _, path := range draft.Paths() {
		stages := draft.Conflicts[path]
		fmt.Fprintf(&list, "0 %s\t%s\x00", w.repo.zeroID(), path)
		for i, entry := range []Entry{stages.Base, stages.Ours, stages.Theirs} {
			if entry.ID != "" {
				fmt.Fprintf(&list, "%o %s %d\t%s\x00", entry.Mode, entry.ID, i+1, path)
			}
		}
	}
	_, err := command{dir: w.Path, args: []string{"update-index", "-z", "--index-info"}, stdin: list.String()}.run()
	return err
}

// undoMerge takes back a LeaveMerge that did not get as far as naming the commit.
func (w *Worktree) undoMerge(state *checkoutState) error {
	if len(w.MergeHeads()) > 0 {
		return nil
	}
	unmerged, err := w.Unmerged()
	if err != nil {
		return err
	}
	if err := w.unstage(unmerged); err != nil {
		return err
	}
	if err := w.undoCheckout(state); err != nil {
		return err
	}
	return files.Remove(w.GitDir, "MERGE_MSG")
}

// ShowOurs gives the files of some conflicts our side's content. They stay unmerged.
func (w *Worktree) ShowOurs(paths []string) error {
	_, err := onPaths(w.Path, paths, "checkout", "--quiet", "--ours").run()
	return err
}

// ShowConflicts gives the files of some conflicts their markers again.
func (w *Worktree) ShowConflicts(paths []string) error {
	_, err := onPaths(w.Path, paths, "checkout", "--quiet", "--merge").run()
	return err
}

// ConcludeMerge moves the branch to a commit that holds what the merge has staged, and ends the merge.
// It runs none of the hooks of a commit.
func (w *Worktree) ConcludeMerge(commit OID) error {
	return w.try(nothingToUndo, func() error {
		_, err := run(w.Path, "reset", "--quiet", "--no-refresh", "--no-recurse-submodules", string(commit))
		return err
	})
}

// CommitMerge commits an unfinished merge as it is staged, with the message that it has. The user's hooks run.
func (w *Worktree) CommitMerge() error {
	return w.try(nothingToUndo, func() error {
		_, err := run(w.Path, "commit", "--quiet", "--no-edit", "--cleanup=strip")
		return explainIdentity(err)
	})
}
