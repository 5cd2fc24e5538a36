package wording

import (
	"regexp"
	"slices"
	"strings"
)

var trailerBlock = regexp.MustCompile(`^([\w-]+: .*(\n[ \t].*)*(\n|$))+$`)

// Trailers splits a message into its last paragraph, if that is all trailers, and the rest.
func Trailers(message string) (rest string, trailers []string) {
	message = strings.TrimSpace(message)
	i := strings.LastIndex(message, "\n\n")
	if i < 0 || !trailerBlock.MatchString(message[i+2:]) {
		return message, nil
	}
	for line := range strings.SplitSeq(message[i+2:], "\n") {
		isFolded := strings.HasPrefix(line, " ") || strings.HasPrefix(line, "\t")
		if isFolded {
			trailers[len(trailers)-1] += "\n" + line
		} else {
			trailers = append(trailers, line)
		}
	}
	return strings.TrimSpace(message[:i]), trailers
}

// WithTrailers adds those that a message lacks to its last paragraph, which is the only one that git reads them from.
func WithTrailers(message string, more ...string) string {
	rest, trailers := Trailers(message)
	for _, trailer := range more {
		trailers = withTrailer(trailers, trailer)
	}
	return strings.TrimSpace(rest + "\n\n" + strings.Join(trailers, "\n"))
}

func withTrailer(trailers []string, trailer string) []string {
	if slices.ContainsFunc(trailers, func(other string) bool { return strings.EqualFold(other, trailer) }) {
		return trailers
	}
	return append(trailers, trailer)
}

// ownTrailer is one that says which work a commit is. A squash has its own, which must be the only ones.
var ownTrailer = regexp.MustCompile(`(?m)^Kitty-[\w-]+: .*\n?`)

// Squashed returns the body and the trailers that keep what some commits have said, under a subject of their own.
func Squashed(subject string, messages []string) (body string, trailers []string) {
	for _, message := range messages {
		said, own := Trailers(ownTrailer.ReplaceAllString(message, ""))
		for _, trailer := range own {
			trailers = withTrailer(trailers, trailer)
		}
		first, more, _ := strings.Cut(said, "\n")
		switch {
		case len(messages) == 1 && first == subject:
			body = more
		case more == "":
			body += "* " + first + "\n"
		default:
			body += "* " + said + "\n\n"
		}
	}
	return strings.TrimSpace(body), trailers
}
