package workflow

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/ident"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/internal/playbook"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// CreateRequest describes a new mission.
type CreateRequest struct {
	Name           string `json:"name" jsonschema:"a few words, which also name the folder"`
	Type           string `json:"mission_type,omitempty" jsonschema:"software-dev (the default), research, documentation, plan, or one of the project's own"`
	Target         string `json:"target_branch,omitempty" jsonschema:"the branch to land on; the current one if empty"`
	FriendlyName   string `json:"friendly_name,omitempty"`
	PurposeTLDR    string `json:"purpose_tldr,omitempty"`
	PurposeContext string `json:"purpose_context,omitempty"`
}

// Created is a new mission.
type Created struct {
	Slug     string `json:"mission_slug"`
	ID       string `json:"mission_id"`
	Dir      string `json:"mission_dir"`
	Type     string `json:"mission_type"`
	Name     string `json:"friendly_name"`
	Target   string `json:"target_branch"`
	SpecFile string `json:"spec_file"`
	MetaFile string `json:"meta_file"`
	fault.Notes
}

// Create writes a mission's folder in the user's checkout. It commits nothing.
func Create(s *store.Store, req CreateRequest) (*Created, error) {
	const longestName = 60
	if !s.HasProjectFiles() { // the gate lets in a repository that has only tasks
		return nil, fault.New(fault.NotAProject, "a mission needs the project's files, and no checkout has %s", project.MetadataFile).Try("git kitty init")
	}
	root := s.Home()
	name := []rune(text.Kebab(req.Name))
	if len(name) == 0 {
		return nil, fault.New(fault.Usage, "%q has no letter or digit to name a folder by", req.Name).Try("git kitty mission create my-feature")
	}
	kind, err := playbook.Load(root, cmp.Or(req.Type, plan.DefaultType))
	if err != nil {
		return nil, err
	}
	meta := plan.Meta{
		Name: cmp.Or(req.FriendlyName, strings.TrimSpace(req.Name)), Type: kind.Name, CreatedAt: status.Stamp(s.Now()),
		PurposeTLDR: req.PurposeTLDR, PurposeContext: req.PurposeContext,
	}
	if meta.Target, err = chooseTarget(s, root, req.Target); err != nil {
		return nil, err
	}
	spec, err := kind.Template(plan.SpecFile, meta.Name)
	if err != nil {
		return nil, err
	}
	release, err := s.Lock(createLock)
	if err != nil {
		return nil, err
	}
	defer release()
	stem := strings.TrimSuffix(string(name[:min(len(name), longestName)]), "-") + "-"
	chosen, err := reserveName(s, stem)
	if err != nil {
		return nil, err
	}
	meta.ID, meta.Slug = chosen.ID, chosen.Slug
	meta.MissionSlug = meta.Slug
	if twins, _ := fs.Glob(os.DirFS(root), plan.Dir(stem+"????????")); twins != nil { // a name is letters, digits and hyphens
		s.Note(fault.Warn(fault.MissionAmbiguous, "%s has the same name, so give each by its whole folder name", path.Base(twins[0])))
	}
	// The folder appears whole: no command sees one whose name starts with a dot.
	staging, dir := plan.Dir(".new"), filepath.Join(root, plan.Dir(meta.Slug))
	err = files.WriteJSON(root, path.Join(staging, plan.MetaFile), meta)
	if err == nil {
		err = cmp.Or(files.Write(root, path.Join(staging, plan.SpecFile), spec), os.MkdirAll(filepath.Join(root, staging, plan.TasksDir), 0o777))
	}
	if err == nil {
		err = os.Rename(filepath.Join(root, staging), dir)
	}
	return &Created{
		Slug: meta.Slug, ID: meta.ID, Dir: dir, Type: meta.Type, Name: meta.Name, Target: meta.Target,
		SpecFile: filepath.Join(dir, plan.SpecFile), MetaFile: filepath.Join(dir, plan.MetaFile),
	}, err
}

// createLock is held while a mission or a task is given its name.
const createLock = "create"

// idInFolder is how much of a mission's id ends its folder's name. That part changes about once a second.
const idInFolder = 8

// reserveName chooses an id whose folder no other mission has, and records that
// folder as given out. The caller holds createLock.
func reserveName(s *store.Store, stem string) (store.Name, error) {
	for at := s.Now(); ; at = at.Add(time.Second) {
		id := ident.New(at)
		name := store.Name{Slug: stem + id[:idInFolder], ID: id}
		taken, err := nameTaken(s, name)
		if err != nil {
			return store.Name{}, err
		}
		if !taken {
			return name, files.Write(s.Repo.CommonDir, path.Join(places.FolderNames, name.Slug), nil)
		}
	}
}

// nameTaken looks beyond the checkouts, since a folder may be on another
// branch or in a stash, and a mission may have come from another clone.
func nameTaken(s *store.Store, name store.Name) (bool, error) {
	givenOut := files.Exists(filepath.Join(s.Repo.CommonDir, places.FolderNames, name.Slug))
	if givenOut || s.Exists(name.Slug) {
		return true, nil
	}
	ofThatSecond, err := s.Repo.Refs(places.MissionRefs + name.ID[:idInFolder])
	if err != nil || len(ofThatSecond) == 0 {
		return false, err
	}
	started, err := s.Started()
	return slices.ContainsFunc(started, func(other store.Name) bool { return other.Slug == name.Slug }), err
}

func chooseTarget(s *store.Store, root, named string) (string, error) {
	if named != "" {
		return named, checkBranch(s, named)
	}
	if w := s.CheckoutAt(root); w != nil && w.Branch != "" {
		return w.Branch, nil
	}
	return "", fault.New(fault.TargetNotFound, "HEAD is detached, so there is no current branch to land on; name one with --target").Try("git branch --list")
}
