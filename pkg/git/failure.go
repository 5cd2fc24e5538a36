package git

// git and libgit2 give the operating system's errors only as text, and git's is
// mixed with whatever a hook, a filter or a server has printed. So no text is
// searched. After a write has failed, the system is asked whether one can succeed.

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/git-kitty/git-kitty/pkg/fault"
)

// wrap names the step under way.
func wrap(step string, err error) error {
	if err == nil {
		return nil
	}
	return fault.New(fault.GitFailed, "%s: %w", step, err)
}

// failedWrite is wrap for a write. obstacle is the system's error that explains it, or nil.
func failedWrite(step string, err, obstacle error) error {
	if obstacle == nil {
		return wrap(step, err)
	}
	return fmt.Errorf("%s: %w (%w)", step, err, obstacle)
}

// leastRoom is the free space below which a disk counts as full. A failed write
// gives back what it had taken, so a full disk is seldom found with none at all.
const leastRoom = 1 << 20

// obstacleIn is obstacle for the repository that a folder is in.
func obstacleIn(dir string) error {
	if dir == "" {
		return nil
	}
	r, err := Open(dir)
	if err != nil {
		return checkFolder(dir)
	}
	defer r.Close()
	return r.obstacle()
}

// obstacle returns the system's error if the repository or the current worktree
// is full or may not be written to, and otherwise nil.
func (r *Repo) obstacle() error {
	for _, dir := range r.writtenFolders() {
		err := checkFolder(dir)
		if err != nil {
			return err
		}
	}
	err := tryWriting(filepath.Join(r.CommonDir, "objects"))
	if isObstacle(err) {
		return err
	}
	return nil
}

// writtenFolders lists the folders in which git makes files. Any one of them
// may belong to root, after a git command that was run with sudo.
func (r *Repo) writtenFolders() []string {
	folders := []string{r.CommonDir, r.GitDir, r.dir()}
	for _, top := range []string{"objects", "refs", "logs"} {
		_ = filepath.WalkDir(filepath.Join(r.CommonDir, top), func(path string, entry fs.DirEntry, err error) error { // none need exist
			if err == nil && entry.IsDir() {
				folders = append(folders, path)
			}
			return nil
		})
	}
	return folders
}

// checkFolder writes nothing, since the folder may be the user's own.
func checkFolder(dir string) error {
	err := unix.Access(dir, unix.W_OK)
	if isObstacle(err) {
		return &fs.PathError{Op: "write to", Path: dir, Err: err}
	}
	var disk unix.Statfs_t
	sizeKnown := unix.Statfs(dir, &disk) == nil && disk.Blocks > 0
	free := disk.Bavail
	if os.Geteuid() == 0 { // root may use the reserve
		free = disk.Bfree
	}
	if sizeKnown && free*uint64(disk.Bsize) < leastRoom {
		return &fs.PathError{Op: "write to", Path: dir, Err: syscall.ENOSPC}
	}
	return nil
}

// tryWriting finds what only a write shows: a quota, a limit on the size of files, or a lack of inodes.
func tryWriting(objects string) error {
	file, err := os.CreateTemp(objects, "tmp_probe_") // git gc removes one that a kill leaves behind
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = io.CopyN(file, rand.Reader, leastRoom) // zeros might take no room
	return errors.Join(err, file.Close())
}

func isObstacle(err error) bool {
	obstacles := []error{syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG, syscall.EROFS, fs.ErrPermission}
	return slices.ContainsFunc(obstacles, func(obstacle error) bool { return errors.Is(err, obstacle) })
}
