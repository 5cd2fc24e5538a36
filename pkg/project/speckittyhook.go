package project

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
)

// SpecKittysHook fails if the pre-commit hook calls Spec Kitty. isDead is set if
// the Python that it names is gone, as after an uninstall, so that no commit can be made.
func (p *Project) SpecKittysHook() (isDead bool, _ error) {
	hook := filepath.Join(p.Repo.CommonDir, "hooks", "pre-commit")
	script, _ := os.ReadFile(hook) // most projects have none
	if !bytes.Contains(script, []byte("specify_cli")) && !bytes.Contains(script, []byte("spec-kitty")) {
		return false, nil
	}
	aside := text.Command("mv", hook, hook+".spec-kitty")
	if python := callsPython.FindSubmatch(script); python != nil && !canRun(string(python[1])) {
		return true, fault.New(fault.HooksBypassed, "%s calls Spec Kitty through %s, which is gone, so every commit fails; git kitty has its own check, so put that hook aside", hook, python[1]).Try(aside)
	}
	return false, fault.New(fault.HooksBypassed, "%s calls Spec Kitty, and keeps running; git kitty has its own check, so remove that one", hook).Try(aside)
}

var callsPython = regexp.MustCompile(`(?m)^exec "?(/[^"\n]+?)"? -m specify_cli`)

// canRun follows links, since a virtual environment's may outlast its Python.
func canRun(program string) bool {
	_, err := os.Stat(program)
	return err == nil
}
