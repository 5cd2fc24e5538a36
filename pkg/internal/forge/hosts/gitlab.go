package hosts

import (
	"cmp"
	"context"
	"iter"
	"slices"

	gitlab "gitlab.com/gitlab-org/api/client-go/v3"

	"github.com/git-kitty/git-kitty/pkg/internal/forge"
)

type gitLab struct {
	client     *gitlab.Client
	base, head string
	// ids has the projects that have been looked up, by their paths.
	ids map[string]int64
}

// noPacing replaces the client's own pacing, since the transport deals with rate limits.
type noPacing struct{}

func (noPacing) Wait(context.Context) error { return nil }

func newGitLab(ctx context.Context, p forge.Place, token token) (api, error) {
	address := p.Site + "/api/v4/"
	httpClient, err := newHTTPClient(ctx, p.Site, address, token)
	if err != nil {
		return nil, err
	}
	client, err := gitlab.NewClient("",
		gitlab.WithBaseURL(address),
		gitlab.WithHTTPClient(httpClient),
		gitlab.WithoutRetries(),
		gitlab.WithCustomLimiter(noPacing{}),
	)
	if err != nil {
		return nil, err
	}
	return &gitLab{client: client, base: p.Repo, head: p.HeadRepo, ids: map[string]int64{}}, nil
}

// gitLabPages reads a list by the number of its next page. The links are not used, since
// they hold the address that GitLab believes it has, which behind a proxy may be another.
func gitLabPages[T any](fetch func(page gitlab.RequestOptionFunc) ([]T, *gitlab.Response, error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for page := int64(1); page != 0; {
			entries, response, err := fetch(gitlab.WithOffsetPaginationParameters(page))
			if err != nil {
				var none T
				yield(none, err)
				return
			}
			for _, entry := range entries {
				if !yield(entry, nil) {
					return
				}
			}
			page = response.NextPage
		}
	}
}

func (g *gitLab) projectID(path string) (int64, error) {
	id, isKnown := g.ids[path]
	if isKnown {
		return id, nil
	}
	project, _, err := g.client.Projects.GetProject(path, nil)
	if err != nil {
		return 0, err
	}
	g.ids[path] = project.ID
	return project.ID, nil
}

func (g *gitLab) open(branch string) (*forge.Request, error) { return g.newest(branch, forge.Open) }

func (g *gitLab) lastEnded(branch string) (*forge.Request, error) {
	return g.newest(branch, forge.Merged, forge.Closed)
}

// newest asks for every state, because a request is "locked" and not "opened" while it is being merged.
func (g *gitLab) newest(branch string, states ...forge.State) (*forge.Request, error) {
	headID, err := g.projectID(g.head)
	if err != nil {
		return nil, err
	}
	options := &gitlab.ListProjectMergeRequestsOptions{
		ListOptions:  gitlab.ListOptions{PerPage: pageSize},
		SourceBranch: &branch,
		State:        new("all"),
		OrderBy:      new("created_at"),
		Sort:         new("desc"),
	}
	list := gitLabPages(func(page gitlab.RequestOptionFunc) ([]*gitlab.BasicMergeRequest, *gitlab.Response, error) {
		return g.client.MergeRequests.ListProjectMergeRequests(g.base, options, page)
	})
	for found, err := range list {
		if err != nil {
			return nil, err
		}
		request := gitLabRequest(found)
		isOurs := found.SourceBranch == branch && found.SourceProjectID == headID
		if isOurs && slices.Contains(states, request.State) {
			return request, nil
		}
	}
	return nil, nil
}

func (g *gitLab) get(number int) (*forge.Request, error) {
	found, _, err := g.client.MergeRequests.GetMergeRequest(g.base, int64(number), nil)
	if err != nil {
		return nil, err
	}
	return gitLabRequest(&found.BasicMergeRequest), nil
}

// create asks the project that has the branch, and names the one that takes the request.
func (g *gitLab) create(proposal forge.Proposal) (*forge.Request, error) {
	baseID, err := g.projectID(g.base)
	if err != nil {
		return nil, err
	}
	headID, err := g.projectID(g.head)
	if err != nil {
		return nil, err
	}
	if proposal.Draft {
		proposal.Title = "Draft: " + proposal.Title
	}
	created, _, err := g.client.MergeRequests.CreateMergeRequest(headID, &gitlab.CreateMergeRequestOptions{
		Title:           &proposal.Title,
		Description:     &proposal.Body,
		SourceBranch:    &proposal.Branch,
		TargetBranch:    &proposal.Base,
		TargetProjectID: &baseID,
	})
	if err != nil {
		return nil, err
	}
	return gitLabRequest(&created.BasicMergeRequest), nil
}

func (g *gitLab) reopen(number int) error {
	return g.update(number, &gitlab.UpdateMergeRequestOptions{StateEvent: new("reopen")})
}

func (g *gitLab) edit(number int, base, body *string) error {
	return g.update(number, &gitlab.UpdateMergeRequestOptions{TargetBranch: base, Description: body})
}

// update names the project by its id, since the old path of one that has moved serves only for reading.
func (g *gitLab) update(number int, options *gitlab.UpdateMergeRequestOptions) error {
	baseID, err := g.projectID(g.base)
	if err != nil {
		return err
	}
	_, _, err = g.client.MergeRequests.UpdateMergeRequest(baseID, int64(number), options)
	return err
}

func gitLabRequest(found *gitlab.BasicMergeRequest) *forge.Request {
	request := &forge.Request{
		Number: int(found.IID),
		URL:    found.WebURL,
		State:  forge.Open,
		Draft:  found.Draft,
		Body:   found.Description,
		Base:   found.TargetBranch,
		Head:   found.SHA,
	}
	switch found.State {
	case "merged":
		request.State = forge.Merged
		// A fast-forward makes no merge commit. It ends at the squashed commit if there is one, or else at the head.
		request.MergeCommit = cmp.Or(found.MergeCommitSHA, found.SquashCommitSHA, found.SHA)
		if found.MergeUser != nil {
			request.MergedBy = found.MergeUser.Username
		}
	case "closed":
		request.State = forge.Closed
	}
	return request
}
