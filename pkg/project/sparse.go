package project

import (
	"path/filepath"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
)

// SparseHead returns the commit that a checkout is at if it is sparse, and otherwise "".
func (p *Project) SparseHead(root string) (git.OID, error) {
	if w := p.CheckoutAt(root); w != nil && w.Sparse() {
		return w.Head()
	}
	return "", nil
}

// OutsideCone returns a file as it is committed, if a sparse checkout has left it out, and otherwise nil.
func (p *Project) OutsideCone(root, name string) ([]byte, error) {
	if files.Exists(filepath.Join(root, name)) {
		return nil, nil
	}
	head, err := p.SparseHead(root)
	if err != nil {
		return nil, err
	}
	return p.Repo.ReadFile(head, p.Prefix.Path(name))
}
