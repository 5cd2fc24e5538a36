package sandbox

import "os"

// Forge does to a bare repository, with plain git, what people do on a forge's pages.
type Forge struct{ Repo }

// AsForge returns a new clone of a bare repository, in which the user is ann.
func (r Repo) AsForge(bare string) Forge {
	clone := r.In(r.Path(bare) + ".forge")
	r.OK(os.RemoveAll(clone.Dir))
	r.Git("clone", "-q", "-c", "user.name=ann", r.Path(bare), clone.Dir)
	return Forge{clone}
}

// Merge puts a branch on main, by merge, squash or rebase. With update, it merges main into the branch instead.
func (f Forge) Merge(style, branch string) {
	theirs, destination := "origin/"+branch, "main"
	switch style {
	case "merge":
		f.Git("merge", "-q", "--no-ff", "--no-edit", theirs)
	case "squash":
		f.Git("merge", "-q", "--squash", theirs)
		f.Git("commit", "-q", "-m", "Merge a pull request")
	case "rebase":
		f.Git("rebase", "-q", "--force-rebase", "main", theirs)
	case "update":
		f.Git("switch", "-q", "--detach", theirs)
		f.Git("merge", "-q", "--no-edit", "main")
		destination = branch
	default:
		f.Fatalf("%q is no way of merging", style)
	}
	f.Git("push", "-q", "origin", "HEAD:refs/heads/"+destination)
}

// Push commits a file on a branch.
func (f Forge) Push(branch, file, content string) {
	f.Git("switch", "-q", branch)
	f.Commit(file, content)
	f.Git("push", "-q", "origin", branch)
}
