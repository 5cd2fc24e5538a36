// Package programs finds the programs that git kitty hands work to.
package programs

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/git-kitty/git-kitty/pkg/fault"
)

// Find returns the path of a program, which is looked for beside the running one and then on PATH.
func Find(name string) (string, error) {
	self, _ := os.Executable() // without it there is still PATH
	path, err := exec.LookPath(filepath.Join(filepath.Dir(self), name))
	if err != nil {
		path, err = exec.LookPath(name)
	}
	if err != nil {
		return "", fault.New(fault.Failed, "%s is not installed: %w", name, errors.Unwrap(err)).Try("git kitty version")
	}
	return path, nil
}
