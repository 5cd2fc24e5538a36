package structure

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"
)

type jsonKind int

const (
	jsonScalar jsonKind = iota
	jsonObject
	jsonArray
	jsonFile // a list of one value and the comments around it
)

// A jsonValue is a value together with the way it is written.
type jsonValue struct {
	kind jsonKind
	text string
	jsonContent

	items         []item[jsonMember]
	trailingComma bool
	closingSpace  string
}

// jsonContent is what must differ for a value to count as changed.
type jsonContent struct {
	meaning  string // equal for equal values; numbers are compared as spelled
	comments string
}

// A jsonMember is an entry of an object, an array or a file.
type jsonMember struct {
	label       string // in an object, all from the key up to the value
	value       *jsonValue
	beforeComma string
	afterComma  string // the comments on the rest of the line
	remarks     string // the comments in label, beforeComma and afterComma
}

// jsonComment matches a comment in the text between two tokens.
var jsonComment = regexp.MustCompile(`(?s)//(?:[^\n]*[^\r\n])?|/\*.*?\*/`)

func readJSON(text string) (*jsonValue, error) {
	root, err := hujson.Parse([]byte(text))
	if err != nil {
		return nil, err
	}
	value, err := readJSONValue(text, root)
	if err != nil {
		return nil, err
	}
	file := &jsonValue{kind: jsonFile, text: text}
	file.meaning = value.meaning
	file.addEntry(root.BeforeExtra, "file", &jsonMember{value: value})
	file.closingSpace = file.addComments(string(root.AfterExtra), true)
	return file, nil
}

func readJSONValue(source string, parsed hujson.Value) (*jsonValue, error) {
	v := &jsonValue{text: source[parsed.StartOffset:parsed.EndOffset]}
	var err error
	switch node := parsed.Value.(type) {
	case hujson.Literal:
		v.meaning = literalMeaning(node)
	case *hujson.Object:
		v.kind = jsonObject
		err = v.readObject(source, node)
	case *hujson.Array:
		v.kind = jsonArray
		err = v.readArray(source, node)
	}
	return v, err
}

// literalMeaning decodes a string and marks it with a leading quote, so that it
// differs from every other literal and still sorts as its text does.
func literalMeaning(literal hujson.Literal) string {
	if literal.Kind() != '"' {
		return string(literal)
	}
	decoded := literal.String()
	if strings.ContainsRune(decoded, utf8.RuneError) {
		// Decoding turns all broken characters into the same one.
		return "'" + string(literal)
	}
	return `"` + decoded
}

// keyName returns the key that literalMeaning was given, for people to read.
func keyName(meaning string) string {
	return meaning[1:]
}

func (v *jsonValue) readObject(source string, object *hujson.Object) error {
	seen := map[string]bool{}
	for _, parsed := range object.Members {
		key := literalMeaning(parsed.Name.Value.(hujson.Literal))
		if seen[key] {
			return fmt.Errorf("duplicate key %q", keyName(key))
		}
		seen[key] = true

		value, err := readJSONValue(source, parsed.Value)
		if err != nil {
			return err
		}
		afterKey := source[parsed.Name.EndOffset:parsed.Value.StartOffset]
		beforeComma := string(parsed.Value.AfterExtra)
		v.addEntry(parsed.Name.BeforeExtra, key, &jsonMember{
			label:       source[parsed.Name.StartOffset:parsed.Value.StartOffset],
			value:       value,
			beforeComma: beforeComma,
			remarks:     commentsIn(afterKey) + commentsIn(beforeComma),
		})
		v.trailingComma = parsed.Value.AfterExtra != nil
	}
	v.finish(object.AfterExtra)
	return nil
}

func (v *jsonValue) readArray(source string, array *hujson.Array) error {
	for _, parsed := range array.Elements {
		value, err := readJSONValue(source, parsed)
		if err != nil {
			return err
		}
		beforeComma := string(parsed.AfterExtra)
		v.addEntry(parsed.BeforeExtra, value.meaning, &jsonMember{
			value:       value,
			beforeComma: beforeComma,
			remarks:     commentsIn(beforeComma),
		})
		v.trailingComma = parsed.AfterExtra != nil
	}
	v.finish(array.AfterExtra)
	return nil
}

func (v *jsonValue) addEntry(gap hujson.Extra, key string, member *jsonMember) {
	space := v.addComments(string(gap), false)
	v.items = append(v.items, item[jsonMember]{space: space, key: key, entry: member})
}

// addComments reads the gap after an entry or an opening bracket, and returns
// the white space at its end. Comments that end an entry's line belong to that
// entry; the others become items.
func (v *jsonValue) addComments(gap string, isLastGap bool) string {
	var comments []item[jsonMember]
	end := 0
	for _, span := range jsonComment.FindAllStringIndex(gap, -1) {
		comments = append(comments, item[jsonMember]{
			space:   gap[end:span[0]],
			comment: gap[span[0]:span[1]],
		})
		end = span[1]
	}
	space := gap[end:]

	endsLine := isLastGap || hasNewline(space) || slices.ContainsFunc(comments, startsLine)
	if endsLine && len(v.items) > 0 {
		previous := v.items[len(v.items)-1].entry
		for len(comments) > 0 && !startsLine(comments[0]) {
			previous.afterComma += comments[0].space + comments[0].comment
			previous.remarks += squeeze(comments[0].comment)
			comments = comments[1:]
		}
	}
	v.items = append(v.items, comments...)
	return space
}

// finish reads the gap before the closing bracket and sums up the content.
func (v *jsonValue) finish(gap hujson.Extra) {
	v.closingSpace = v.addComments(string(gap), true)

	var meanings, comments []string
	for _, it := range v.items {
		if it.entry == nil {
			comments = append(comments, squeeze(it.comment))
			continue
		}
		content := it.entry.content()
		comments = append(comments, content.comments)
		// The length shows where a meaning ends, whatever is in it.
		meaning := strconv.Itoa(len(content.meaning)) + ":" + content.meaning
		if v.kind == jsonObject {
			meaning = strconv.Quote(it.key) + meaning
		}
		meanings = append(meanings, meaning)
	}
	if v.kind == jsonObject {
		slices.Sort(meanings)
	}
	opening := v.text[:1]
	v.meaning = opening + strings.Join(meanings, ",")
	v.comments = strings.Join(comments, "")
}

func (m *jsonMember) content() jsonContent {
	return jsonContent{meaning: m.value.meaning, comments: m.value.comments + m.remarks}
}

func commentsIn(gap string) string {
	return squeeze(strings.Join(jsonComment.FindAllString(gap, -1), ""))
}

func hasNewline(space string) bool {
	return strings.Contains(space, "\n")
}

func startsLine(it item[jsonMember]) bool {
	return hasNewline(it.space)
}
