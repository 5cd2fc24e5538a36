package project

import (
	"bytes"
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/subtree"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/internal/yamldoc"
	"github.com/git-kitty/git-kitty/pkg/plan"
)

const (
	ignoreFile      = Dir + "/.gitignore"
	specsIgnoreFile = plan.SpecsDir + "/.gitignore"
	attributesFile  = plan.SpecsDir + "/.gitattributes"
)

// OwnFiles are the tracked files that make a repository a project.
func OwnFiles() []string {
	return []string{ConfigFile, MetadataFile, ignoreFile, specsIgnoreFile, attributesFile}
}

const configGuide = `
# The rules apply as committed on a mission's target branch. These are the defaults.
#
# ownership:
#   enforce: block          # block, warn or off
#   shared: []              # files that any work package may touch, such as go.sum
# review:
#   independent: false      # true refuses an approval by the work's own author
# workspace:
#   setup_command: ""       # prepares each new worktree, such as npm ci
#   stale_minutes: 10
# merge:
#   strategy: merge         # merge, squash or rebase
#   via: local            # pr for a target that takes only pull requests
#   test_command: ""        # must pass on the merged result before it lands
# sync:
#   remote: origin
#   online: false           # true makes claims exclusive across clones
`

// InitResult says what Init did.
type InitResult struct {
	UUID string `json:"project_uuid"`
	Root string `json:"project_root"`
	// Written lists the files that were created or changed.
	Written []string `json:"written"`
	fault.Notes
}

// Create makes a repository in dir unless dir is in one. It is for a
// folder that the user named.
func Create(dir string) error {
	if files.Exists(filepath.Join(dir, ".git")) {
		return nil
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	if repo, err := git.Open(dir); err == nil { // a folder of a repository that is there already
		repo.Close()
		return nil
	}
	return git.Init(dir)
}

// Home is the checkout in which a command writes the project's files: the
// current one, unless that is one of ours.
func (p *Project) Home() string {
	if here := p.Repo.Here(); here != nil && !IsOurs(here) {
		return p.In(here)
	}
	return p.Root
}

// Init writes the project's files where they are missing and installs the
// hooks. It commits nothing, and leaves an older project for upgrade.
func (p *Project) Init() (*InitResult, error) {
	if p.Root == "" {
		return nil, p.Gate()
	}
	if _, err := p.SpecKittysHook(); err != nil {
		p.Note(fault.Warn(fault.HooksBypassed, "%v: %s", err, fault.From(err).Hint))
	}
	root := p.Home()
	version, err := p.schemaOf(root)
	if err != nil {
		return nil, err
	}
	if version > SchemaVersion {
		return nil, CheckSchema(version)
	}
	missions, _ := fs.Glob(os.DirFS(root), plan.SpecsDir+"/[^.]*/*") // the pattern is well formed
	if version < SchemaVersion && (len(missions) > 0 || files.Exists(filepath.Join(root, MetadataFile))) {
		p.Note(fault.Warn(fault.MigrationRequired, "%v", CheckSchema(0)))
		return &InitResult{Root: root}, nil
	}
	if version == SchemaVersion && !files.Exists(filepath.Join(root, MetadataFile)) { // a sparse checkout needs only the hooks
		config, err := p.Config()
		if err == nil {
			_, err = p.InstallHooks()
		}
		return &InitResult{UUID: config.Project.UUID, Root: root}, err
	}
	changed, id, err := p.Scaffold(root, uuid.NewString())
	if err != nil {
		return nil, err
	}
	r := &InitResult{UUID: id, Root: root}
	for _, name := range OwnFiles() {
		if data, ok := changed[name]; ok {
			if err := files.Write(root, name, data); err != nil {
				return nil, err
			}
			r.Written = append(r.Written, name)
		}
	}
	_, err = p.InstallHooks()
	return r, err
}

// Scaffold returns the new content of those of OwnFiles that a checkout lacks
// or has in an older form, and the project's id, which is fresh if it had none.
func Scaffold(root, fresh string) (changed map[string][]byte, id string, err error) {
	return scaffold("", root, fresh)
}

// Scaffold is the function of that name, for the project's folder in a checkout.
func (p *Project) Scaffold(root, fresh string) (changed map[string][]byte, id string, err error) {
	return scaffold(p.Prefix, root, fresh)
}

func scaffold(prefix subtree.Prefix, root, fresh string) (changed map[string][]byte, id string, err error) {
	old := map[string][]byte{}
	for _, name := range OwnFiles() {
		if old[name], err = files.ReadOptional(filepath.Join(root, name)); err != nil {
			return nil, "", err
		}
	}
	file := filepath.Join(root, ConfigFile)
	config, _, err := parseConfig(prefix, file, old[ConfigFile])
	if err != nil {
		return nil, "", fault.From(err).Try(EditCommand(file))
	}
	id, changed = cmp.Or(config.Project.UUID, fresh), map[string][]byte{}
	if config.Project.UUID == "" {
		if changed[ConfigFile], err = yamldoc.Apply(file, old[ConfigFile], yamldoc.Edit{Key: "project.uuid", Value: id}); err != nil {
			return nil, "", err
		}
	}
	if old[ConfigFile] == nil {
		changed[ConfigFile] = append([]byte(configGuide[1:]+"\n"), changed[ConfigFile]...)
	}
	file = filepath.Join(root, MetadataFile)
	if version, err := parseSchema(file, old[MetadataFile]); err != nil {
		return nil, "", err
	} else if version < SchemaVersion {
		changed[MetadataFile], err = yamldoc.Apply(file, old[MetadataFile],
			yamldoc.Edit{Key: "spec_kitty.schema_version", Value: SchemaVersion},
			yamldoc.Edit{Key: "spec_kitty.schema_capabilities", Value: capabilities()})
		if err != nil {
			return nil, "", err
		}
	}
	for name, rules := range map[string][]string{
		ignoreFile:      {"/derived/", "/events/", "/runtime/", "/saved/", "/workspaces/", "/dossiers/", "/merge-state.json"},
		specsIgnoreFile: {"/*/" + plan.SnapshotFile},
		attributesFile:  {"/*/" + plan.LogFile + " merge=union"},
	} {
		if data := withLines(old[name], rules); !bytes.Equal(data, old[name]) {
			changed[name] = data
		}
	}
	return changed, id, nil
}

// withLines adds the lines that a file lacks.
func withLines(data []byte, lines []string) []byte {
	have := "\n" + string(text.Normalize(data)) + "\n"
	for _, line := range lines {
		if !strings.Contains(have, "\n"+line+"\n") {
			if len(data) > 0 && !bytes.HasSuffix(data, []byte("\n")) {
				line = "\n" + line
			}
			data = append(slices.Clip(data), line+"\n"...)
		}
	}
	return data
}
