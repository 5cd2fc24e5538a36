package git

import (
	"os"
	"path/filepath"
	"strings"

	libgit2 "github.com/libgit2/git2go/v34"
)

// admitQuarantine lets libgit2 read the objects of a push, which git keeps
// apart until the pre-receive hook has accepted them.
func (l *library) admitQuarantine() error {
	dir := os.Getenv("GIT_QUARANTINE_PATH")
	if dir == "" {
		return nil
	}
	add := func(backend *libgit2.OdbBackend, err error) error {
		if err != nil {
			return err
		}
		return l.odb.AddAlternate(backend, 0)
	}
	err := add(libgit2.NewOdbBackendLoose(dir, -1, false, 0, 0))
	packs, _ := os.ReadDir(filepath.Join(dir, "pack")) // a small push has none
	for _, pack := range packs {
		if err == nil && strings.HasSuffix(pack.Name(), ".idx") {
			err = add(libgit2.NewOdbBackendOnePack(filepath.Join(dir, "pack", pack.Name())))
		}
	}
	return err
}
