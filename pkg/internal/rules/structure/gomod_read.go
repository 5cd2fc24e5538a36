package structure

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// A modFile is a go.mod, cut into pieces that add up to its text. The space of
// an item is the blank lines above it, and a comment is a whole line.
type modFile struct {
	items        []item[modSection]
	closingSpace string
	directives   map[string]*directive
}

// A modSection is a block, or a run of single lines with the same verb. The go
// command turns either into the other as lines come and go.
type modSection struct {
	name  string // the same in each version; see nameSections
	verb  string
	items []item[directive]
	brackets
}

// brackets are the first and last lines of a block, and empty for single lines.
type brackets struct{ opening, closing string }

// A directive is one line that means something. Its key is the verb and what
// the line is about, such as "require example.com/a".
type directive struct {
	directiveContent
	section *modSection

	prefix string // the indentation or, outside a block, the verb
	body   string
	suffix string // the comment, if any, and the newline
}

// directiveContent is what must differ for a directive to count as changed.
type directiveContent struct {
	value    string // the arguments, with quotes and spacing made regular
	indirect bool
	remark   string // the comment on the line, without "indirect"
}

// A modReader walks through the text of a go.mod, led by the parser's offsets.
type modReader struct {
	text   string
	offset int // the start of the first line not yet read
	file   *modFile
}

func readGoMod(text string) (*modFile, error) {
	parsed, err := modfile.Parse("go.mod", []byte(text), nil)
	if err != nil {
		return nil, err
	}
	r := &modReader{text: text, file: &modFile{directives: map[string]*directive{}}}
	for _, statement := range parsed.Syntax.Stmt {
		switch statement := statement.(type) {
		case *modfile.Line:
			err = r.readSingleLine(statement)
		case *modfile.LineBlock:
			err = r.readBlock(statement)
		}
		if err != nil {
			return nil, err
		}
	}
	comments, space := readComments[modSection](text[r.offset:])
	r.file.items = append(r.file.items, comments...)
	r.file.closingSpace = space
	return r.file, nil
}

// advance reads through the line that holds a position. It returns the lines
// passed on the way, and that line.
func (r *modReader) advance(to modfile.Position) (gap, line string) {
	start := strings.LastIndex(r.text[:to.Byte], "\n") + 1
	end := to.Byte + strings.Index(r.text[to.Byte:], "\n") + 1
	gap = r.text[r.offset:start]
	r.offset = end
	return gap, r.text[start:end]
}

// readComments returns a gap's comments, and the blank lines after the last.
func readComments[E any](gap string) (comments []item[E], space string) {
	for line := range strings.Lines(gap) {
		if strings.TrimSpace(line) == "" {
			space += line
			continue
		}
		comments = append(comments, item[E]{space: space, comment: line})
		space = ""
	}
	return comments, space
}

func (r *modReader) startSection(verb, gap string) *modSection {
	section := &modSection{verb: verb}
	comments, space := readComments[modSection](gap)
	r.file.items = append(r.file.items, comments...)
	r.file.items = append(r.file.items, item[modSection]{space: space, entry: section})
	return section
}

func (r *modReader) readBlock(block *modfile.LineBlock) error {
	if block.Start.Line == block.RParen.Pos.Line {
		// "require ()" means nothing, so it is kept the way a comment is.
		gap, line := r.advance(block.Start)
		comments, _ := readComments[modSection](gap + line)
		r.file.items = append(r.file.items, comments...)
		return nil
	}
	gap, opening := r.advance(block.Start)
	section := r.startSection(block.Token[0], gap)
	section.opening = opening
	for _, line := range block.Line {
		gap, d := r.readDirective(section.verb, line)
		err := r.addDirective(section, gap, d)
		if err != nil {
			return err
		}
	}
	gap, closing := r.advance(block.RParen.Pos)
	comments, space := readComments[directive](gap)
	section.items = append(section.items, comments...)
	section.closing = space + closing
	return nil
}

func (r *modReader) readSingleLine(line *modfile.Line) error {
	verb := line.Token[0]
	gap, d := r.readDirective(verb, line)
	detached, attached := splitAtLastBlankLine(gap)

	if len(r.file.items) > 0 {
		last := r.file.items[len(r.file.items)-1].entry
		isRunOfVerb := last != nil && last.verb == verb && !last.isBlock()
		isSetApart := isRunOfVerb && detached != "" && last.isIndirect() != d.indirect
		if isRunOfVerb && !isSetApart {
			return r.addDirective(last, gap, d)
		}
	}
	return r.addDirective(r.startSection(verb, detached), attached, d)
}

// splitAtLastBlankLine cuts off the comments that are right above a line.
func splitAtLastBlankLine(gap string) (detached, attached string) {
	for line := range strings.Lines(gap) {
		attached += line
		if strings.TrimSpace(line) == "" {
			detached += attached
			attached = ""
		}
	}
	return detached, attached
}

func (r *modReader) readDirective(verb string, parsed *modfile.Line) (gap string, d *directive) {
	gap, line := r.advance(parsed.Start)
	body := r.text[parsed.Start.Byte:parsed.End.Byte]
	arguments := parsed.Token
	if !parsed.InBlock {
		body = strings.TrimSpace(strings.TrimPrefix(body, verb))
		arguments = arguments[1:]
	}
	d = &directive{body: body, suffix: r.text[parsed.End.Byte:r.offset]}
	d.prefix = strings.TrimSuffix(line, d.body+d.suffix)
	d.value = strings.Join(arguments, " ")
	d.remark = squeeze(strings.TrimPrefix(strings.TrimSpace(d.suffix), "//"))

	marksIndirect := d.remark == "indirect" || strings.HasPrefix(d.remark, "indirect; ")
	if verb == "require" && marksIndirect {
		d.indirect = true
		_, d.remark, _ = strings.Cut(d.remark, "; ")
	}
	return gap, d
}

func (r *modReader) addDirective(section *modSection, gap string, d *directive) error {
	key := directiveKey(section.verb, d.value)
	if r.file.directives[key] != nil {
		return fmt.Errorf("duplicate %s", key)
	}
	r.file.directives[key] = d
	d.section = section
	comments, space := readComments[directive](gap)
	section.items = append(section.items, comments...)
	section.items = append(section.items, item[directive]{space: space, key: key, entry: d})
	return nil
}

func directiveKey(verb, arguments string) string {
	subject := arguments
	switch verb {
	case "module", "go", "toolchain":
		return verb
	case "require":
		subject = arguments[:strings.LastIndex(arguments, " ")]
	case "godebug":
		subject, _, _ = strings.Cut(arguments, "=")
	case "replace":
		subject, _, _ = strings.Cut(arguments, " => ")
	case "retract":
		subject = strings.NewReplacer("[ ", "[", " ,", ",", " ]", "]").Replace(arguments)
	}
	return verb + " " + subject
}

func (b brackets) isBlock() bool {
	return b.opening != ""
}

// isIndirect reports whether a section holds indirect requirements only.
func (s *modSection) isIndirect() bool {
	isIndirect := func(it item[directive]) bool { return it.entry != nil && it.entry.indirect }
	isDirect := func(it item[directive]) bool { return it.entry != nil && !it.entry.indirect }
	return slices.ContainsFunc(s.items, isIndirect) && !slices.ContainsFunc(s.items, isDirect)
}
