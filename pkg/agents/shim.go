package agents

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"regexp"

	"github.com/git-kitty/git-kitty/pkg/internal/text"
)

// template makes every shim. The seal is a checksum of the file, which tells a
// shim of any version from one that somebody has edited.
const template = `Run this command, quoting its arguments for the shell, and do what it prints:

    git kitty %s %s

%s<!-- git kitty shim 00000000 -->
`

var seal = regexp.MustCompile(`git kitty shim [0-9a-f]{8}`)

func (a Agent) shim(c command) []byte {
	arguments, legend := a.arguments, ""
	if arguments == "" {
		arguments, legend = dollar, dollar+" stands for what the user typed after this command's name, which may be nothing.\n\n"
	}
	if c.name == "dashboard" {
		legend += "It serves until it is stopped, so start it in the background, and give the user the address that it prints.\n\n"
	}
	body := fmt.Sprintf(template, c.runs, arguments, legend)
	var file []byte
	switch a.suffix {
	case toml:
		file = fmt.Appendf(nil, "description = %q\nprompt = \"\"\"\n%s\"\"\"\n", c.description, body)
	case skill:
		file = fmt.Appendf(nil, "---\nname: %s\ndescription: %s, with git kitty\n%s---\n%s", a.nameOf(c.name), c.description, c.restriction(), body)
	default:
		file = fmt.Appendf(nil, "---\ndescription: %s\n%s---\n%s", c.description, c.restriction(), body)
	}
	return sealed(file)
}

// restriction returns the line of frontmatter that keeps a model from starting a merge by itself.
func (c command) restriction() string {
	if c.name == "merge" {
		return "disable-model-invocation: true\n"
	}
	return ""
}

func sealed(file []byte) []byte {
	sum := crc32.ChecksumIEEE(seal.ReplaceAll(file, nil))
	return seal.ReplaceAll(file, fmt.Appendf(nil, "git kitty shim %08x", sum))
}

// untouched reports whether a file is a shim just as some version of ours wrote it.
func untouched(file []byte) bool {
	file = text.Normalize(file)
	return seal.Match(file) && bytes.Equal(sealed(file), file)
}
