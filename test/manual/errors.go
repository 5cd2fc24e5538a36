package manual

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const errorsOpening = "# Errors and warnings\n\n" +
	"<!-- Generated from the comments in pkg/fault/codes.go by make docs. -->\n\n" +
	"Text output shows no codes, only `error:`, `hint:` and `warning:` lines on stderr. With `--json`, and over MCP, a failure\n" +
	"has its code in `error_code`, and each entry of `warnings`, `problems` or the doctor's `findings` has one in `code`.\n" +
	"A command exits 0 on success, with or without warnings, 2 on `USAGE`, and 1 on any other error.\n\n" +
	"One code can be an error in one command and a warning in another. A failure's hint is a command for the case at hand,\n" +
	"so read that first. Outside the work's worktree, the commands below may also need `--mission MISSION`.\n"

// Errors returns the reference of the codes that a Go file declares, with a table for each group of constants.
// It fails if a group has no comment to head it, or a code's comment lacks its cause or its cure.
func Errors(path string) (string, error) {
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
	if err != nil {
		return "", err
	}
	var b strings.Builder
	b.WriteString(errorsOpening)
	var problems []error
	for _, declaration := range file.Decls {
		group, isGroup := declaration.(*ast.GenDecl)
		if !isGroup || group.Tok != token.CONST {
			continue
		}
		table, err := codeTable(group)
		b.WriteString(table)
		problems = append(problems, err)
	}
	return b.String(), errors.Join(problems...)
}

// codeTable returns a group's heading and table. Its error lists every problem.
func codeTable(group *ast.GenDecl) (string, error) {
	var problems []error
	heading := strings.TrimSuffix(oneLine(group.Doc.Text()), ".")
	if heading == "" {
		problems = append(problems, errors.New("a group of codes has no comment to head its table"))
	}
	var b strings.Builder
	fmt.Fprintf(&b, "\n## %s\n\n| Code | Cause | Cure |\n|---|---|---|\n", heading)
	for _, spec := range group.Specs {
		row, err := codeRow(spec.(*ast.ValueSpec))
		b.WriteString(row)
		problems = append(problems, err)
	}
	return b.String(), errors.Join(problems...)
}

func codeRow(constant *ast.ValueSpec) (string, error) {
	name := constant.Names[0].Name
	code := stringOf(constant)
	if code == "" {
		return "", fmt.Errorf(`%s must be declared as: %[1]s Code = "TEXT"`, name)
	}
	comment, beginsWithName := strings.CutPrefix(constant.Doc.Text(), name+":")
	cause, cure, _ := strings.Cut(comment, "\nCure:")
	cause = oneLine(cause)
	cure = oneLine(cure)
	isExplained := beginsWithName && cause != "" && cure != ""
	if !isExplained {
		return "", fmt.Errorf(`%s needs a comment with a line "%[1]s: its cause." and a line "Cure: What to do."`, name)
	}
	return fmt.Sprintf("| `%s` | %s | %s |\n", code, cell(cause), cell(cure)), nil
}

// stringOf returns a constant's value, or "" unless that is one string literal.
func stringOf(constant *ast.ValueSpec) string {
	if len(constant.Values) != 1 {
		return ""
	}
	literal, isLiteral := constant.Values[0].(*ast.BasicLit)
	if !isLiteral {
		return ""
	}
	value, _ := strconv.Unquote(literal.Value) // a number gives ""
	return value
}

func oneLine(comment string) string { return strings.Join(strings.Fields(comment), " ") }

// cell makes a sentence fit for a table. It gets a capital, unless it begins with git's name.
func cell(sentence string) string {
	sentence = strings.ReplaceAll(sentence, "|", `\|`)
	if strings.HasPrefix(sentence, "git ") || strings.HasPrefix(sentence, "git's ") {
		return sentence
	}
	first, size := utf8.DecodeRuneInString(sentence)
	return string(unicode.ToUpper(first)) + sentence[size:]
}
