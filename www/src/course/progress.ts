// What the learner has solved, and where they left off. Every change is a merge, so no tab undoes another's work.

import { signal } from "@preact/signals";
import { loadText, loadWith, onChangeInOtherTab, save } from "../storage";
import { countSolved, merge, NO_PROGRESS, type Progress, parseProgress, toFields } from "./progress-format";

/** What was wrong with the progress in storage, if it had to be set aside. */
export const progressProblem = signal<string | undefined>(undefined);
/** Whether some progress lives only in this tab, because storage is full or blocked. */
export const isProgressUnsaved = signal(false);
export const progress = signal(loadProgress().value ?? NO_PROGRESS);

function loadProgress() {
  const stored = loadWith("progress", parseProgress);
  if (stored.problem) progressProblem.value = stored.problem;
  return stored;
}

/** Merges in what `addition` makes of the progress so far. */
function update(addition: (known: Progress) => Progress) {
  const { value: stored = NO_PROGRESS, mayOverwrite } = loadProgress();
  const known = merge(stored, progress.peek());
  const all = merge(known, addition(known));
  progress.value = all;
  const fields = { ...toFields(all), resets: Object.fromEntries(all.resets) };
  isProgressUnsaved.value = !(mayOverwrite && save("progress", fields));
}

export function addProgress(more: Progress) {
  update(({ resets }) => ({ ...more, resets }));
}

/** Gives a lesson's progress to another slug, or without one deletes it. */
export function moveProgress(from: string, to?: string) {
  update(({ solved, reached, resets }) => {
    const moved = <T>(table: Map<string, T>) => new Map(to && table.has(from) ? [[to, table.get(from) as T]] : []);
    return {
      solved: moved(solved),
      reached: moved(reached),
      resets: new Map(resets).set(from, (resets.get(from) ?? 0) + 1),
    };
  });
}

onChangeInOtherTab("progress", () => {
  const stored = loadProgress().value;
  if (loadText("progress") === null) progress.value = NO_PROGRESS;
  if (!stored) return;
  progress.value = merge(progress.value, stored);
  // The other tab wrote at the same moment as this one, and over it.
  if (countSolved(progress.value) > countSolved(stored)) addProgress(NO_PROGRESS);
});

/** The titles of the screens whose exercises are solved. */
export function solvedIn(slug: string): string[] {
  return progress.value.solved.get(slug) ?? [];
}

export function markSolved(slug: string, title: string) {
  addProgress({ ...NO_PROGRESS, solved: new Map([[slug, [title]]]) });
}

export function markReached(slug: string, screen: string) {
  // A file from a computer whose clock is ahead must not pin the learner to its place.
  const time = [...progress.peek().reached.values()].reduce(
    (time, place) => Math.max(time, place.time + 1),
    Date.now(),
  );
  addProgress({ ...NO_PROGRESS, reached: new Map([[slug, { screen, time }]]) });
}
