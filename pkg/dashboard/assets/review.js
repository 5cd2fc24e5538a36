// The diff: files that are fetched when wanted, ticks, and moving through the lines.
import { one, all, parse } from './dom.js';
import { commentOn, showComments, takesComment } from './comments.js';

// fetchLines puts a file's lines, in colour, in place of a fold or of its plain ones.
async function fetchLines(lines) {
  const address = lines.dataset.address;
  if (!address || lines.fetched === address) return;
  lines.fetched = address;
  try {
    const page = parse(await (await fetch(address)).text());
    const fresh = one('.lines', page.getElementById(lines.closest('.patch').id));
    const focused = lines.contains(document.activeElement) && document.activeElement;
    const isInUse = focused?.matches('th, textarea') || getSelection().containsNode(lines, true);
    if (isInUse && one('table', lines)) return;
    lines.replaceChildren(...fresh.childNodes);
    if (focused) lines.closest('.patch').focus({ preventScroll: true });
    showComments();
  } catch {
    lines.fetched = null; // the header says that we are offline
  }
}

const nearView = new IntersectionObserver(
  (entries) => entries.filter((entry) => entry.isIntersecting).forEach((entry) => fetchLines(entry.target)),
  { rootMargin: '800px' },
);

const seenKey = (box) => `seen ${one('.review').dataset.work} ${box.closest('.patch').dataset.path} ${box.value}`;

function showSeen(box) {
  const patch = box.closest('.patch');
  one(`.index [data-key="${patch.id}"]`).classList.toggle('ticked', box.checked);
}

export function prepareReview() {
  for (const lines of all('.lines[data-eager]')) nearView.observe(lines);
  for (const box of all('.seen input')) {
    box.checked = seenKey(box) in localStorage;
    showSeen(box);
  }
  showComments();
}

document.addEventListener('change', ({ target }) => {
  if (!target.matches('.seen input')) return;
  if (target.checked) localStorage[seenKey(target)] = '';
  else localStorage.removeItem(seenKey(target));
  showSeen(target);
  target.closest('.patch').scrollIntoView({ block: 'nearest' });
});

document.addEventListener('click', (event) => {
  if (event.target.matches('.folded a')) {
    event.preventDefault();
    fetchLines(event.target.closest('.lines'));
  } else if (event.target.matches('.lines th')) {
    commentOn(event.target);
  }
});

document.addEventListener('keydown', (event) => {
  if (event.key !== 'Enter' || !event.target.matches('.lines th')) return;
  event.preventDefault();
  commentOn(event.target);
});

function stepLine(by) {
  const here = document.activeElement;
  const numbers = all('.patch:not(:has(.seen :checked)) .lines th').filter(takesComment);
  const side = by > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const isThatWay = (number) => here.compareDocumentPosition(number) & side;
  const next = by > 0 ? numbers.find(isThatWay) : numbers.findLast(isThatWay);
  if (!next) return;
  next.tabIndex = -1;
  next.focus();
}

export const reviewKeys = {
  n: () => stepLine(1),
  p: () => stepLine(-1),
  s: () => document.activeElement.closest('.patch')?.querySelector('.seen input').click(),
  v: () => one('.verdict [name=note]')?.focus(),
};
