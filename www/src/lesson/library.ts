// The lessons that are built into the site, and the learner's progress in them.

import { signal } from "@preact/signals";
import type { LessonFiles } from "../engine/worker";
import { load, save } from "../storage";

const files = import.meta.glob<string>("../../../lessons/*/*", { query: "?raw", import: "default", eager: true });

/** The files of each lesson, by the name of its folder. */
export const LESSONS = new Map<string, LessonFiles>();
for (const [path, text] of Object.entries(files)) {
  const [slug = "", name = ""] = path.split("/").slice(-2);
  LESSONS.set(slug, { ...LESSONS.get(slug), [name]: text });
}
// This lesson leads out of the course, so it comes last.
const LAST = "reading-real-llvm";
const lastFiles = LESSONS.get(LAST);
if (lastFiles && LESSONS.delete(LAST)) LESSONS.set(LAST, lastFiles);

const solved = signal<Record<string, unknown>>({ ...(load("progress").solved as object) });

/** The titles of the screens whose exercises are solved. Titles, unlike numbers, survive a new screen. */
export function solvedIn(slug: string): string[] {
  const titles = solved.value[slug];
  return Array.isArray(titles) ? titles : [];
}

export function markSolved(slug: string, title: string) {
  solved.value = { ...solved.value, [slug]: [...new Set([...solvedIn(slug), title])] };
  save("progress", { solved: solved.value });
}
