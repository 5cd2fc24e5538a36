package git

import (
	libgit2 "github.com/libgit2/git2go/v34"

	"github.com/git-kitty/git-kitty/pkg/fault"
)

// Side says whose lines stand where two changes to a file conflict.
type Side int

// The sides.
const (
	NeitherSide = Side(libgit2.MergeFileFavorNormal)
	OurSide     = Side(libgit2.MergeFileFavorOurs)
	TheirSide   = Side(libgit2.MergeFileFavorTheirs)
)

// MergeFile merges three versions of a text file in memory, and returns the id
// that the result would have. It returns "" if they conflict, or if one of them
// is no regular file or is too large to read.
func (r *Repo) MergeFile(base, ours, theirs Entry, winner Side) (OID, error) {
	var inputs []libgit2.MergeFileInput
	for _, version := range []Entry{base, ours, theirs} {
		if !version.IsFile() {
			return "", nil
		}
		content, err := r.Blob("a file", version.ID)
		if fault.Is(err, fault.InputTooLarge) {
			return "", nil
		}
		if err != nil {
			return "", err
		}
		inputs = append(inputs, libgit2.MergeFileInput{Path: "file", Mode: modeFile, Contents: content})
	}
	merged, err := libgit2.MergeFile(inputs[0], inputs[1], inputs[2], &libgit2.MergeFileOptions{Favor: libgit2.MergeFileFavor(winner)})
	if err != nil {
		return "", wrap("merge a file", err)
	}
	defer merged.Free()
	if !merged.Automergeable {
		return "", nil
	}
	return HashBlob(merged.Contents), nil
}
