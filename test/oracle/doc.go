// Package oracle plays seeded stories in which agents and people have bad
// habits, and judges what git kitty makes of them. It knows only git, what the
// commands print, and its own record. It imports nothing from pkg/, so it cannot
// share a mistake with the product.
//
// Every edit in a story adds a mark, a word such as mark17 that is written only
// once. Where a piece of work is can then be told by searching for its marks,
// however it was merged, squashed or rebased. Five properties are judged:
//
//   - done: what is done was landed in the target, and is flagged if, and only if, it has left it since.
//     What git kitty reverts is gone from the target, and in progress again;
//   - approved: what a command landed was approved, or is a recorded resolution. A clean
//     catch-up keeps an approval, and after a conflict the review shows the resolution alone;
//   - kept: no command makes the last copy of something vanish without naming it;
//   - tested: no command lands code in a tree that fails the project's tests, and only what
//     makes them fail is blamed. Planning work is first committed untested;
//   - onward: each hint runs, and the mission can be finished.
//
// To try a new command, add a row to the table in habits.go. Whatever goes
// through world.kitty is judged.
//
// These variables steer TestBadHabits:
//
//	KITTY_SEEDS=200   how many stories to play; -run 'TestBadHabits/seed_17$' picks one of them
//	KITTY_SHRINK=1    cut a failing story down to the steps that it needs
//	KITTY_BIN=DIR     judge the programs in that folder; only those built with -tags=failpoint can die
package oracle
