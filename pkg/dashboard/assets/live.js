// Keeps the page up to date, and says so when it cannot.
import { one, all, parse } from './dom.js';
import { hasDraft } from './drafts.js';
import { adopt, morph } from './morph.js';

const pause = 700;
const patience = 5000;

// Nothing new is slipped under a verdict that is being written. The reviewer is told instead.
function hasMovedOn(live, next) {
  if (!('pinned' in live.dataset)) return false;
  const isSettled = !('pinned' in next.dataset);
  return live.dataset.commit !== next.dataset.commit || (isSettled && hasDraft());
}

function update(page) {
  const focused = document.activeElement;
  const [review, nextReview] = [one('.review'), one('.review', page)];
  morph(one('main'), one('main', page), hasMovedOn);
  document.title = page.title;
  if (review && nextReview) one('.moved-on').hidden = !hasMovedOn(review, nextReview);

  // A card that has gone to another column is a new element.
  if (!focused.isConnected && focused.href) all('main a').find((a) => a.href === focused.href)?.focus({ preventScroll: true });
}

function report(state, text) {
  const pulse = one('.pulse');
  pulse.dataset.state = state;
  if (pulse.textContent !== text) pulse.textContent = text;
}

export async function follow(afterUpdate) {
  adopt(one('main'));
  let tag = '';
  let heard = new Date();
  for (;;) {
    try {
      if (!document.hidden) {
        const response = await fetch(location.href, { cache: 'no-store', headers: { 'If-None-Match': tag }, signal: AbortSignal.timeout(patience) });
        if (response.status === 403) throw new Error('the server has been started again, with another secret');
        if (response.status !== 304) {
          const page = parse(await response.text());
          tag = response.headers.get('ETag') ?? '';
          update(page);
          afterUpdate();
        }
        heard = new Date();
        report('live', 'live');
      }
    } catch {
      report('offline', `offline since ${heard.toLocaleTimeString()}`);
    }
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}
