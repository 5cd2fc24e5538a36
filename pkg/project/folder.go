package project

import (
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
)

// WorktreesFolder returns where new worktrees are made. Under git config kitty.worktrees, each
// repository has a folder of its own there, since two clones of one project have lanes of the same names.
func (p *Project) WorktreesFolder() string {
	if p.worktreesFolder != "" {
		return p.worktreesFolder
	}
	p.worktreesFolder = filepath.Join(p.Top, WorktreesDir)
	chosen := strings.TrimSpace(p.Repo.StoredSetting("kitty.worktrees"))
	if chosen == "" {
		return p.worktreesFolder
	}
	if rest, isInHome := strings.CutPrefix(chosen+"/", "~/"); isInHome {
		chosen = filepath.Join(os.Getenv("HOME"), rest)
	}
	if !filepath.IsAbs(chosen) {
		chosen = filepath.Join(p.Top, chosen)
	}
	own := fmt.Sprintf("%s-%08x", filepath.Base(p.Top), crc32.ChecksumIEEE([]byte(p.Repo.CommonDir)))
	p.worktreesFolder = filepath.Join(files.WithoutLinks(filepath.Clean(chosen)), own)
	return p.worktreesFolder
}

// MakeWorktreesFolder makes it, and has git ignore it if it is in the main checkout.
func (p *Project) MakeWorktreesFolder() error {
	folder := p.WorktreesFolder()
	inside, isInside := strings.CutPrefix(folder, p.Top+string(filepath.Separator))
	if !isInside {
		return explainFolder(folder, os.MkdirAll(folder, 0o777))
	}
	// git clean -xdf removes the first of these, and other tools than git do not read the second.
	if err := files.Write(p.Top, filepath.Join(inside, ".gitignore"), []byte("*\n")); err != nil {
		return explainFolder(folder, err)
	}
	return p.Repo.Exclude([]string{filepath.ToSlash(inside) + "/"})
}

func explainFolder(folder string, err error) error {
	if err == nil || fault.Is(err, fault.PathUnsafe) || filepath.Base(folder) == WorktreesDir {
		return err
	}
	return fault.New(fault.WorkspaceUnusable, "no worktree can be made in %s, which kitty.worktrees names: %w", folder, err).
		Try("git config --show-origin kitty.worktrees")
}

// Port returns the first of ten ports that no other worktree of the repository has. It keeps them while it lives.
func (p *Project) Port(w *git.Worktree) (int, error) {
	// They are above the usual servers', and below those that the system hands out.
	const lowest, each, blocks = 20000, 10, 1200
	if port := portOf(w); port != 0 {
		return port, nil
	}
	release, err := p.Lock("ports")
	if err != nil {
		return 0, err
	}
	defer release()
	if port := portOf(w); port != 0 {
		return port, nil
	}
	taken := map[int]bool{}
	for _, other := range p.Repo.Worktrees() {
		taken[portOf(other)] = true
	}
	// Each repository starts somewhere else, so that two of them seldom meet.
	start := int(crc32.ChecksumIEEE([]byte(p.Repo.CommonDir)) % blocks)
	for n := range blocks {
		port := lowest + (start+n)%blocks*each
		if !taken[port] {
			return port, os.WriteFile(filepath.Join(w.GitDir, places.Port), []byte(strconv.Itoa(port)), 0o666)
		}
	}
	return 0, fault.New(fault.WorkspaceUnusable, "%d worktrees have taken all the ports", blocks).Try("git kitty doctor --fix")
}

func portOf(w *git.Worktree) int {
	data, _ := os.ReadFile(filepath.Join(w.GitDir, places.Port)) // until it is asked for, there is none
	port, _ := strconv.Atoi(string(data))
	return port
}
