package merge

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/bisect"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
)

// sift finds the parts that can land. It builds and tests all that are left. If that fails, it
// accepts those before the first that fails, drops that one, and goes on with those after it.
func (b *batch) sift() error {
	for rest := b.parts; len(rest) > 0; {
		chain, err := b.build(rest)
		if err != nil {
			return err
		}
		passes := func(length int) (bool, error) {
			v, err := b.test(slices.Concat(b.accepted, chain[:length]))
			return v.passed(), err
		}
		allPass := true
		if hasCode(chain) {
			if allPass, err = passes(len(chain)); err != nil {
				return err
			}
		}
		if allPass {
			b.accepted = append(b.accepted, chain...)
			break
		}
		failing, err := bisect.FirstFailing(len(chain), passes)
		if err != nil {
			return err
		}
		v, err := b.test(slices.Concat(b.accepted, chain[:failing]))
		if err != nil {
			return err
		}
		if failing == 0 {
			return b.targetFails(v)
		}
		culprit := chain[failing-1]
		culprit.failure = fault.New(fault.MergeTestsFailed, "%s", v.Failure).With(v.details()).Try(text.Command("cat", v.OutputFile))
		b.accepted = append(b.accepted, chain[:failing-1]...)
		rest = rest[slices.Index(rest, culprit)+1:]
	}
	return b.requirePassing()
}

// requirePassing holds what is about to be published to the tests. The verdict is known by now.
func (b *batch) requirePassing() (err error) {
	publishesMerge := len(itemsOf(b.accepted)) > 0 && b.target.hasJoinedUpstream()
	if !hasCode(b.accepted) && !publishesMerge {
		return nil
	}
	if b.tests, err = b.test(b.accepted); err != nil || b.tests.passed() {
		return err
	}
	return fault.New(fault.MergeTestsFailed, "%s\nNothing has landed", b.tests.Failure).With(b.tests.details()).Try(text.Command("cat", b.tests.OutputFile))
}

func (b *batch) targetFails(v verdict) error {
	const advice = "Mend it, or land alone the work that mends it. If it passes in your checkout, the tests may need a file that is not committed, or read an ignored one that an earlier run has left"
	return fault.New(fault.TargetTestsFail, "%s fails the tests by itself, so nothing has landed on it and nobody is sent back\n%s\n%s", b.target.m.Plan.Target, v.Failure, advice).
		With(v.details()).Try(text.Command("cat", v.OutputFile))
}

// build puts parts one after another onto those that are accepted, and returns those that went on.
func (b *batch) build(parts []*part) (chain []*part, _ error) {
	there := map[Work]bool{}
	for _, it := range itemsOf(b.accepted) {
		there[it.work()] = true
	}
	head := b.tip(b.accepted)
	for _, p := range parts {
		p.failure = nil
		p.fresh = slices.DeleteFunc(slices.Clone(p.items), func(it *item) bool { return there[it.work()] })
		p.lacks = p.needsBeyond(there)
		if len(p.lacks) > 0 {
			continue
		}
		result, err := p.Build(b.ctx, head, p.fresh)
		if isOwnFault(err) {
			p.failure = err
			continue
		}
		if err != nil {
			return nil, err
		}
		p.result, head = result, result.commit
		for _, it := range p.fresh {
			there[it.work()] = true
		}
		chain = append(chain, p)
	}
	return chain, nil
}

// isOwnFault reports whether a failure to build some work lies in that work.
func isOwnFault(err error) bool {
	return fault.Is(err, fault.MergeConflict) || fault.Is(err, fault.ResolutionDropsChange) || fault.Is(err, fault.MergeUnverified)
}

func (b *batch) test(parts []*part) (verdict, error) {
	return b.target.Test(b.ctx, b.tip(parts), itemsOf(parts))
}

// tip returns the commit that has some parts, which were built one after another.
func (b *batch) tip(parts []*part) git.OID {
	if len(parts) == 0 {
		return b.target.onto
	}
	return parts[len(parts)-1].result.commit
}
