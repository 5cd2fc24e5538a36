// Package hosts talks to GitHub, GitLab and Gitea, each through its own Go client.
// Only git-kitty-forge may link it.
//
// The clients never see the token. They share one transport, which adds it, and which
// turns every answer that is no success into a coded error.
package hosts

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/forge"
)

// pageSize is the most that GitHub and GitLab give. Gitea gives what its administrator allows.
const pageSize = 100

// api is what differs between the forges.
type api interface {
	// open returns an open request from a branch of the head repository, or nil.
	open(branch string) (*forge.Request, error)
	// lastEnded returns the latest such request that is merged or closed, or nil.
	lastEnded(branch string) (*forge.Request, error)
	get(number int) (*forge.Request, error)
	create(forge.Proposal) (*forge.Request, error)
	reopen(number int) error
	edit(number int, base, body *string) error
	// reviews returns each person's standing verdict, in any order.
	reviews(number int) ([]forge.Review, error)
	// failures leaves out what the token may not read.
	failures(number int, commit string) ([]forge.Failure, error)
}

// Client is a forge.Client. Its errors must go through Explain before anybody sees them.
type Client struct {
	api   api
	site  string
	token token
}

var _ forge.Client = (*Client)(nil)

// New finds the token for a place, and makes no network call. All calls end when ctx does.
func New(ctx context.Context, p forge.Place) (*Client, error) {
	token, err := findToken(ctx, p)
	if err != nil {
		return nil, err
	}
	c := &Client{site: p.Site, token: token}
	switch p.Kind {
	case forge.GitHub:
		c.api, err = newGitHub(ctx, p, token)
	case forge.GitLab:
		c.api, err = newGitLab(ctx, p, token)
	case forge.Gitea:
		c.api, err = newGitea(ctx, p, token)
	default:
		err = fault.New(fault.ForgeUnknown, "this git-kitty-forge does not know the forge %q", p.Kind).Try("git kitty version")
	}
	if err != nil {
		return nil, c.Explain(err)
	}
	return c, nil
}

// Find is forge.Client.Find.
func (c *Client) Find(branch string) (*forge.Request, error) {
	request, err := c.api.open(branch)
	if request != nil || err != nil {
		return request, err
	}
	return c.api.lastEnded(branch)
}

// Get is forge.Client.Get.
func (c *Client) Get(number int) (*forge.Request, error) { return c.api.get(number) }

// Create is forge.Client.Create. It looks first, because a forge would take a second request for another base.
func (c *Client) Create(proposal forge.Proposal) (*forge.Request, error) {
	request, err := c.api.open(proposal.Branch)
	if request != nil || err != nil {
		return request, err
	}
	request, createErr := c.api.create(proposal)
	if createErr == nil {
		return request, nil
	}
	mayBeDuplicate := refusedWith(createErr, http.StatusConflict, http.StatusUnprocessableEntity)
	answerIsLost := c.Explain(createErr).Code == fault.ForgeUnreachable
	if !mayBeDuplicate && !answerIsLost {
		return nil, createErr
	}
	request, err = c.api.open(proposal.Branch)
	if request == nil || err != nil {
		return nil, createErr
	}
	return request, nil
}

// Update is forge.Client.Update. It reopens first, because a closed request cannot change its base.
func (c *Client) Update(number int, edit forge.Edit) (*forge.Request, error) {
	if edit.Reopen {
		err := c.api.reopen(number)
		if err != nil {
			return nil, err
		}
	}
	if edit.Base != nil || edit.Body != nil {
		err := c.api.edit(number, edit.Base, edit.Body)
		if err != nil {
			return nil, err
		}
	}
	return c.api.get(number)
}

// Feedback is forge.Client.Feedback. Without a commit, it has no failures.
func (c *Client) Feedback(number int, commit string) (*forge.Feedback, error) {
	reviews, err := c.api.reviews(number)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(reviews, oldestFirst)
	if commit == "" {
		return &forge.Feedback{Reviews: reviews}, nil
	}
	failures, err := c.api.failures(number, commit)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(failures, func(a, b forge.Failure) int { return strings.Compare(a.Name, b.Name) })
	return &forge.Feedback{Reviews: reviews, Failures: failures}, nil
}

// oldestFirst goes by the ids within one second, since those count up.
func oldestFirst(a, b forge.Review) int {
	switch {
	case !a.At.Equal(b.At):
		return a.At.Compare(b.At)
	case len(a.ID) != len(b.ID):
		return len(a.ID) - len(b.ID)
	}
	return strings.Compare(a.ID, b.ID)
}

// repoName is a repository on GitHub or Gitea.
type repoName struct{ owner, name string }

func splitRepo(path string) repoName {
	owner, name, _ := strings.Cut(path, "/")
	return repoName{owner: owner, name: name}
}
