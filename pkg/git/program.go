package git

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	libgit2 "github.com/libgit2/git2go/v34"

	"github.com/git-kitty/git-kitty/pkg/internal/files"
)

// program is the database as the git program has it.
type program struct {
	repo *Repo
	// reader is git cat-file, updater git update-ref, and each of writers git hash-object.
	reader, updater *server
	writers         map[objectKind]*server
	// scratch is the folder for a scratch handle's objects.
	scratch string

	// What an id names never changes, and asking again would take a trip to git.
	commits map[OID]*Commit
	trees   map[OID]parsedTree
	sizes   map[OID]int64
	bases   map[[2]OID][]OID
	walks   map[string][]OID
}

// openByProgram fills in a handle.
func openByProgram(r *Repo, dir string) error {
	ask := []string{"rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir", "--show-object-format", "--is-inside-work-tree", "--show-cdup"}
	c := command{dir: dir, args: ask}
	if gitDir, _ := discover(dir); sameFolder(gitDir, dir) { // as in a hook on a server
		c = inGitDir(filepath.Clean(gitDir), ask...)
	}
	out, err := c.run()
	if err != nil {
		return err
	}
	lines := strings.Split(out, "\n")
	r.GitDir, r.CommonDir, r.isSHA256 = lines[0], lines[1], lines[2] == "sha256"
	if lines[3] == "true" {
		if r.Workdir, err = topOf(dir, lines[4]); err != nil {
			return err
		}
	}
	r.hasReftable = files.Exists(filepath.Join(r.CommonDir, "reftable", "tables.list"))
	r.db = newProgram(r)
	return nil
}

// topOf follows the way from a folder up to the top of its worktree.
func topOf(dir, up string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	dir, err = filepath.EvalSymlinks(dir)
	return filepath.Join(dir, up), err
}

func newProgram(r *Repo) *program {
	serve := func(args ...string) *server {
		c := r.inCommonDir(args...)
		c.env = append(c.env, "GIT_NO_LAZY_FETCH=1", "GIT_NO_REPLACE_OBJECTS=1", "GIT_FLUSH=1")
		c.noHooks = true
		return &server{command: c}
	}
	p := &program{
		repo:    r,
		reader:  serve("cat-file", "--batch-command"),
		updater: serve("update-ref", "--stdin"),
		writers: map[objectKind]*server{},
		commits: map[OID]*Commit{},
		trees:   map[OID]parsedTree{},
		sizes:   map[OID]int64{},
		bases:   map[[2]OID][]OID{},
		walks:   map[string][]OID{},
	}
	for _, kind := range []objectKind{blobObject, treeObject, commitObject} {
		args := []string{"hash-object", "-w", "--no-filters", "--stdin-paths", "-t", string(kind)}
		if r.isScratch {
			args = append([]string{"-c", "core.fsync=none"}, args...)
		}
		p.writers[kind] = serve(args...)
	}
	return p
}

func (*program) reopen(r *Repo, scratch bool) (database, error) {
	if !files.Exists(r.GitDir) { // its worktree has been removed
		r.GitDir, r.Workdir = r.CommonDir, ""
	}
	if !scratch {
		return newProgram(r), nil
	}
	folder, err := os.MkdirTemp("", "git-kitty-objects-")
	if err != nil {
		return nil, err
	}
	// The objects of a push that a hook is judging are in a folder of their own.
	others := []string{filepath.Join(r.CommonDir, "objects")}
	if quarantine := os.Getenv("GIT_QUARANTINE_PATH"); quarantine != "" {
		others = append(others, quarantine)
	}
	r.env = []string{"GIT_OBJECT_DIRECTORY=" + folder}
	p := newProgram(r)
	p.scratch = folder
	if err := files.Write(folder, "info/alternates", []byte(strings.Join(others, "\n")+"\n")); err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

func (p *program) close() {
	p.reader.stop()
	p.updater.stop()
	for _, writer := range p.writers {
		writer.stop()
	}
	if p.scratch != "" {
		_ = os.RemoveAll(p.scratch) // it is among the system's temporary files
	}
}

func (p *program) mainWorkdir() string {
	r := p.repo
	setting := r.Setting
	if r.enabled("extensions.worktreeconfig") {
		setting = r.SharedSetting
	}
	switch named := setting("core.worktree"); {
	case setting("core.bare") == "true":
		return ""
	case filepath.IsAbs(named):
		return named
	case named != "":
		return filepath.Join(r.CommonDir, named)
	}
	return filepath.Dir(r.CommonDir)
}

func (p *program) askRef(name string) (OID, error) {
	if !isRefName(name) {
		return "", nil
	}
	found, err := p.lookUp(name)
	if errors.Is(err, errMissing) {
		return "", nil
	}
	return found.id, wrap("read "+name, err)
}

// isRefName keeps out whatever git would read as more than a name, such as main~1 or main:file.
func isRefName(name string) bool {
	isValid, _ := libgit2.ReferenceNameIsValid(name) // it needs no repository
	return isValid
}

func (p *program) swapRef(name string, old, next OID) error {
	return p.repo.explainSwap(name, old, p.update(name, next, old))
}

func (p *program) setRef(name string, commit OID) error { return p.update(name, commit, "") }

func (p *program) update(name string, next, old OID) error {
	const answers = 2 // to start, and to commit
	change := strings.TrimSpace(fmt.Sprintf("update %s %s %s", name, next, old))
	err := p.updater.askLines("start\n"+change+"\ncommit\n", answers)
	if err != nil {
		return failedWrite("update "+name, err, p.repo.obstacle())
	}
	return nil
}

func (p *program) following(branch string) (remote, theirs, tracking string, err error) {
	remote, theirs = p.repo.Setting("branch."+branch+".remote"), p.repo.Setting("branch."+branch+".merge")
	if remote != "" && theirs != "" {
		tracking, err = p.repo.trackingByGit(branch)
	}
	return remote, theirs, tracking, err
}

// forecast runs none of the project's merge drivers, and merges their files as text.
func (p *program) forecast(base, ours, theirs OID) (Draft, error) {
	settings := slices.Clone(mergeSettings)
	for key := range p.repo.allSettings() {
		if strings.HasPrefix(key, "merge.") && strings.HasSuffix(key, ".driver") {
			settings = append(settings, "-c", key+"=git merge-file --quiet %A %O %B")
		}
	}
	return p.repo.draftByGit(Sides{Base: base, Ours: ours, Theirs: theirs}, settings)
}

func (p *program) setting(key string) string { return p.repo.Setting(key) }
