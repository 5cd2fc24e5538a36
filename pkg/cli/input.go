package cli

import (
	"errors"
	"io"
	"io/fs"
	"path/filepath"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
)

// readInput reads a file that the user has named, where - is stdin.
func (s *session) readInput(name string) ([]byte, error) {
	if name != "-" {
		data, err := files.Read(name)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fault.InFile(fault.FileInvalid, name, 0, "there is no such file").Try(text.Command("ls", "--", filepath.Dir(name)))
		}
		return data, err
	}
	data, err := io.ReadAll(io.LimitReader(s.stdin, files.MaxDocument+1))
	if err != nil {
		return nil, err
	}
	return data, files.CheckSize("the input", int64(len(data)))
}
