package hosts

import (
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
)

// longestQuote is how many bytes of a forge's own words go into a message.
const longestQuote = 500

// refusal is a fault.ForgeRefused with its HTTP status.
type refusal struct {
	status int
	fault  *fault.Error
}

func (r *refusal) Error() string { return r.fault.Message }

func (r *refusal) Unwrap() error { return r.fault }

func refusedWith(err error, statuses ...int) bool {
	refused, ok := errors.AsType[*refusal](err)
	return ok && slices.Contains(statuses, refused.status)
}

// isForbidden reports whether the token may not read something. Forges hide some of that behind a 404.
func isForbidden(err error) bool {
	return refusedWith(err, http.StatusForbidden, http.StatusNotFound)
}

// Explain gives any error of the client a code and a hint, and takes the token out of it.
func (c *Client) Explain(err error) *fault.Error {
	coded, ok := errors.AsType[*fault.Error](err)
	if !ok {
		// The transport has coded every failure of its own, so a client could not read a success.
		coded = unreachable(c.site, "its answer makes no sense, so git config kitty.forge or kitty.forgeUrl may be wrong: "+err.Error())
	}
	explained := fault.New(coded.Code, "%s", c.token.scrub(coded.Message))
	if coded.Hint == "" {
		return explained.Try("git kitty version")
	}
	return explained.Try(coded.Hint)
}

func unreachable(site, why string) *fault.Error {
	return fault.New(fault.ForgeUnreachable, "no usable answer from %s: %s; it is safe to run the command again", site, why).
		Try(text.Command("curl", "-sSI", site))
}

// errorBody is what the three forges put in an answer that is no success.
type errorBody struct {
	// Message is text, or on GitLab also a list, or lists by the names of fields.
	Message json.RawMessage `json:"message"`
	// Errors has GitHub's details, as texts or as objects.
	Errors []json.RawMessage `json:"errors"`
	// These two are OAuth's, which GitLab uses for tokens.
	Error       json.RawMessage `json:"error"`
	Description json.RawMessage `json:"error_description"`
}

// ownWords returns what a forge says in the body of an error. A web page says nothing.
func ownWords(body []byte) string {
	var parsed errorBody
	err := json.Unmarshal(body, &parsed)
	if err != nil {
		plain := strings.TrimSpace(string(body))
		if strings.HasPrefix(plain, "<") {
			return ""
		}
		return plain
	}
	parts := append([]json.RawMessage{parsed.Message, parsed.Error, parsed.Description}, parsed.Errors...)
	return joinWords(parts)
}

func joinWords(parts []json.RawMessage) string {
	var all []string
	for _, part := range parts {
		words := wordsIn(part)
		if words != "" {
			all = append(all, words)
		}
	}
	return strings.Join(all, ": ")
}

// wordsIn flattens a JSON value of any shape.
func wordsIn(value json.RawMessage) string {
	var words string
	err := json.Unmarshal(value, &words)
	if err == nil {
		return words
	}
	var list []json.RawMessage
	err = json.Unmarshal(value, &list)
	if err == nil {
		return joinWords(list)
	}
	var fields map[string]json.RawMessage
	err = json.Unmarshal(value, &fields)
	if err != nil {
		return string(value)
	}
	if fields["message"] != nil {
		return wordsIn(fields["message"])
	}
	var named []string
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		named = append(named, name+" "+wordsIn(fields[name]))
	}
	return strings.Join(named, ", ")
}
