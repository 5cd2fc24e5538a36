package structure

import (
	"fmt"
	"regexp"
)

// A syntax reads, compares and merges the files of one format, each as an F.
type syntax[F any] struct {
	// indented matches a line that is indented by one step, the first time it
	// matches in a file. Its group is the indentation.
	indented *regexp.Regexp
	read     func(text string) (*F, error)
	equal    func(a, b *F) bool
	// merge returns the merged text. The base is nil if there is none.
	merge func(m *merger, files trio[*F]) string
}

// mergeVersions merges once and, if anything clashes, twice more, so that each
// version has had the clashes settled in its favour.
func (s syntax[F]) mergeVersions(v Versions) (Outcome, error) {
	ourLayout := layoutOf(string(v.Ours), s.indented)
	files, err := s.readVersions(v, ourLayout)
	if err != nil {
		return Outcome{}, err
	}
	mergeFavouring := func(favoured side) ([]byte, []string) {
		m := &merger{favoured: favoured, newline: ourLayout.newline}
		text := s.merge(m, files)
		return ourLayout.restore(text), m.clashes
	}

	ours, clashes := mergeFavouring(ourSide)
	if len(clashes) == 0 {
		return Outcome{Merged: ours}, nil
	}
	base, _ := mergeFavouring(baseSide)
	theirs, _ := mergeFavouring(theirSide)
	return Outcome{
		Clashes: clashes,
		Rest:    Versions{Base: base, Ours: ours, Theirs: theirs},
	}, nil
}

// readVersions parses all three versions in our layout, so that text can be
// copied from any of them into the result.
func (s syntax[F]) readVersions(v Versions, ourLayout layout) (trio[*F], error) {
	readOther := func(data []byte) (*F, error) {
		own := layoutOf(string(data), s.indented)
		return s.read(own.convert(own.prepare(data), ourLayout))
	}

	var files trio[*F]
	var err error
	if len(v.Base) > 0 {
		files.base, err = readOther(v.Base)
		if err != nil {
			return files, fmt.Errorf("read the base version: %w", err)
		}
	}
	files.ours, err = s.read(ourLayout.prepare(v.Ours))
	if err != nil {
		return files, fmt.Errorf("read our version: %w", err)
	}
	files.theirs, err = readOther(v.Theirs)
	if err != nil {
		return files, fmt.Errorf("read their version: %w", err)
	}
	return files, nil
}

func (s syntax[F]) same(a, b []byte) bool {
	var files []*F
	for _, data := range [][]byte{a, b} {
		own := layoutOf(string(data), s.indented)
		file, err := s.read(own.prepare(data))
		if err != nil {
			return false
		}
		files = append(files, file)
	}
	return s.equal(files[0], files[1])
}
