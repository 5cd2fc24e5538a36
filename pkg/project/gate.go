package project

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/internal/yamldoc"
	"github.com/git-kitty/git-kitty/pkg/plan"
)

// SchemaVersion is the layout of project that this version works on.
const SchemaVersion = 3

// capabilities are what SchemaVersion stands for.
func capabilities() []string {
	return []string{"canonical_context", "event_log_authority", "ownership_manifest", "thin_shims"}
}

// noProject is the schema of a checkout that has none of our folders.
const noProject = -1

// Gate refuses a project that is older or newer than this version. The main
// checkout may be on any branch, so the others are asked if it has no answer.
func (p *Project) Gate() error {
	if p.Root == "" {
		return fault.New(fault.NotAProject, "this repository is bare and has no worktree that holds a project").Try("git worktree list")
	}
	if err := p.Interrupted(); err != nil {
		return err
	}
	newest := noProject
	for _, root := range p.Roots() {
		version, err := p.schemaOf(root)
		if err != nil {
			return err
		}
		if newest = max(newest, version); newest >= SchemaVersion {
			return CheckSchema(newest)
		}
	}
	if !p.HasProjectFiles() { // a repository that has only tasks needs none
		if refs, err := p.Repo.Refs(MissionRefs); err != nil || len(refs) > 0 {
			return err
		}
		return p.missing()
	}
	return CheckSchema(newest)
}

// GateForTask is Gate, but also lets in a repository that has never been a project.
func (p *Project) GateForTask() error {
	if p.Root != "" && p.Interrupted() == nil && !p.HasProjectFiles() {
		return nil
	}
	return p.Gate()
}

// HasProjectFiles reports whether any checkout holds a project, of whatever age. A config alone makes none.
func (p *Project) HasProjectFiles() bool {
	return slices.ContainsFunc(p.Roots(), func(root string) bool {
		outsideCone, _ := p.OutsideCone(root, MetadataFile) // Gate reports what cannot be read
		return outsideCone != nil || files.Exists(filepath.Join(root, MetadataFile)) || hasOlderLayout(root)
	})
}

// hasOlderLayout reports whether a checkout has the folders of a project that may have no metadata.
func hasOlderLayout(root string) bool {
	return slices.ContainsFunc([]string{plan.SpecsDir, Dir + "/scripts", Dir + "/memory"}, func(folder string) bool {
		return files.Exists(filepath.Join(root, folder))
	})
}

// UpgradeJournal, in git's common directory, is there while an upgrade is changing files.
const UpgradeJournal = places.UpgradeJournal

// Interrupted fails while the project is halfway through an upgrade.
func (p *Project) Interrupted() error {
	if files.Exists(filepath.Join(p.Repo.CommonDir, UpgradeJournal)) {
		return fault.New(fault.MigrationRequired, "An upgrade is under way, or was interrupted. Run git kitty upgrade to continue.").Try("git kitty upgrade")
	}
	return nil
}

// CheckSchema says why a project of this schema cannot be worked on, or returns nil.
func CheckSchema(version int) error {
	switch {
	case version == noProject:
		return fault.New(fault.NotAProject, "this repository is not a git kitty project: it has no %s\nTo start one piece of work without setting anything up, run git kitty task TITLE", MetadataFile).Try("git kitty init")
	case version < SchemaVersion:
		return fault.New(fault.MigrationRequired, "Project requires migration. Run git kitty upgrade to continue.").Try("git kitty upgrade")
	case version > SchemaVersion:
		return TooNew("this project has schema version", version, SchemaVersion)
	}
	return nil
}

// TooNew is the error for anything stored in a format that a later version wrote.
func TooNew(what string, found, known int) error {
	return fault.New(fault.CLITooOld, "%s %d, and this git kitty knows only %d; install a newer git kitty", what, found, known).
		Try("git kitty version")
}

// schemaOf is SchemaAt, also for a sparse checkout that leaves the project's files out.
func (p *Project) schemaOf(root string) (int, error) {
	data, err := p.OutsideCone(root, MetadataFile)
	if data == nil && err == nil {
		return SchemaAt(root)
	}
	version, parseErr := parseSchema("HEAD:"+MetadataFile, data)
	return version, cmp.Or(err, parseErr)
}

// SchemaAt returns the schema version of the project in a checkout: 0 if it
// states none, and less than that if there is no project.
func SchemaAt(root string) (int, error) {
	file := filepath.Join(root, MetadataFile)
	data, err := files.ReadOptional(file)
	if err != nil {
		return 0, err
	}
	if data == nil && !files.Exists(filepath.Join(root, ConfigFile)) && !hasOlderLayout(root) {
		return noProject, nil
	}
	return parseSchema(file, data)
}

// Upgraded reports whether a commit holds the project in this version's schema.
func (p *Project) Upgraded(commit git.OID) (bool, error) {
	data, err := p.Repo.ReadFile(commit, p.Prefix.Path(MetadataFile))
	if err != nil {
		return false, err
	}
	version, err := parseSchema(commit.Short()+":"+MetadataFile, data)
	if version > SchemaVersion {
		return false, CheckSchema(version)
	}
	return version == SchemaVersion, err
}

func parseSchema(file string, data []byte) (int, error) {
	root, err := yamldoc.Parse(file, data, 0)
	if err != nil {
		return 0, fault.From(err).Try(text.Command("git", "diff", "HEAD", "--", ":/"+MetadataFile))
	}
	stated := cmp.Or(yamldoc.Text(yamldoc.Get(root, "spec_kitty"), "schema_version"), yamldoc.Text(root, "schema_version"))
	version, _ := strconv.Atoi(stated) // what is no number is no version
	return max(version, 0), nil
}
