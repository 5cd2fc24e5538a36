// Comments on lines. The verdict's form holds them, and each has an editor under its line, or failing that in the form.
import { one, all, element } from './dom.js';
import { readDraft, saveDraft } from './drafts.js';

const field = () => one('.verdict [name=comments]');
const read = () => JSON.parse((field() && readDraft(field())) || '[]');
const keyOf = ({ commit, path, line, removed }) => JSON.stringify([commit, path, line, removed]);

function write(comments) {
  field().value = JSON.stringify(comments);
  saveDraft(field());
}

export function takesComment(number) {
  const isRemoved = number.matches('.removed, .removed > *');
  return number.textContent !== '' && (number.matches('.new') || isRemoved);
}

function placeOf(number) {
  const { path, was } = number.closest('.patch').dataset;
  const { commit, from, whole } = one('.review').dataset;
  const line = Number(number.textContent);
  if (number.matches('.new')) return { commit, path, line, removed: false };
  // A removed line is counted in the change's base. In any other comparison, it is a line of the earlier commit.
  return whole === undefined ? { commit: from, path: was, line, removed: false } : { commit, path: was, line, removed: true };
}

function numberOf(comment) {
  const patches = all('.patch').filter((patch) => [patch.dataset.path, patch.dataset.was].includes(comment.path));
  const numbers = patches.flatMap((patch) => all('.lines th', patch)).filter((number) => number.textContent === String(comment.line));
  return numbers.find((number) => takesComment(number) && keyOf(placeOf(number)) === keyOf(comment));
}

function editorOf(comment) {
  const key = keyOf(comment);
  const age = comment.commit === one('.review').dataset.commit ? '' : ', of an earlier commit';
  const place = `${comment.path}:${comment.line}${age}`;
  const text = element('textarea', { value: comment.text, rows: 2, placeholder: 'Your comment goes with the verdict' });
  const remove = element('button', { type: 'button' }, 'Remove');
  text.addEventListener('input', () => write(read().map((other) => (keyOf(other) === key ? { ...other, text: text.value } : other))));
  text.addEventListener('keydown', (event) => event.key === 'Escape' && numberOf(comment)?.focus());
  remove.addEventListener('click', () => {
    write(read().filter((other) => keyOf(other) !== key));
    showComments();
    numberOf(comment)?.focus();
  });
  return element('div', { className: 'editor', key }, element('label', {}, element('small', {}, place), text), remove);
}

function removeEditor(editor) {
  (editor.closest('tr') ?? editor).remove();
}

export function showComments() {
  const comments = read();
  const editors = new Map(all('.editor').map((editor) => [editor.key, editor]));
  for (const comment of comments) {
    const number = numberOf(comment);
    const existing = editors.get(keyOf(comment));
    const isInPlace = existing && Boolean(existing.closest('tr')) === Boolean(number);
    if (isInPlace) {
      editors.delete(existing.key);
      const text = one('textarea', existing);
      if (text.value !== comment.text) text.value = comment.text;
    } else if (number) {
      number.tabIndex = -1;
      number.closest('tr').after(element('tr', {}, element('td', { colSpan: 4, className: 'editing' }, editorOf(comment))));
    } else {
      one('.drafts').append(editorOf(comment));
    }
  }
  editors.forEach(removeEditor);
}

export function commentOn(clicked) {
  const number = [clicked, ...all('th', clicked.closest('tr'))].find(takesComment);
  if (!number || !field()) return;
  const place = placeOf(number);
  if (!read().some((comment) => keyOf(comment) === keyOf(place))) write([...read(), { ...place, text: '' }]);
  showComments();
  one('textarea', all('.editor').find((editor) => editor.key === keyOf(place))).focus();
}
