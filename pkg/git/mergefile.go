package git

import (
	"bytes"

	libgit2 "github.com/libgit2/git2go/v34"
)

// Texts are three versions of a file, to be merged line by line in memory.
type Texts struct{ Base, Ours, Theirs []byte }

// MergeText merges three versions of a text in memory. Where they conflict, the
// result has markers of the given length.
func MergeText(base, ours, theirs []byte, markerSize uint16) (merged []byte, clean bool, err error) {
	return Texts{Base: base, Ours: ours, Theirs: theirs}.merge(libgit2.MergeFileOptions{MarkerSize: markerSize})
}

// Marked returns the merge, with git's usual markers where the sides conflict.
func (t Texts) Marked(ourName, theirName string) (merged []byte, clean bool, err error) {
	return t.merge(libgit2.MergeFileOptions{OurLabel: ourName, TheirLabel: theirName})
}

// Union returns the merge that has our lines and then theirs where the sides conflict.
func (t Texts) Union() ([]byte, error) {
	// The usual style joins conflicts that are up to three lines apart, and so repeats the lines between them.
	usual, _, err := t.merge(libgit2.MergeFileOptions{Favor: libgit2.MergeFileFavorUnion})
	if err != nil {
		return nil, err
	}
	// This one keeps them apart, but repeats a block that both sides have in the middle of what they add.
	apart, _, err := t.merge(libgit2.MergeFileOptions{Favor: libgit2.MergeFileFavorUnion, Flags: zdiff3Style})
	if err != nil {
		return nil, err
	}
	repeatsLess := len(usual) < len(apart)
	if repeatsLess {
		return usual, nil
	}
	return apart, nil
}

// PreferOurs returns the merge that has only our lines where the sides conflict.
func (t Texts) PreferOurs() ([]byte, error) {
	merged, _, err := t.merge(libgit2.MergeFileOptions{Favor: libgit2.MergeFileFavorOurs})
	return merged, err
}

func (t Texts) merge(options libgit2.MergeFileOptions) (merged []byte, clean bool, err error) {
	input := func(content []byte) libgit2.MergeFileInput {
		return libgit2.MergeFileInput{Path: "file", Mode: modeFile, Contents: content}
	}
	result, err := libgit2.MergeFile(input(t.Base), input(t.Ours), input(t.Theirs), &options)
	if err != nil {
		return nil, false, wrap("merge a file", err)
	}
	defer result.Free()
	return bytes.Clone(result.Contents), result.Automergeable, nil
}
