package files

import (
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// Copy copies a file, a link or a whole folder to a path at which there is nothing. Where
// the file system can, the copy shares the original's blocks. A file appears whole or not at all.
func Copy(from, to string) error {
	return filepath.WalkDir(from, func(source string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		target := to + strings.TrimPrefix(source, from)
		if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
			return err
		}
		switch {
		case entry.IsDir():
			return os.Mkdir(target, info.Mode().Perm()|0o700)
		case entry.Type() == fs.ModeSymlink:
			return copyLink(source, target)
		case entry.Type().IsRegular():
			return copyFile(source, target, info.Mode().Perm())
		}
		return nil // a socket or a pipe holds nothing
	})
}

func copyLink(from, to string) error {
	target, err := os.Readlink(from)
	if err != nil {
		return err
	}
	return os.Symlink(target, to)
}

func copyFile(from, to string, mode fs.FileMode) error {
	if clone(from, to) {
		return nil
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	partial, err := os.CreateTemp(filepath.Dir(to), ".kitty-copy-")
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	_, err = io.Copy(partial, source) // on Linux that is copy_file_range, which makes a reflink where there are such
	if err := errors.Join(err, partial.Chmod(mode), partial.Close()); err != nil {
		return err
	}
	return os.Rename(partial.Name(), to)
}

// OrCopy returns a function that is put, or Copy where put cannot reach another file system.
func OrCopy(put func(from, to string) error) func(from, to string) error {
	return func(from, to string) error {
		err := put(from, to)
		if errors.Is(err, syscall.EXDEV) {
			return Copy(from, to)
		}
		return err
	}
}

// Move is a rename that also reaches another file system. Even there, what
// it moves appears whole or not at all, and leaves only once it has arrived.
func Move(from, to string) error {
	err := os.Rename(from, to)
	if !errors.Is(err, syscall.EXDEV) {
		return err
	}
	partial := filepath.Join(filepath.Dir(to), ".kitty-move-"+filepath.Base(to))
	if err := os.RemoveAll(partial); err != nil { // a move that was killed leaves it
		return err
	}
	defer os.RemoveAll(partial)
	if err := Copy(from, partial); err != nil {
		return err
	}
	if err := os.Rename(partial, to); err != nil {
		return err
	}
	return os.RemoveAll(from)
}

// SameContent reports whether two regular files have the same bytes, however large they are.
func SameContent(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	if firstErr != nil || secondErr != nil {
		return false
	}
	areRegular := first.Mode().IsRegular() && second.Mode().IsRegular()
	if !areRegular || first.Size() != second.Size() {
		return false
	}
	firstSum, firstErr := checksum(a)
	secondSum, secondErr := checksum(b)
	return firstErr == nil && secondErr == nil && firstSum == secondSum
}

func checksum(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, f)
	return string(sum.Sum(nil)), err
}

// DiskUsage returns the room that a file or a folder takes. What cannot be read takes none.
func DiskUsage(root string) (bytes int64) {
	const block = 512
	_ = filepath.WalkDir(root, func(path string, _ fs.DirEntry, _ error) error {
		var st syscall.Stat_t
		if syscall.Lstat(path, &st) == nil {
			bytes += st.Blocks * block
		}
		return nil
	})
	return bytes
}

// WithoutLinks resolves as much of a path as exists.
func WithoutLinks(file string) string {
	resolved, err := filepath.EvalSymlinks(file)
	if err == nil {
		return resolved
	}
	if filepath.Dir(file) == file {
		return file
	}
	return filepath.Join(WithoutLinks(filepath.Dir(file)), filepath.Base(file))
}
