// Package upgrade takes a project from any generation of Spec Kitty to the
// present layout. Other packages know only how to tell an old layout, and an old branch.
//
// Everything is planned in memory and then applied under a journal. What it
// writes depends on the project's files alone, so clones that upgrade apart agree.
package upgrade

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/changeset"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/messages"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/project"
)

// Request asks for the project to be upgraded.
type Request struct {
	DryRun bool
	// Commit also commits the changes, and those of an earlier upgrade that was left for review.
	Commit bool
}

// Result says what an upgrade changed, or would.
type Result struct {
	// Missions and WPs count all that the project has.
	Missions int      `json:"missions"`
	WPs      int      `json:"work_packages"`
	Events   int      `json:"events_added"`
	Written  []string `json:"written"`
	Removed  []string `json:"removed"`
	Changed  bool     `json:"changed"`
	DryRun   bool     `json:"dry_run"`
	Commit   git.OID  `json:"commit"`
	fault.Notes
}

// uncommittedFile, in git's common directory, lists the paths of an upgrade that was
// left for review, after the commit that it was made on.
const uncommittedFile = places.UpgradePaths

// Run carries out a Request.
func Run(p *project.Project, req Request) (*Result, error) {
	checkout := p.CheckoutAt(p.Home())
	if checkout == nil {
		return nil, p.Gate()
	}
	if !req.DryRun {
		release, err := p.Lock(project.CheckoutLock)
		if err != nil {
			return nil, err
		}
		defer release()
		if err := Recover(p); err != nil {
			return nil, err
		}
	} else if err := p.Interrupted(); err != nil {
		return nil, err
	}
	u := &upgrader{p: p, checkout: checkout, set: &changeset.Set{Root: p.Home()}, result: &Result{DryRun: req.DryRun}}
	if err := u.plan(); err != nil {
		return nil, err
	}
	r := u.result
	r.Written, r.Removed = u.set.Paths()
	r.Changed, r.Warnings = len(u.set.Changes) > 0, u.set.Warnings
	if req.DryRun {
		return r, nil
	}
	if err := u.apply(req.Commit); err != nil {
		return nil, err
	}
	u.afterwards()
	return r, nil
}

// Recover undoes an upgrade that was killed, if there is one.
func Recover(p *project.Project) error {
	journal, err := os.ReadFile(filepath.Join(p.Repo.CommonDir, project.UpgradeJournal))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	set, decodeErr := changeset.Recall(journal)
	if err := cmp.Or(err, decodeErr); err != nil {
		file := filepath.Join(p.Repo.CommonDir, project.UpgradeJournal)
		return fault.InFile(fault.FileInvalid, file, 0, "the record of an interrupted upgrade cannot be read: %v; remove it, and upgrade again", err).Try(text.Command("rm", file))
	}
	p.Progress("undoing an upgrade that was interrupted")
	if !files.Exists(set.Root) { // the repository has moved since
		set.Root = p.Home()
	}
	if err := set.Undo(); err != nil {
		return err
	}
	return files.Remove(p.Repo.CommonDir, project.UpgradeJournal)
}

func (u *upgrader) apply(commit bool) error {
	common := u.p.Repo.CommonDir
	earlier, err := u.uncommitted()
	if err != nil {
		return err
	}
	paths := slices.Concat(u.result.Written, u.result.Removed, earlier)
	slices.Sort(paths)
	paths = slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return strings.HasPrefix(path, project.SavedDir+"/") })
	if !u.result.Changed && (!commit || len(paths) == 0) {
		return nil
	}
	journal, err := u.set.Journal()
	if err == nil {
		err = files.Write(common, project.UpgradeJournal, journal)
	}
	if err != nil {
		return err
	}
	u.p.Progress("writing " + text.Count(len(u.set.Changes), "file"))
	if err = u.set.Apply(); err == nil && commit {
		err = u.commit(paths)
	} else if err == nil {
		err = files.Write(common, uncommittedFile, []byte(string(u.head)+"\x00"+strings.Join(paths, "\x00")))
	}
	if u.result.Commit != "" { // it holds, whatever becomes of our records: undoing and redoing it changes nothing
		_ = cmp.Or(files.Remove(common, uncommittedFile), os.Remove(filepath.Join(common, project.UpgradeJournal)))
		return nil
	}
	if err == nil {
		err = files.Remove(common, project.UpgradeJournal)
	}
	if err != nil {
		return errors.Join(err, Recover(u.p))
	}
	return nil
}

// uncommitted returns the paths of an earlier upgrade that the user has not committed since.
func (u *upgrader) uncommitted() (paths []string, _ error) {
	data, err := files.ReadOptional(filepath.Join(u.p.Repo.CommonDir, uncommittedFile))
	fields := strings.Split(string(data), "\x00")
	then := git.OID(fields[0])
	if data == nil || then != "" && !u.p.Repo.Has(then) {
		return nil, err
	}
	changes, err := u.p.Repo.Diff(then, u.head)
	committed := git.Paths(changes)
	return slices.DeleteFunc(fields[1:], func(path string) bool {
		_, found := slices.BinarySearch(committed, u.p.Prefix.Path(path))
		return found || path == ""
	}), err
}

// commit commits those of the paths that differ from HEAD.
func (u *upgrader) commit(paths []string) error {
	head, err := u.checkout.Head()
	if err != nil {
		return err
	}
	var differing []string
	for _, path := range paths {
		committed, err := u.p.Repo.Entry(head, u.p.Prefix.Path(path))
		now, readErr := u.set.Read(path)
		if err := cmp.Or(err, readErr); err != nil {
			return err
		}
		if now.Exists != (committed.ID != "") || now.Exists && u.p.Repo.HashBlob(now.Data) != committed.ID {
			differing = append(differing, u.p.Prefix.Path(path))
		}
	}
	if differing != nil {
		u.p.Progress("committing")
		writer := messages.InProject(u.p, "")
		u.result.Commit, err = u.checkout.CommitPaths(writer.Signed(writer.Chore("upgrade to git kitty")), differing)
	}
	return err
}
