// Package landed answers "has it landed?" for every command. It gathers what git
// shows of a work package, and package landing weighs that.
package landed

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/history"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/lanes"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Verdicts has the verdict on each of some work packages.
type Verdicts map[status.ID]landing.Verdict

// Of returns where a work package stands with its target: the state, the proof,
// and the commits that brought it. It changes nothing but a cache.
func Of(m *store.Mission, wp *plan.WP) (landing.Verdict, error) {
	verdicts, err := OfEach(m, []*plan.WP{wp})
	return verdicts[wp.ID], err
}

// OfEach is Of for several work packages, at less cost.
func OfEach(m *store.Mission, wps []*plan.WP) (Verdicts, error) {
	return newSurvey(m).each(wps, (*survey).verdict)
}

// OfChange is Of for some of a work package's commits, whatever the log says of them.
func OfChange(m *store.Mission, wp *plan.WP, base, tip git.OID) (landing.Verdict, error) {
	s := newSurvey(m)
	w, err := s.workAt(wp, &status.Revision{Base: string(base), Commit: string(tip)})
	if err != nil {
		return absent, err
	}
	facts, _, err := s.search(w, "")
	facts.Done = false
	return landing.Judge(facts), err
}

// OfDone returns the verdicts on the work that the log calls done.
func OfDone(m *store.Mission) (Verdicts, error) {
	var done []*plan.WP
	for _, wp := range m.Plan.WPs {
		if m.Of(wp).State == status.Done {
			done = append(done, wp)
		}
	}
	return OfEach(m, done)
}

// Unrecorded returns the verdicts that the log should hear of: on code that has
// landed and is not on record as being where it is, even if it came and went, and on handed-in code of which
// git cannot tell. It runs after every pull, so it reads no history for work of
// which the target plainly has nothing.
func Unrecorded(m *store.Mission) (Verdicts, error) {
	var code []*plan.WP
	for _, wp := range m.Plan.WPs {
		if !wp.IsPlanning() {
			code = append(code, wp)
		}
	}
	verdicts, err := newSurvey(m).each(code, (*survey).verdictIfPossible)
	if err != nil {
		return nil, err
	}
	news := Verdicts{}
	for _, wp := range code {
		v, st := verdicts[wp.ID], m.Of(wp)
		isDone := st.State == status.Done
		moved := isDone && st.Landing.Commit != "" && v.Commit != st.Landing.Commit
		cameAndWent, err := CameAndWent(m, wp, v)
		if err != nil {
			return nil, err
		}
		landedOffRecord := v.State == landing.Landed && (!isDone || moved)
		isInDoubt := v.State == landing.Unclear && !isDone
		if landedOffRecord || isInDoubt || cameAndWent {
			news[wp.ID] = v
		}
	}
	return news, nil
}

// survey is one look at a mission's target.
type survey struct {
	m    *store.Mission
	repo *git.Repo
	// inTarget remembers which commits the target has.
	inTarget map[git.OID]bool
	earlier  *earlierVerdicts
}

func newSurvey(m *store.Mission) *survey {
	return &survey{m: m, repo: m.Store().Repo}
}

func (s *survey) each(wps []*plan.WP, judge func(*survey, *plan.WP) (landing.Verdict, error)) (Verdicts, error) {
	verdicts := make(Verdicts, len(wps))
	for _, wp := range wps {
		v, err := judge(s, wp)
		if err != nil {
			return nil, err
		}
		verdicts[wp.ID] = v
	}
	s.earlier.save()
	return verdicts, nil
}

var absent = landing.Verdict{State: landing.Absent}

func (s *survey) verdict(wp *plan.WP) (landing.Verdict, error) {
	st := s.m.Of(wp)
	if st.State == status.Done {
		return s.ofDone(wp)
	}
	if wp.IsPlanning() && st.Reviewed().Commit == "" { // Spec Kitty's names no commit, so only its review can vouch for it
		if st.State == status.Approved || st.State == status.InReview {
			return landing.Verdict{State: landing.Landed, Proof: landing.ByReview}, nil
		}
	}
	w, err := s.awaited(wp)
	if err != nil || w == nil {
		return absent, err
	}
	return s.ofAwaited(w)
}

// verdictIfPossible is verdict, but does not tell work that never arrived from work that was reverted.
func (s *survey) verdictIfPossible(wp *plan.WP) (landing.Verdict, error) {
	if s.m.Of(wp).State == status.Done {
		return s.ofDone(wp)
	}
	w, err := s.awaited(wp)
	if err != nil || w == nil {
		return absent, err
	}
	plainly, err := s.plainlyAbsent(w)
	wasSent := len(requestsWith(s.m, wp)) > 0
	if err != nil || (plainly && !wasSent) {
		return absent, err
	}
	return s.ofAwaited(w)
}

// ofAwaited judges work that the log does not call done.
func (s *survey) ofAwaited(w *work) (landing.Verdict, error) {
	earlier, err := s.recall(w.wp)
	if err != nil || earlier.holds {
		return earlier.Verdict, err
	}
	facts, watched, err := s.search(w, earlier.Tip)
	if err != nil {
		return absent, err
	}
	v := landing.Judge(facts)
	if facts.Arrival == nil && v.State == landing.Absent {
		s.remember(w.wp, v, watched)
	}
	return v, nil
}

// ofDone judges work that the log calls done.
func (s *survey) ofDone(wp *plan.WP) (landing.Verdict, error) {
	st := s.m.Of(wp)
	onRecord := landing.Verdict{State: landing.Landed, Proof: landing.Proof(st.Landing.Note), Commit: st.Landing.Commit}
	at := landingCommit(wp, st)
	if s.m.Tip == "" {
		return onRecord, nil
	}
	if at == "" {
		return s.ofDoneWithoutCommit(wp, onRecord)
	}
	earlier, err := s.recall(wp)
	if err != nil || earlier.holds {
		return earlier.Verdict, err
	}
	inTarget := earlier.Tip != ""
	if !inTarget {
		if inTarget, err = s.targetHas(at); err != nil {
			return absent, err
		}
	}
	if !inTarget {
		return s.ofMissingLanding(wp, at, onRecord)
	}
	w, arrival, err := s.asLanded(wp, at)
	if err != nil {
		return absent, err
	}
	facts, watched, err := s.follow(w, arrival, earlier)
	if err != nil {
		return absent, err
	}
	v := landing.Judge(facts)
	if v.State == landing.Landed {
		s.remember(wp, v, watched)
	}
	return v, nil
}

// landingCommit returns the commit of the target at which done work is on record, if any.
func landingCommit(wp *plan.WP, st *status.Standing) git.OID {
	if st.Landing.Commit == "" && wp.IsPlanning() && !st.Landing.Forced {
		return git.OID(st.Reviewed().Commit)
	}
	return git.OID(st.Landing.Commit)
}

// ofMissingLanding judges done work whose commit the target lacks. It may be
// waiting to be pulled, have been rebased or squashed, or have been reset away.
func (s *survey) ofMissingLanding(wp *plan.WP, at git.OID, onRecord landing.Verdict) (landing.Verdict, error) {
	facts := landing.Facts{Done: true}
	w, err := s.workAt(wp, s.m.Of(wp).Reviewed())
	if err == nil {
		facts, _, err = s.search(w, "")
	}
	if err == nil && facts.Arrival == nil {
		facts, err = s.searchAsLanded(wp, at, facts)
	}
	if err != nil {
		return absent, err
	}
	// A plain clone never has the commits of work that landed long ago, and then the
	// missing landing speaks for itself. Planning work has no other commit on record.
	if !wp.IsPlanning() || s.repo.Shallow() {
		facts.Blind = s.shallowness()
	}
	v := landing.Judge(facts)
	if v.State == landing.Landed || v.State == landing.Reverted {
		return v, nil
	}
	upstream, err := s.repo.Upstream(s.m.Plan.Target)
	if err != nil {
		return absent, err
	}
	toPull, err := s.repo.Contains(upstream.Tip, at)
	if toPull || err != nil {
		return onRecord, err
	}
	earlier, err := s.landingBeforeDroppedRevert(w)
	if err != nil {
		return absent, err
	}
	if earlier != "" {
		return landing.Verdict{State: landing.Landed, Proof: landing.BySameChange, Commit: earlier}, nil
	}
	if v.State == landing.Absent { // its commits came back without its change
		v.State = landing.Lost
	}
	return v, err
}

// landingBeforeDroppedRevert returns an earlier landing that still holds all of
// the work, because the target has been reset to before its revert. Otherwise it returns "".
func (s *survey) landingBeforeDroppedRevert(w *work) (string, error) {
	if w.change == nil {
		return "", nil
	}
	for _, revert := range slices.Backward(record.Reverted.In(s.m)) {
		if revert.WP != w.wp.ID {
			continue
		}
		hasLanding, err := s.repo.Contains(s.m.Tip, git.OID(revert.Value.Landed))
		if err != nil {
			return "", err
		}
		if !hasLanding {
			continue
		}
		now, err := w.change.In(s.m.Tip)
		if err != nil || !now.All() {
			return "", err
		}
		return revert.Value.Landed, nil
	}
	return "", nil
}

func (s *survey) shallowness() string {
	if s.repo.Shallow() {
		return "this clone is shallow"
	}
	return ""
}

// ofDoneWithoutCommit takes the log's word, which is a forced move's or Spec
// Kitty's. In its older versions done meant only reviewed, so work that still has
// such a branch is lost while the target lacks one of its files.
func (s *survey) ofDoneWithoutCommit(wp *plan.WP, onRecord landing.Verdict) (landing.Verdict, error) {
	if wp.IsPlanning() || s.m.Of(wp).Exclusive || s.m.NamedForID() {
		return onRecord, nil
	}
	branch, err := lanes.BranchOf(s.m, wp)
	if err != nil || !branch.Inherited {
		return onRecord, err
	}
	w, err := s.workAt(wp, &status.Revision{Commit: string(branch.Tip)})
	if err != nil || w.change == nil {
		return onRecord, err
	}
	for _, file := range w.change.Files {
		now, err := history.FileAt(s.repo, s.m.Tip, file.Path)
		if err != nil {
			return absent, err
		}
		if now == file.Old && !s.m.Plan.Prefix.InSpecs(file.Path) {
			return landing.Judge(landing.Facts{Done: true}), nil
		}
	}
	return onRecord, nil
}
