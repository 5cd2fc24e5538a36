package manual

import (
	"regexp"
	"strings"
)

// block finds an example that is run. In an sh block every command must succeed. A console block has
// commands after "$ ", each followed by what it prints. One that cannot be run, such as an install, is marked shell.
var block = regexp.MustCompile("(?ms)^```(sh|console)\n(.*?)^```$")

// endOfOutput is printed after each command of a console block.
const endOfOutput = "\x1e"

// Script returns a page's examples as one shell script. Its standard output is for WithOutput.
func Script(page string) string {
	var script strings.Builder
	for _, match := range block.FindAllStringSubmatch(page, -1) {
		if match[1] == "sh" {
			script.WriteString("set -ex; {\n" + match[2] + "} >&2; set +ex\n")
			continue
		}
		for _, command := range commandsIn(match[2]) {
			script.WriteString("{ " + command + "\n} 2>&1; printf '" + endOfOutput + "'\n")
		}
	}
	return script.String()
}

func commandsIn(console string) []string {
	var commands []string
	for line := range strings.Lines(console) {
		if command, isCommand := strings.CutPrefix(line, "$ "); isCommand {
			commands = append(commands, strings.TrimSuffix(command, "\n"))
		}
	}
	return commands
}

// WithOutput returns a page whose console blocks show what its Script has printed.
func WithOutput(page, printed string) string {
	return block.ReplaceAllStringFunc(page, func(whole string) string {
		match := block.FindStringSubmatch(whole)
		if match[1] == "sh" {
			return whole
		}
		console := "```console\n"
		for _, command := range commandsIn(match[2]) {
			var output string
			output, printed, _ = strings.Cut(printed, endOfOutput)
			console += "$ " + command + "\n" + trailingSpace.ReplaceAllString(output, "")
		}
		return console + "```"
	})
}

var (
	trailingSpace = regexp.MustCompile(`(?m) +$`)
	// varying finds tokens, runs, ids, commits, dates, times of day and durations.
	varying = regexp.MustCompile(`ctx-\w{26}|run-\w{6}-|\b0[0-9A-Z]{7}(\w{18})?\b|\b[0-9a-f]{7,40}\b|\d{4}-\d\d-\d\d|\d\d:\d\d(:\d\d)?|\b[\d.]+ ?m?s\b`)
)

// Steady blanks what differs between two runs of the same examples.
func Steady(page string) string { return varying.ReplaceAllString(page, "…") }
