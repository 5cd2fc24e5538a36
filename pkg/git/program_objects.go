package git

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// header is what git cat-file says of an object.
type header struct {
	id   OID
	kind objectKind
	size int64
}

// readHeader gives no id for an object that is missing.
func readHeader(output *bufio.Reader) (header, error) {
	line, err := output.ReadString('\n')
	fields := strings.Fields(line)
	if err != nil || len(fields) != 3 {
		return header{}, err
	}
	size, err := strconv.ParseInt(fields[2], 10, 64)
	return header{id: OID(fields[0]), kind: objectKind(fields[1]), size: size}, err
}

func (p *program) lookUp(name string) (found header, err error) {
	err = p.reader.ask("info "+name+"\n", func(output *bufio.Reader) (err error) {
		found, err = readHeader(output)
		return err
	})
	if err == nil && found.id == "" {
		return found, errMissing
	}
	return found, err
}

// isID keeps out what git would take for a name, or for the start of an id.
func (p *program) isID(id OID) bool {
	return len(id) == len(p.repo.zeroID()) && strings.Trim(string(id), "0123456789abcdefABCDEF") == ""
}

func (p *program) read(id OID) (found header, content []byte, err error) {
	if !p.isID(id) {
		return found, nil, errMissing
	}
	err = p.reader.ask("contents "+string(id)+"\n", func(output *bufio.Reader) (err error) {
		if found, err = readHeader(output); err != nil || found.id == "" {
			return err
		}
		content = make([]byte, found.size+1) // a line feed follows it
		_, err = io.ReadFull(output, content)
		return err
	})
	switch {
	case err != nil && p.has(id):
		return found, nil, err
	case err != nil, found.id == "": // some versions of git die over what a partial clone lacks
		return found, nil, errMissing
	}
	p.sizes[id] = found.size
	return found, content[:found.size], nil
}

func (p *program) has(id OID) bool {
	_, err := p.size(id)
	return err == nil
}

func (p *program) size(id OID) (int64, error) {
	if size, isKnown := p.sizes[id]; isKnown {
		return size, nil
	}
	if !p.isID(id) {
		return 0, errMissing
	}
	found, err := p.lookUp(string(id))
	if err == nil {
		p.sizes[id] = found.size
	}
	return found.size, err
}

func (p *program) readAs(kind objectKind, id OID) ([]byte, error) {
	found, content, err := p.read(id)
	if err == nil && found.kind != kind {
		return nil, fmt.Errorf("it is a %s, and no %s", found.kind, kind)
	}
	return content, err
}

func (p *program) blob(id OID) ([]byte, error) { return p.readAs(blobObject, id) }

func (p *program) commit(id OID) (*Commit, error) {
	if p.commits[id] == nil {
		content, err := p.readAs(commitObject, id)
		if err != nil {
			return nil, err
		}
		p.commits[id] = parseCommit(id, string(content))
	}
	own := *p.commits[id]
	own.Parents = slices.Clone(own.Parents)
	return &own, nil
}

func parseCommit(id OID, content string) *Commit {
	head, message, _ := strings.Cut(content, "\n\n")
	c := &Commit{ID: id, Message: strings.TrimLeft(message, "\n")}
	for line := range strings.SplitSeq(head, "\n") {
		switch key, value, _ := strings.Cut(line, " "); key {
		case "tree":
			c.Tree = OID(value)
		case "parent":
			c.Parents = append(c.Parents, OID(value))
		case "author":
			c.Author = parsePerson(value)
		case "committer":
			c.Time = parsePerson(value).When
		}
	}
	return c
}

// parsePerson reads NAME <EMAIL> SECONDS ZONE. Old histories have all kinds of slips there, so what is malformed is left zero.
func parsePerson(line string) Person {
	name, rest, _ := strings.Cut(line, "<")
	email, date, _ := strings.Cut(rest, ">")
	var seconds int64
	var zone string
	_, _ = fmt.Sscan(date, &seconds, &zone)
	inZone, _ := time.Parse("-0700", zone)
	_, offset := inZone.Zone()
	return Person{Name: strings.TrimSpace(name), Email: email, When: time.Unix(seconds, 0).In(time.FixedZone("", offset))}
}

func (p *program) tree(id OID) (tree, error) {
	const mostKept = 4096
	if commit := p.commits[id]; commit != nil {
		id = commit.Tree
	}
	if known, isKnown := p.trees[id]; isKnown {
		return known, nil
	}
	found, content, err := p.read(id)
	switch {
	case err != nil:
		return nil, err
	case found.kind == commitObject:
		p.commits[id] = parseCommit(id, string(content))
		return p.tree(id)
	case found.kind != treeObject:
		return nil, fmt.Errorf("it is a %s, and no tree", found.kind)
	}
	if len(p.trees) >= mostKept {
		clear(p.trees)
	}
	parsed, err := parseTree(id, content)
	if err == nil {
		p.trees[id] = parsed
	}
	return parsed, err
}

type parsedTree struct {
	own    OID
	byName map[string]Entry
}

// parseTree reads entries of the form MODE NAME<NUL>ID, whose ids are as long as the tree's own.
func parseTree(id OID, content []byte) (parsedTree, error) {
	t := parsedTree{own: id, byName: map[string]Entry{}}
	idSize := hex.DecodedLen(len(id))
	for len(content) > 0 {
		about, rest, _ := bytes.Cut(content, []byte{0})
		octal, name, _ := strings.Cut(string(about), " ")
		mode, err := strconv.ParseUint(octal, 8, 32)
		if err != nil || len(rest) < idSize {
			return t, errors.New("the tree is damaged")
		}
		t.byName[name] = Entry{ID: OID(hex.EncodeToString(rest[:idSize])), Mode: uint32(mode)}
		content = rest[idSize:]
	}
	return t, nil
}

func (t parsedTree) id() OID { return t.own }

func (t parsedTree) isEmpty() bool { return len(t.byName) == 0 }

func (t parsedTree) entry(name string) Entry { return t.byName[name] }

func (t parsedTree) entries() map[string]Entry { return maps.Clone(t.byName) }

func (parsedTree) free() {}

// write goes through a file, since git takes only one object at a time on its input.
func (p *program) write(kind objectKind, data []byte) (OID, error) {
	id := hashObject(p.repo.newHash(), kind, data)
	if _, isThere := p.sizes[id]; isThere && p.repo.isScratch { // elsewhere git must renew its age, lest git gc take it
		return id, nil
	}
	const attempts = 3 // git gc may remove the folder that git has just made
	var err error
	for range attempts {
		if err = p.writeOnce(kind, data); err == nil {
			p.sizes[id] = int64(len(data))
			return id, nil
		}
	}
	return "", failedWrite("store a "+string(kind), err, p.repo.obstacle())
}

func (p *program) writeOnce(kind objectKind, data []byte) error {
	file, err := os.CreateTemp(cmp.Or(p.scratch, filepath.Join(p.repo.CommonDir, "objects")), "tmp_kitty_") // git gc removes one that a kill leaves behind
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(data)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return p.writers[kind].askLines(quotePath(file.Name())+"\n", 1)
}
