// Keeps what is typed into a form in the browser, until the action that it was for has succeeded.
import { all } from './dom.js';

const keyOf = (field) => `draft ${field.form.elements.draft.value} ${field.name}`;
const fields = () => all('form [name=note], form [name=comments]').filter((field) => field.form.elements.draft);

// Another tab may have added to it.
export const readDraft = (field) => localStorage[keyOf(field)] ?? '';

export const hasDraft = () => fields().some((field) => !['', '[]'].includes(field.value));

export function saveDraft(field) {
  localStorage[keyOf(field)] = field.value;
}

// Each job spends its draft once, since the next may be begun while that job is still shown.
function spendDrafts() {
  for (const job of all('.job[data-spent]')) {
    const spentKey = `spent ${job.dataset.spent}`;
    if (localStorage[spentKey] === job.dataset.key) continue;
    localStorage[spentKey] = job.dataset.key;
    for (const name of ['note', 'comments']) localStorage.removeItem(`draft ${job.dataset.spent} ${name}`);
  }
}

export function restoreDrafts() {
  spendDrafts();
  for (const field of fields()) {
    const draft = readDraft(field);
    if (field.value !== draft) field.value = draft;
  }
}

document.addEventListener('input', ({ target }) => {
  if (fields().includes(target)) saveDraft(target);
});
