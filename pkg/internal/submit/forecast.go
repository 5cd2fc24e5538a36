package submit

import (
	"github.com/git-kitty/git-kitty/pkg/internal/facts/requests"
	"github.com/git-kitty/git-kitty/pkg/internal/forge"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/agenda"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

// forecast goes by what the last sync or submit has seen. It fetches nothing, builds nothing and runs no tests.
func (b *submitter) forecast(asked selection) error {
	if err := b.choose(asked); err != nil {
		return err
	}
	for _, p := range b.pieces {
		if err := b.holdBack(p, b.forecastPiece(p)); err != nil {
			return err
		}
	}
	return nil
}

func (b *submitter) forecastPiece(p *piece) error {
	if err := b.obstacle(p); err != nil {
		return err
	}
	on, err := b.groundOf(p)
	if err != nil {
		return err
	}
	entry := PullRequest{About: p.about(), Title: p.title(), Action: Opened}
	entry.PullRequest = workflow.PullRequest{Branch: p.branch, State: string(forge.Open), Draft: b.Draft}
	if p.Request().IsLive() && !p.IsStranded() {
		entry.PullRequest = *workflow.PullRequestOf(p.M, p.WP)
		if entry.Action, err = p.expectedChange(); err != nil {
			return err
		}
	}
	entry.Base = on.branch
	p.isUp = true
	b.result.Requests = append(b.result.Requests, entry)
	return nil
}

func (p *piece) expectedChange() (_ Action, err error) {
	var delivery agenda.Delivery
	if p.WP == nil {
		delivery, err = requests.Of(p.M).DocumentsDelivery(p.M)
	} else {
		delivery, err = p.Delivery(p.Request())
	}
	if delivery == agenda.Due || delivery == agenda.RequestClosed {
		return Updated, err
	}
	return Unchanged, err
}
