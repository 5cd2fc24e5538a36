package hosts

import (
	"context"
	"net/url"
	"strings"

	"github.com/google/go-github/v93/github"

	"github.com/git-kitty/git-kitty/pkg/internal/forge"
)

type gitHub struct {
	ctx        context.Context
	client     *github.Client
	base, head repoName
	// headRepo is read when it is first needed.
	headRepo *github.Repository
}

func isRunByGitHub(host string) bool {
	return host == "github.com" || strings.HasSuffix(host, ".ghe.com")
}

// gitHubAPI returns the address of a site's API.
func gitHubAPI(site string) string {
	address, err := url.Parse(site)
	if err == nil && isRunByGitHub(address.Host) {
		return "https://api." + address.Host + "/"
	}
	return site + "/api/v3/"
}

func newGitHub(ctx context.Context, p forge.Place, token token) (api, error) {
	address := gitHubAPI(p.Site)
	httpClient, err := newHTTPClient(ctx, p.Site, address, token)
	if err != nil {
		return nil, err
	}
	client, err := github.NewClient(github.WithHTTPClient(httpClient), github.WithURLs(&address, nil), github.WithDisableRateLimitCheck())
	if err != nil {
		return nil, err
	}
	return &gitHub{ctx: ctx, client: client, base: splitRepo(p.Repo), head: splitRepo(p.HeadRepo)}, nil
}

func gitHubPages() *github.ListOptions { return &github.ListOptions{PerPage: pageSize} }

// headRepository has the id and the present name, which the remote's URL may be behind on.
func (g *gitHub) headRepository() (*github.Repository, error) {
	if g.headRepo != nil {
		return g.headRepo, nil
	}
	repo, _, err := g.client.Repositories.Get(g.ctx, g.head.owner, g.head.name)
	if err != nil {
		return nil, err
	}
	g.headRepo = repo
	return repo, nil
}

func (g *gitHub) open(branch string) (*forge.Request, error) { return g.newest(branch, "open") }

func (g *gitHub) lastEnded(branch string) (*forge.Request, error) { return g.newest(branch, "closed") }

func (g *gitHub) newest(branch, state string) (*forge.Request, error) {
	head, err := g.headRepository()
	if err != nil {
		return nil, err
	}
	options := &github.PullRequestListOptions{
		State:       state,
		Head:        head.GetOwner().GetLogin() + ":" + branch,
		Sort:        "created",
		Direction:   "desc",
		ListOptions: *gitHubPages(),
	}
	for pull, err := range g.client.PullRequests.ListIter(g.ctx, g.base.owner, g.base.name, options) {
		if err != nil {
			return nil, err
		}
		isOurs := pull.GetHead().GetRef() == branch && pull.GetHead().GetRepo().GetID() == head.GetID()
		if !isOurs {
			continue
		}
		if pull.MergedAt != nil {
			return g.get(pull.GetNumber()) // a list does not say who merged
		}
		return gitHubRequest(pull), nil
	}
	return nil, nil
}

func (g *gitHub) get(number int) (*forge.Request, error) {
	pull, _, err := g.client.PullRequests.Get(g.ctx, g.base.owner, g.base.name, number)
	if err != nil {
		return nil, err
	}
	return gitHubRequest(pull), nil
}

func (g *gitHub) create(proposal forge.Proposal) (*forge.Request, error) {
	head, err := g.headRepository()
	if err != nil {
		return nil, err
	}
	options := github.CreatePullRequest{
		Title: &proposal.Title,
		Body:  &proposal.Body,
		Head:  head.GetOwner().GetLogin() + ":" + proposal.Branch,
		Base:  proposal.Base,
		Draft: &proposal.Draft,
	}
	isForkWithSameOwner := g.head != g.base && strings.EqualFold(g.head.owner, g.base.owner)
	if isForkWithSameOwner {
		options.HeadRepo = head.FullName
	}
	pull, _, err := g.client.PullRequests.Create(g.ctx, g.base.owner, g.base.name, options)
	if err != nil {
		return nil, err
	}
	return gitHubRequest(pull), nil
}

func (g *gitHub) reopen(number int) error {
	_, _, err := g.client.PullRequests.Edit(g.ctx, g.base.owner, g.base.name, number, &github.PullRequest{State: new("open")})
	return err
}

func (g *gitHub) edit(number int, base, body *string) error {
	change := &github.PullRequest{Body: body, Base: &github.PullRequestBranch{Ref: base}}
	_, _, err := g.client.PullRequests.Edit(g.ctx, g.base.owner, g.base.name, number, change)
	return err
}

func gitHubRequest(pull *github.PullRequest) *forge.Request {
	request := &forge.Request{
		Number: pull.GetNumber(),
		URL:    pull.GetHTMLURL(),
		State:  forge.Open,
		Draft:  pull.GetDraft(),
		Body:   pull.GetBody(),
		Base:   pull.GetBase().GetRef(),
		Head:   pull.GetHead().GetSHA(),
	}
	switch {
	case pull.MergedAt != nil:
		request.State = forge.Merged
		// Until the merge, this field holds a trial merge.
		request.MergeCommit = pull.GetMergeCommitSHA()
		request.MergedBy = pull.GetMergedBy().GetLogin()
	case pull.GetState() == "closed":
		request.State = forge.Closed
	}
	return request
}
