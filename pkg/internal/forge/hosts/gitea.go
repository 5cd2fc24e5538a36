package hosts

import (
	"context"
	"iter"
	"net/http"
	"strconv"
	"time"

	"code.gitea.io/sdk/gitea"

	"github.com/git-kitty/git-kitty/pkg/internal/forge"
)

const (
	// endedToSearch is how many ended requests are looked through, the most recently changed first.
	// Gitea cannot list them by their branch.
	endedToSearch = 200
	// Gitea takes in a push in the background, and answers 404 for its branch until then.
	lagTries = 8
	lagPause = 400 * time.Millisecond
)

// giteaForge serves for Forgejo too.
type giteaForge struct {
	ctx        context.Context
	client     *gitea.Client
	place      forge.Place
	base, head repoName
	// headRepo is read when it is first needed.
	headRepo *gitea.Repository
}

func newGitea(ctx context.Context, p forge.Place, token token) (api, error) {
	httpClient, err := newHTTPClient(ctx, p.Site, p.Site, token)
	if err != nil {
		return nil, err
	}
	// With an empty version, the client does not ask the server for one.
	client, err := gitea.NewClient(p.Site, gitea.SetHTTPClient(httpClient), gitea.SetGiteaVersion(""))
	if err != nil {
		return nil, err
	}
	return &giteaForge{ctx: ctx, client: client, place: p, base: splitRepo(p.Repo), head: splitRepo(p.HeadRepo)}, nil
}

// giteaPages reads a list up to its stated total, or else to an empty page. A short page is not
// the last, since the server caps their size, and not every list has links.
func giteaPages[T any](fetch func(gitea.ListOptions) ([]T, *gitea.Response, error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		seen := 0
		for page := 1; ; page++ {
			entries, response, err := fetch(gitea.ListOptions{Page: page, PageSize: pageSize})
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
			seen += len(entries)
			total, err := strconv.Atoi(response.Header.Get("X-Total-Count"))
			hasAll := err == nil && seen >= total
			if hasAll || len(entries) == 0 {
				return
			}
		}
	}
}

// despiteLag repeats a call for a moment while it is answered with 404, which says that nothing was done.
func (g *giteaForge) despiteLag(call func() (*forge.Request, error)) (*forge.Request, error) {
	for try := 1; ; try++ {
		request, err := call()
		if try == lagTries || !refusedWith(err, http.StatusNotFound) {
			return request, err
		}
		err = sleep(g.ctx, lagPause)
		if err != nil {
			return nil, err
		}
	}
}

// headRepository has the id and the present name, which the remote's URL may be behind on.
func (g *giteaForge) headRepository() (*gitea.Repository, error) {
	if g.headRepo != nil {
		return g.headRepo, nil
	}
	repo, _, err := g.client.GetRepo(g.head.owner, g.head.name)
	if err != nil {
		return nil, err
	}
	g.headRepo = repo
	return repo, nil
}

func (g *giteaForge) open(branch string) (*forge.Request, error) {
	head, err := g.headRepository()
	if err != nil {
		return nil, err
	}
	// A repository has no list of requests while it is thought to be empty.
	return g.despiteLag(func() (*forge.Request, error) {
		for pull, err := range g.pulls(gitea.StateOpen, "") {
			if err != nil {
				return nil, err
			}
			if comesFrom(pull, head, branch) {
				return g.get(int(pull.Index))
			}
		}
		return nil, nil
	})
}

func (g *giteaForge) lastEnded(branch string) (*forge.Request, error) {
	head, err := g.headRepository()
	if err != nil {
		return nil, err
	}
	var latest int64
	searched := 0
	for pull, err := range g.pulls(gitea.StateClosed, "recentupdate") {
		if err != nil {
			return nil, err
		}
		if comesFrom(pull, head, branch) {
			latest = max(latest, pull.Index)
		}
		searched++
		if searched == endedToSearch {
			break
		}
	}
	if latest == 0 {
		return nil, nil
	}
	return g.get(int(latest))
}

func (g *giteaForge) pulls(state gitea.StateType, order string) iter.Seq2[*gitea.PullRequest, error] {
	return giteaPages(func(page gitea.ListOptions) ([]*gitea.PullRequest, *gitea.Response, error) {
		options := gitea.ListPullRequestsOptions{ListOptions: page, State: state, Sort: order}
		return g.client.ListRepoPullRequests(g.base.owner, g.base.name, options)
	})
}

// comesFrom goes by the head's label, which keeps the name of a branch that has been deleted.
func comesFrom(pull *gitea.PullRequest, repo *gitea.Repository, branch string) bool {
	return pull.Head != nil && pull.Head.RepoID == repo.ID && pull.Head.Name == branch
}

func (g *giteaForge) get(number int) (*forge.Request, error) {
	pull, _, err := g.client.GetPullRequest(g.base.owner, g.base.name, int64(number))
	if err != nil {
		return nil, err
	}
	request := giteaRequest(pull)
	if request.State == forge.Open {
		return request, nil
	}
	// Gitea gives the branch's tip as the head, even if that was pushed after the request had ended.
	ref := g.place.HeadRef(number)
	found, _, err := g.client.GetRepoRefs(g.base.owner, g.base.name, ref)
	if err != nil && !isForbidden(err) {
		return nil, err
	}
	for _, candidate := range found {
		if candidate.Ref == ref && candidate.Object != nil {
			request.Head = candidate.Object.SHA
		}
	}
	return request, nil
}

func (g *giteaForge) create(proposal forge.Proposal) (*forge.Request, error) {
	head, err := g.headRepository()
	if err != nil {
		return nil, err
	}
	options := gitea.CreatePullRequestOption{Head: proposal.Branch, Base: proposal.Base, Title: proposal.Title, Body: proposal.Body}
	if g.head != g.base {
		options.Head = splitRepo(head.FullName).owner + ":" + proposal.Branch
	}
	if proposal.Draft {
		options.Title = "WIP: " + proposal.Title
	}
	return g.despiteLag(func() (*forge.Request, error) {
		pull, _, err := g.client.CreatePullRequest(g.base.owner, g.base.name, options)
		if err != nil {
			return nil, err
		}
		return giteaRequest(pull), nil
	})
}

func (g *giteaForge) reopen(number int) error {
	_, _, err := g.client.EditPullRequest(g.base.owner, g.base.name, int64(number), gitea.EditPullRequestOption{State: new(gitea.StateOpen)})
	return err
}

func (g *giteaForge) edit(number int, base, body *string) error {
	options := gitea.EditPullRequestOption{Body: body}
	if base != nil {
		options.Base = *base
	}
	_, _, err := g.client.EditPullRequest(g.base.owner, g.base.name, int64(number), options)
	return err
}

func giteaRequest(pull *gitea.PullRequest) *forge.Request {
	request := &forge.Request{Number: int(pull.Index), URL: pull.HTMLURL, State: forge.Open, Draft: pull.Draft, Body: pull.Body}
	if pull.Base != nil {
		request.Base = pull.Base.Name
	}
	if pull.Head != nil {
		request.Head = pull.Head.Sha
	}
	switch {
	case pull.HasMerged:
		request.State = forge.Merged
		if pull.MergedCommitID != nil {
			request.MergeCommit = *pull.MergedCommitID
		}
		if pull.MergedBy != nil {
			request.MergedBy = pull.MergedBy.UserName
		}
	case pull.State == gitea.StateClosed:
		request.State = forge.Closed
	}
	return request
}
