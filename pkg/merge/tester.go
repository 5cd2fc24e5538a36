package merge

import (
	"context"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// submitSite is where commits are tested that go up as pull requests.
var submitSite = siteKind{folder: "submit", journal: places.SubmitJournal}

// Tester runs merge.test_command on commits that are not about to land here. It uses one worktree for all of them.
type Tester struct {
	g       *merger
	release func()
}

// NewTester returns one for a mission's policy. It waits while the clone has another.
func NewTester(m *store.Mission) (*Tester, error) {
	s := m.Store()
	g := &merger{s: s, m: m}
	if err := g.readPolicy(); err != nil {
		return nil, err
	}
	release, err := s.Lock(submitSite.folder)
	if err != nil {
		return nil, err
	}
	if g.site, err = takeSite(s, submitSite, m); err != nil {
		release()
		return nil, err
	}
	return &Tester{g: g, release: release}, nil
}

// Test fails with fault.MergeTestsFailed if the commit does not pass. Without a command, it does nothing.
func (t *Tester) Test(ctx context.Context, commit git.OID) error {
	g := t.g
	if g.policy.Merge.TestCommand == "" {
		return nil
	}
	if err := g.j.open(g.s, commit); err != nil {
		return err
	}
	v, err := g.Test(ctx, commit, nil)
	if err != nil {
		return err
	}
	if !v.passed() {
		return fault.New(fault.MergeTestsFailed, "%s", v.Failure).With(v.details())
	}
	g.reportTests(&Result{}, v)
	return nil
}

// Close removes the worktree.
func (t *Tester) Close() error {
	defer t.release()
	return t.g.j.discard(t.g.s)
}
