package changeset

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/project"
)

// Apply makes the changes: copies that are saved aside first, then the other
// writes, and removals last. If one fails, all are undone.
func (s *Set) Apply() error {
	phase := func(c Change) int {
		switch {
		case strings.HasPrefix(c.Path, project.SavedDir+"/"):
			return 0
		case c.Removes:
			return 2
		}
		return 1
	}
	for now := range 3 {
		var g errgroup.Group
		g.SetLimit(16) // most of a write is waiting for the disk
		for _, c := range s.Changes {
			if phase(c) == now {
				g.Go(func() error { return s.apply(c) })
			}
		}
		if err := g.Wait(); err != nil {
			return errors.Join(err, s.Undo())
		}
	}
	for _, c := range s.Changes {
		if c.Removes {
			s.prune(c.Path)
		}
	}
	return nil
}

func (s *Set) apply(c Change) error {
	if c.Removes {
		return files.Remove(s.Root, c.Path)
	}
	return files.Write(s.Root, c.Path, c.after)
}

// prune removes the folders above a path that are left empty.
func (s *Set) prune(name string) {
	for dir := path.Dir(name); dir != "." && !files.Escapes(s.Root, dir); dir = path.Dir(dir) {
		if info, err := os.Lstat(filepath.Join(s.Root, dir)); err == nil && (!info.IsDir() || os.Remove(filepath.Join(s.Root, dir)) != nil) {
			return
		}
	}
}

// Undo puts back each file that is as the set left it. One that somebody has changed since is theirs.
func (s *Set) Undo() error {
	var failure error
	for _, c := range slices.Backward(s.Changes) {
		files.RemoveTemporaries(s.Root, c.Path)
		now, err := s.Read(c.Path)
		if err == nil && now.Exists != c.Removes && (c.Removes || sha256.Sum256(now.Data) == c.Sum) {
			err = s.restore(c)
		}
		if failure = cmp.Or(failure, err); !c.Before.Exists {
			s.prune(c.Path)
		}
	}
	return failure
}

func (s *Set) restore(c Change) error {
	switch full := filepath.Join(s.Root, c.Path); {
	case !c.Before.Exists:
		return files.Remove(s.Root, c.Path)
	case c.Before.Mode&fs.ModeSymlink != 0:
		return cmp.Or(files.Remove(s.Root, c.Path), os.MkdirAll(filepath.Dir(full), 0o777), os.Symlink(string(c.Before.Data), full))
	}
	return files.WriteMode(s.Root, c.Path, c.Before.Data, c.Before.Mode.Perm())
}

// Journal returns what Recall needs to undo the set in another process. Each
// change is a value of its own, since gob builds a whole value in memory first.
func (s *Set) Journal() ([]byte, error) {
	const allButContent = 1 << 10
	var b bytes.Buffer
	size := 0
	for _, c := range s.Changes {
		size += len(c.Before.Data) + allButContent
	}
	b.Grow(size)
	encoder := gob.NewEncoder(&b)
	if err := encoder.Encode(Set{Root: s.Root}); err != nil {
		return nil, err
	}
	for _, c := range s.Changes {
		if err := encoder.Encode(c); err != nil {
			return nil, err
		}
	}
	return b.Bytes(), nil
}

// Recall returns the set that a journal was made from. It can only be undone.
func Recall(journal []byte) (*Set, error) {
	var s Set
	decoder := gob.NewDecoder(bytes.NewReader(journal))
	if err := decoder.Decode(&s); err != nil {
		return nil, err
	}
	for {
		var c Change
		err := decoder.Decode(&c)
		if errors.Is(err, io.EOF) {
			return &s, nil
		}
		if err != nil {
			return nil, err
		}
		s.Changes = append(s.Changes, c)
	}
}
