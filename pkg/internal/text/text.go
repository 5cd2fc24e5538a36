// Package text keeps users' text as text: on the way in from files, and on the
// way out to terminals, shells and ref names.
package text

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// Decode honours and removes a byte order mark.
func Decode(data []byte) []byte {
	// Neither decoder can fail: UTF-16 replaces what it cannot read.
	out, _, _ := transform.Bytes(xunicode.BOMOverride(transform.Nop), data)
	return out
}

// Normalize decodes a file and gives it Unix line ends.
func Normalize(data []byte) []byte {
	data = Decode(data)
	if bytes.IndexByte(data, '\r') < 0 {
		return data
	}
	return []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)))
}

// Safe spells out the characters that would steer a terminal, and keeps
// newlines and tabs.
func Safe(s string) string {
	var b strings.Builder
	for _, r := range strings.ReplaceAll(s, "\r\n", "\n") {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Line is Safe for text that must stay on one line.
func Line(s string) string { return Safe(strings.Join(strings.Fields(s), " ")) }

// Command joins words into a line that a shell reads back as those words.
func Command(words ...string) string {
	quoted := make([]string, len(words))
	for i, w := range words {
		quoted[i] = w
		if w == "" || strings.ContainsFunc(w, needsQuoting) {
			quoted[i] = "'" + strings.ReplaceAll(w, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

func needsQuoting(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./:=@,+", r)
}

// Kebab reduces a name to lower-case words joined by hyphens, without accents.
func Kebab(name string) string {
	bare := strings.Map(func(r rune) rune {
		if r >= 0x300 && r <= 0x36f {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(name))
	return strings.Join(strings.FieldsFunc(norm.NFC.String(bare), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
	}), "-")
}

var notInRef = regexp.MustCompile(`[[:cntrl:] ~^:?*\[\\/]|\.\.|@\{|^\.|\.$|\.lock$`)

// RefPart makes s fit for use inside one component of a ref name.
func RefPart(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		return s // as nearly all are, and a board asks for every card
	}
	return notInRef.ReplaceAllString(s, "-")
}

// Count gives "1 file" or "2 files".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Strings converts a list of any kind of string.
func Strings[S ~string](list []S) []string {
	out := make([]string, len(list))
	for i, s := range list {
		out[i] = string(s)
	}
	return out
}

// List joins items with commas, and counts those beyond the first ten.
func List[S ~string](items []S) string {
	const most = 10
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", List(items[:most]), len(items)-most)
	}
	return strings.Join(Strings(items), ", ")
}

// Tail returns the last lines of s that fit in n bytes.
func Tail(s string, n int) string {
	if len(s) > n {
		s = s[len(s)-n:]
		if _, rest, ok := strings.Cut(s, "\n"); ok && rest != "" {
			s = rest
		}
	}
	return strings.TrimSpace(strings.ToValidUTF8(s, "\uFFFD"))
}

var markup = regexp.MustCompile("[\\\\`*_\\[\\]<>|&~]")

// Markdown is Line for text that must not become markup.
func Markdown(s string) string { return markup.ReplaceAllString(Line(s), `\$0`) }

// Head returns at most the first n bytes of a text, and says so if there is more.
func Head(s string, n int) string {
	if len(s) <= n {
		return s
	}
	return strings.ToValidUTF8(s[:n], "") + "..."
}
