package hosts

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/forge"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
)

const (
	// answerTime is how long one exchange may take, with its body.
	answerTime    = 45 * time.Second
	largestAnswer = 64 << 20
	mostRedirects = 5
)

// transport is the only way to the network. It sends nothing to any other origin than the API's.
//
// It repeats a call only after a rate limit, which says that nothing was done.
type transport struct {
	ctx     context.Context
	site    string
	api     *url.URL
	token   token
	timeout time.Duration
}

// newHTTPClient returns a client for the API at an address.
func newHTTPClient(ctx context.Context, site, api string, token token) (*http.Client, error) {
	address, err := url.Parse(api)
	if err != nil {
		return nil, err
	}
	t := &transport{ctx: ctx, site: site, api: address, token: token, timeout: answerTime}
	return &http.Client{Transport: t, CheckRedirect: t.checkRedirect}, nil
}

// checkRedirect stops a write that net/http would turn into a read, whose success would pass for the write's.
func (t *transport) checkRedirect(next *http.Request, earlier []*http.Request) error {
	if next.Method != earlier[0].Method {
		return fault.New(fault.ForgeRefused, "%s says that the repository has moved; use git remote set-url to give the remote its new URL", t.site).
			Try(forge.HelpCommand)
	}
	if len(earlier) > mostRedirects {
		return unreachable(t.site, "it redirects without end")
	}
	return nil
}

// RoundTrip returns a success, a redirect or a coded error.
func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	payload, err := readPayload(request)
	if err != nil {
		return nil, err
	}
	isOurOrigin := request.URL.Scheme == t.api.Scheme && strings.EqualFold(request.URL.Host, t.api.Host)
	if !isOurOrigin {
		return nil, fault.New(fault.ForgeRefused, "%s points to %s://%s, where its token is not sent; if the forge has moved, change the remote's URL or git config kitty.forgeUrl",
			t.site, request.URL.Scheme, request.URL.Host).Try(forge.HelpCommand)
	}

	var waited patience
	for {
		response, body, err := t.send(request, payload)
		if err != nil {
			return nil, unreachable(t.site, err.Error())
		}
		if response.StatusCode < http.StatusBadRequest {
			return response, nil
		}
		delay, isLimited := rateLimit(response, body, time.Now())
		if !isLimited {
			return nil, t.failure(request, response, body)
		}
		if !waited.allows(delay) {
			return nil, rateLimited(t.site, delay)
		}
		waited.add(delay)
		err = sleep(t.ctx, delay)
		if err != nil {
			return nil, err
		}
	}
}

func readPayload(request *http.Request) ([]byte, error) {
	if request.Body == nil {
		return nil, nil
	}
	defer request.Body.Close()
	return io.ReadAll(request.Body)
}

// send makes one exchange. It reads the whole body, so that a connection that breaks is noticed here.
func (t *transport) send(original *http.Request, payload []byte) (*http.Response, []byte, error) {
	ctx, cancel := context.WithTimeoutCause(t.ctx, t.timeout, fmt.Errorf("it took over %s", t.timeout))
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, original.Method, original.URL.String(), bytes.NewReader(payload))
	if err != nil {
		return nil, nil, err
	}
	request.Header = original.Header.Clone()
	request.Header.Del("Private-Token") // GitLab's client sends an empty one
	request.Header.Set("Authorization", t.token.header())
	request.Header.Set("User-Agent", "git-kitty")

	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, largestAnswer))
	if err != nil {
		return nil, nil, err
	}
	whole := *response
	whole.Request = original
	whole.Body = io.NopCloser(bytes.NewReader(body))
	return &whole, body, nil
}

// failure explains an answer that is neither a success nor a rate limit.
func (t *transport) failure(request *http.Request, response *http.Response, body []byte) error {
	said := response.Status
	words := ownWords(body)
	if words != "" && words != said {
		said += ": " + words
	}
	said = text.Head(text.Line(t.token.scrub(said)), longestQuote)

	status := response.StatusCode
	switch {
	case status == http.StatusUnauthorized:
		return fault.New(fault.ForgeTokenRefused, "%s refused the token from %s, which may have expired (%s)", t.site, t.token.source, said).Try(t.token.remedy)
	case status >= http.StatusInternalServerError, status == http.StatusRequestTimeout:
		return unreachable(t.site, said)
	case status == http.StatusForbidden, status == http.StatusNotFound:
		said += "; the token from " + t.token.source + " may lack access to it"
	}
	refused := fault.New(fault.ForgeRefused, "%s refused %s %s: %s", t.site, request.Method, request.URL.Path, said)
	return &refusal{status: status, fault: refused.Try("git kitty status")}
}

func sleep(ctx context.Context, delay time.Duration) error {
	select {
	case <-time.After(delay):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
