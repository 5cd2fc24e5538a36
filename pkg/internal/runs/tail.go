package runs

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/git-kitty/git-kitty/pkg/internal/rules/transcript"
)

// Tail reads a turn's output as it grows.
type Tail struct {
	*transcript.Reader
	file   string
	offset int64
}

// Tail returns one that stands at the start of a turn's output.
func (g Registry) Tail(turn Turn) *Tail {
	return &Tail{Reader: turn.reader(), file: g.OutputFile(turn)}
}

// More passes on each line for people that has come since it was last called.
// Until the turn has ended, a line that has no end yet is left for the next call.
func (t *Tail) More(hasEnded bool, each func(line string)) error {
	file, err := os.Open(t.file)
	if errors.Is(err, fs.ErrNotExist) { // the agent is about to start
		return nil
	}
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := file.Seek(t.offset, io.SeekStart); err != nil {
		return err
	}
	buffered := bufio.NewReader(file)
	for isLast := false; !isLast; {
		line, err := buffered.ReadBytes('\n')
		isLast = errors.Is(err, io.EOF)
		if err != nil && !isLast {
			return err
		}
		if isLast && !hasEnded {
			return nil
		}
		t.offset += int64(len(line))
		t.Read(line)
		if isLast {
			t.Flush()
		}
		for _, shown := range t.Take() {
			each(shown)
		}
	}
	return nil
}
