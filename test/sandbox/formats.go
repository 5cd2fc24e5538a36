package sandbox

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// NewFormatsVariable, if set, gives every sandbox what NewFormats returns.
const NewFormatsVariable = "KITTY_NEW_FORMATS"

// CurrentGit returns the variable that makes git the program which PATH has as git-current.
// It puts a link to that in the home folder.
func CurrentGit(env []string, home string) (string, error) {
	program, err := exec.LookPath("git-current")
	if err != nil {
		return "", errors.New("PATH has no git-current; scripts/test-tools.sh installs it")
	}
	folder := filepath.Join(home, ".current-git")
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return "", err
	}
	if err := os.Symlink(program, filepath.Join(folder, "git")); err != nil && !errors.Is(err, os.ErrExist) {
		return "", err
	}
	path := slices.Insert(filepath.SplitList(pathIn(env)), 1, folder) // after our own programs
	return "PATH=" + strings.Join(path, string(os.PathListSeparator)), nil
}

// NewFormats returns the variables under which a current git makes repositories with a reftable and SHA-256, which libgit2 cannot open.
func NewFormats(env []string, home string) ([]string, error) {
	path, err := CurrentGit(env, home)
	return []string{path, "GIT_DEFAULT_HASH=sha256", "GIT_DEFAULT_REF_FORMAT=reftable"}, err
}
