// What scripts add to the pages: updates, drafts, keys, search and the choice of theme.
import { one, all } from './dom.js';
import { follow } from './live.js';
import { restoreDrafts } from './drafts.js';
import { prepareReview, reviewKeys } from './review.js';

function search() {
  const box = one('.search');
  if (!box) return;
  box.hidden = false;
  const words = box.value.toLowerCase().split(/\s+/);
  const rows = all('.missions li');
  for (const row of rows) {
    const name = row.querySelector('.name').textContent.toLowerCase();
    row.hidden = !words.every((word) => name.includes(word));
  }
  one('.no-match').hidden = rows.length === 0 || rows.some((row) => !row.hidden);
}

function switchTheme() {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const root = document.documentElement;
  localStorage.theme = root.dataset.theme = (root.dataset.theme ?? system) === 'dark' ? 'light' : 'dark';
}

function step(by, among = '.item') {
  const items = all(among).filter((item) => !item.closest('[hidden]'));
  const at = items.indexOf(document.activeElement.closest('.item'));
  items[Math.max(0, Math.min(items.length - 1, at + by))]?.focus();
}

const keys = {
  '/': () => one('main input[type=search]')?.focus(),
  j: () => step(1),
  k: () => step(-1),
  u: () => all('.crumbs a').at(-2)?.click(),
  t: switchTheme,
  ...reviewKeys,
};

function actionOf({ key, target }) {
  if (target.matches('.search')) return ['Enter', 'ArrowDown'].includes(key) && (() => step(1, '.missions .item'));
  if (target.matches('textarea, input:not([type=checkbox])')) return null;
  if (/^[1-9]$/.test(key)) return () => all('.tabs a')[key - 1]?.click();
  return keys[key];
}

document.addEventListener('keydown', (event) => {
  const action = !event.ctrlKey && !event.metaKey && !event.altKey && actionOf(event);
  if (action) {
    event.preventDefault();
    action();
  }
});
document.addEventListener('input', search);
one('.theme').addEventListener('click', switchTheme);

addEventListener('message', ({ source, data: height }) => {
  const frame = all('iframe.diagram').find((f) => f.contentWindow === source);
  if (!frame) return;
  frame.style.height = `${Number(height)}px`;
  frame.classList.toggle('drawn', height > 0);
});

function prepare() {
  search();
  restoreDrafts();
  prepareReview();
}

addEventListener('storage', prepare);
if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;
follow(prepare);
prepare();
one('.theme').hidden = one('body > footer').hidden = false;
