package workflow

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/interrupt"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// folderChange is one commit of a mission's files, with its log, where its home is checked out.
type folderChange struct {
	s        *store.Store
	tx       *store.Tx
	checkout *git.Worktree
	// files is the content to commit, by repository path; nil for a file that is to stay as it is.
	files map[string][]byte
	// before is what each file that was written held; nil if it was not there.
	before map[string][]byte
}

// commit writes the files and commits those that differ from HEAD. With
// wholeFolder that includes all else in the mission's folder, and the log goes
// along only if there is anything to go with. On failure the files are restored.
func (f *folderChange) commit(subject string, wholeFolder bool) (commit git.OID, err error) {
	release, err := f.s.Lock(project.CheckoutLock)
	if err != nil {
		return "", err
	}
	defer release()
	if err := f.recover(); err != nil {
		return "", err
	}
	if len(f.checkout.MergeHeads()) > 0 {
		return "", unfinishedMerge(f.checkout.Path)
	}
	head, err := f.checkout.Head()
	if err != nil {
		return "", err
	}
	defer interrupt.Hold()()
	f.before = map[string][]byte{}
	defer func() {
		if err != nil && !f.committedSince(head) {
			f.restore()
		}
	}()
	for _, name := range slices.Sorted(maps.Keys(f.files)) {
		if f.files[name] == nil {
			continue
		}
		if err := f.write(name, f.files[name]); err != nil {
			return "", err
		}
	}
	if wholeFolder && !f.tx.Changed() {
		if paths, err := f.changed(wholeFolder); len(paths) == 0 {
			return "", err
		}
	}
	if err := f.writeLog(); err != nil {
		return "", err
	}
	paths, err := f.changed(wholeFolder)
	if len(paths) == 0 {
		return "", err
	}
	message := workspace.WithTrailers(subject, f.tx.Mission, nil)
	commit, err = f.checkout.CommitPaths(message, paths)
	if errors.Is(err, git.ErrReformatted) {
		commit, err = f.checkout.CommitPaths(message, paths)
	}
	if fault.Is(err, fault.GitFailed) {
		return "", fault.From(err).Try(text.Command("git", "-C", f.checkout.Path, "status"))
	}
	return commit, err
}

// recover clears up after a command that was killed in the checkout. Its git
// may have gone on to commit since the mission was read, which is then read again.
func (f *folderChange) recover() error {
	if !f.checkout.Interrupted() {
		return nil
	}
	if err := f.checkout.Recover(); err != nil {
		return err
	}
	return git.ErrRaced
}

func (f *folderChange) writeLog() error {
	name := path.Join(f.tx.Plan.Dir(), plan.LogFile)
	tracked, err := f.read(name)
	if err != nil {
		return err
	}
	if f.files[name], err = f.tx.Copy(tracked); err != nil {
		return err
	}
	return f.write(name, f.files[name])
}

func (f *folderChange) read(name string) ([]byte, error) {
	if err := files.Confine(f.checkout.Path, name); err != nil {
		return nil, err
	}
	return files.ReadOptional(filepath.Join(f.checkout.Path, name))
}

func (f *folderChange) write(name string, data []byte) (err error) {
	if f.before[name], err = f.read(name); err != nil {
		delete(f.before, name)
		return err
	}
	files.RemoveTemporaries(f.checkout.Path, name)
	return files.Write(f.checkout.Path, name, data)
}

// committedSince reports whether git made the commit although it failed, as
// it does when it is interrupted in the user's post-commit hook.
func (f *folderChange) committedSince(before git.OID) bool {
	head, _ := f.checkout.Head() // what cannot be read is not committed
	if head == before {
		return false
	}
	name := path.Join(f.tx.Plan.Dir(), plan.LogFile)
	log, _ := f.s.Repo.ReadFile(head, name) // likewise
	return log != nil && bytes.Equal(text.Normalize(log), text.Normalize(f.files[name]))
}

// restore does what it can; the failure that led here is the one to report. A
// file that a hook or a person has changed since we wrote it is theirs, but the
// log must not keep events that never happened.
func (f *folderChange) restore() {
	for name, data := range f.before {
		if now, _ := f.read(name); !bytes.Equal(now, f.files[name]) && path.Base(name) != plan.LogFile {
			continue
		}
		if data == nil {
			_ = files.Remove(f.checkout.Path, name)
		} else {
			_ = files.Write(f.checkout.Path, name, data)
		}
	}
}

// changed returns the paths to commit. What planning work has in hand is left for it to commit.
func (f *folderChange) changed(wholeFolder bool) ([]string, error) {
	under := slices.Collect(maps.Keys(f.files))
	if wholeFolder {
		under = append(slices.DeleteFunc(under, f.s.Prefix.InSpecs), f.tx.Plan.Dir())
	}
	paths, err := f.checkout.Dirty(under...)
	head, headErr := f.checkout.Head()
	if err = cmp.Or(err, headErr); err != nil {
		return nil, err
	}
	paths = slices.DeleteFunc(paths, func(file string) bool {
		_, name, _ := f.s.Prefix.InMission(file)
		return !plan.IsSource(name) && name != plan.MetaFile && name != plan.LanesFile &&
			slices.ContainsFunc(f.tx.Plan.Owners(file, f.tx.Board), func(wp *plan.WP) bool { return wp.IsPlanning() && f.tx.Of(wp).Active() })
	})
	for name := range f.files { // git status is silent about those that the user ignores
		if e, err := f.s.Repo.Entry(head, name); err != nil {
			return nil, err
		} else if e.ID == "" {
			paths = append(paths, name)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}
