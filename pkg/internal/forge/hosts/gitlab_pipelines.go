package hosts

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	gitlab "gitlab.com/gitlab-org/api/client-go/v3"

	"github.com/git-kitty/git-kitty/pkg/internal/forge"
)

func (g *gitLab) failures(number int, commit string) ([]forge.Failure, error) {
	pipeline, err := g.latestPipeline(number, commit)
	if isForbidden(err) {
		return nil, nil
	}
	if pipeline == nil || err != nil {
		return nil, err
	}
	failures, err := g.failedJobs(pipeline)
	if err != nil && !isForbidden(err) {
		return nil, err
	}
	// A bad configuration, a child pipeline and an outside service each fail a pipeline with no job of its own.
	if len(failures) == 0 && pipeline.Status == "failed" {
		return []forge.Failure{{Name: "pipeline", URL: pipeline.WebURL}}, nil
	}
	return failures, nil
}

// latestPipeline returns the request's last pipeline that tested a commit, or nil.
func (g *gitLab) latestPipeline(number int, commit string) (*gitlab.PipelineInfo, error) {
	pipelines, err := collect(gitLabPages(func(page gitlab.RequestOptionFunc) ([]*gitlab.PipelineInfo, *gitlab.Response, error) {
		return g.client.MergeRequests.ListMergeRequestPipelines(g.base, int64(number), page)
	}))
	if err != nil {
		return nil, err
	}
	slices.SortFunc(pipelines, func(a, b *gitlab.PipelineInfo) int { return cmp.Compare(b.ID, a.ID) })
	for _, pipeline := range pipelines {
		if pipeline.SHA == commit {
			return pipeline, nil
		}
		// A "merged results" pipeline runs on a trial merge of the commit into the base.
		if pipeline.Ref != fmt.Sprintf("refs/merge-requests/%d/merge", number) {
			continue
		}
		trial, _, err := g.client.Commits.GetCommit(g.projectOf(pipeline), pipeline.SHA, nil)
		if isForbidden(err) {
			continue // old trial merges are removed
		}
		if err != nil {
			return nil, err
		}
		if slices.Contains(trial.ParentIDs, commit) {
			return pipeline, nil
		}
	}
	return nil, nil
}

// projectOf returns the project that a pipeline ran in, which may be the fork.
func (g *gitLab) projectOf(pipeline *gitlab.PipelineInfo) string {
	if pipeline.ProjectID == 0 {
		return g.base
	}
	return fmt.Sprint(pipeline.ProjectID)
}

// failedJobs relies on GitLab to leave out a job that has been retried.
func (g *gitLab) failedJobs(pipeline *gitlab.PipelineInfo) ([]forge.Failure, error) {
	options := &gitlab.ListJobsOptions{
		ListOptions: gitlab.ListOptions{PerPage: pageSize},
		Scope:       &[]gitlab.BuildStateValue{gitlab.Failed},
	}
	jobs, err := collect(gitLabPages(func(page gitlab.RequestOptionFunc) ([]*gitlab.Job, *gitlab.Response, error) {
		return g.client.Jobs.ListPipelineJobs(g.projectOf(pipeline), pipeline.ID, options, page)
	}))
	if err != nil {
		return nil, err
	}
	var failures []forge.Failure
	for _, job := range jobs {
		if !job.AllowFailure {
			failures = append(failures, forge.Failure{Name: job.Name, URL: job.WebURL, Summary: strings.ReplaceAll(job.FailureReason, "_", " ")})
		}
	}
	return failures, nil
}
