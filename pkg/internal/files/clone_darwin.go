package files

import "golang.org/x/sys/unix"

// clone reports whether the file system has made a copy that shares the original's blocks.
func clone(from, to string) bool { return unix.Clonefile(from, to, unix.CLONE_NOFOLLOW) == nil }
