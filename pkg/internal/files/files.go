// Package files reads files of bounded size, and writes them whole or not at
// all, never through a link that leaves their root.
package files

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/google/renameio/v2"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/epoch"
	"github.com/git-kitty/git-kitty/pkg/internal/failpoint"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
)

// Limits on what is read.
const (
	MaxDocument = 8 << 20
	maxLog      = 512 << 20
)

// limit returns the most bytes that a file of this name may have.
func limit(name string) int64 {
	if strings.HasSuffix(name, ".jsonl") {
		return maxLog
	}
	return MaxDocument
}

// CheckSize refuses a file that is over its limit.
func CheckSize(name string, size int64) error {
	if size > limit(name) {
		return fault.InFile(fault.InputTooLarge, name, 0, "is over the limit of %d MiB; split it or move its bulk to another file", limit(name)>>20)
	}
	return nil
}

// Read returns a regular file's content, or an error that is fs.ErrNotExist.
func Read(path string) ([]byte, error) {
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // a named pipe must not hang us
	if errors.Is(err, syscall.ENOTDIR) {
		err = &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
	}
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fault.InFile(fault.FileInvalid, path, 0, "is not a regular file")
	}
	if err := CheckSize(path, info.Size()); err != nil {
		return nil, fault.From(err).Try(text.Command("ls", "-lh", path))
	}
	data := make([]byte, info.Size())
	_, err = io.ReadFull(f, data)
	return data, err
}

// ReadOptional is Read for a file that need not exist; it then returns nil.
func ReadOptional(path string) ([]byte, error) {
	data, err := Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// Exists reports whether there is anything at path, even a broken link.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Write replaces root/name atomically and durably, making its folders. A file
// that is there keeps its permissions, and one that already has the content is
// left alone.
func Write(root, name string, data []byte) error { return WriteMode(root, name, data, 0o666) }

// WriteMode is Write with the permissions for a new file.
func WriteMode(root, name string, data []byte, mode fs.FileMode) error {
	defer epoch.Advance()
	return within(root, name, func(r *os.Root) error {
		if old, err := r.ReadFile(name); err == nil && bytes.Equal(old, data) {
			return nil
		}
		if err := failpoint.Reach("write " + name); err != nil {
			return err
		}
		if err := r.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			return err
		}
		// The temporary file sits beside its destination, on the same file system.
		dir, err := r.OpenRoot(filepath.Dir(name))
		if err != nil {
			return err
		}
		defer dir.Close()
		return renameio.WriteFile(filepath.Base(name), data, mode, renameio.WithRoot(dir))
	})
}

// WriteJSON is Write for a value, indented and with a final newline.
func WriteJSON(root, name string, v any) error { return Write(root, name, JSON(v)) }

// JSON encodes one of our own types as a file's content.
func JSON(v any) []byte {
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	if err := enc.Encode(v); err != nil {
		panic(err) // only a type that JSON cannot express gets here
	}
	return b.Bytes()
}

// Remove deletes root/name if it is there.
func Remove(root, name string) error {
	defer epoch.Advance()
	return within(root, name, func(r *os.Root) error {
		if err := failpoint.Reach("remove " + name); err != nil {
			return err
		}
		if err := r.Remove(name); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	})
}

// RemoveTemporaries removes what a Write of root/name left behind if it was killed.
func RemoveTemporaries(root, name string) {
	dir := filepath.Dir(name)
	entries, _ := os.ReadDir(filepath.Join(root, dir)) // without the folder there are none
	for _, e := range entries {
		if digits, ok := strings.CutPrefix(e.Name(), "."+filepath.Base(name)); ok && len(digits) > 8 && strings.Trim(digits, "0123456789") == "" {
			_ = Remove(root, filepath.Join(dir, e.Name())) // it is only litter
		}
	}
}

// Escapes reports whether root/name lies behind a link that leaves root.
func Escapes(root, name string) bool { return Confine(root, name) != nil }

// Confine fails if root/name Escapes.
func Confine(root, name string) error {
	err := within(root, name, func(r *os.Root) error {
		_, err := r.Stat(name)
		return err
	})
	if !fault.Is(err, fault.PathUnsafe) {
		return nil
	}
	return err
}

func within(root, name string, do func(*os.Root) error) error {
	r, err := os.OpenRoot(root)
	if err != nil {
		return err
	}
	defer r.Close()
	err = do(r)
	// The os package does not export this error.
	if err != nil && strings.Contains(err.Error(), "path escapes from parent") {
		path := filepath.Join(root, name)
		return fault.InFile(fault.PathUnsafe, path, 0, "a symbolic link on this path leads out of %s; replace it with a real file or folder", root).
			Try(text.Command("find", filepath.Join(root, strings.Split(filepath.ToSlash(name), "/")[0]), "-type", "l"))
	}
	return err
}
