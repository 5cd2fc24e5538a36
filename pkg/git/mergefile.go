package git

import (
	"bytes"

	libgit2 "github.com/libgit2/git2go/v34"
)

// MergeText merges three versions of a text in memory. Where they conflict, the
// result has markers of the given length.
func MergeText(base, ours, theirs []byte, markerSize uint16) (merged []byte, clean bool, err error) {
	input := func(content []byte) libgit2.MergeFileInput {
		return libgit2.MergeFileInput{Path: "file", Mode: modeFile, Contents: content}
	}
	result, err := libgit2.MergeFile(input(base), input(ours), input(theirs), &libgit2.MergeFileOptions{MarkerSize: markerSize})
	if err != nil {
		return nil, false, wrap("merge a file", err)
	}
	defer result.Free()
	return bytes.Clone(result.Contents), result.Automergeable, nil
}
