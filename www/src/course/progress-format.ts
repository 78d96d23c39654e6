// Progress as a value, and as the JSON that storage and an exported file both hold.

import { fieldsOf } from "../storage";

/** Screens go by their titles, which unlike numbers survive a new screen. Each map is by lesson. */
export interface Progress {
  solved: Map<string, string[]>;
  reached: Map<string, { screen: string; time: number }>;
  /** How often a lesson's progress has been cleared, so that no tab brings back what it remembers from before. */
  resets: Map<string, number>;
}

export const NO_PROGRESS: Progress = { solved: new Map(), reached: new Map(), resets: new Map() };

/** Keeps everything that either has solved, and the later of their places in each lesson. */
export function merge(one: Progress, other: Progress): Progress {
  const merged: Progress = { solved: new Map(), reached: new Map(), resets: new Map(one.resets) };
  const { solved, reached, resets } = merged;
  for (const [slug, count] of other.resets) resets.set(slug, Math.max(count, resets.get(slug) ?? 0));
  for (const side of [one, other]) {
    const isCurrent = (slug: string) => (side.resets.get(slug) ?? 0) === (resets.get(slug) ?? 0);
    for (const [slug, titles] of side.solved) {
      if (isCurrent(slug)) solved.set(slug, [...new Set([...(solved.get(slug) ?? []), ...titles])]);
    }
    for (const [slug, place] of side.reached) {
      if (isCurrent(slug) && place.time >= (reached.get(slug)?.time ?? 0)) reached.set(slug, place);
    }
  }
  return merged;
}

export const countSolved = ({ solved }: Progress) => [...solved.values()].flat().length;

/** What an exported file holds. Resets concern only the tabs of one browser. */
export function toFields({ solved, reached }: Progress) {
  return { solved: Object.fromEntries(solved), reached: Object.fromEntries(reached) };
}

export function parseProgress(text: string): Progress {
  const { solved, reached = {}, resets = {} } = fieldsOf(text);
  if (solved === undefined) throw new Error("holds no progress");
  return {
    solved: tableOf(solved, (titles) => Array.isArray(titles) && titles.every((title) => typeof title === "string")),
    reached: tableOf(
      reached,
      (place) => typeof Object(place).screen === "string" && Number.isFinite(Object(place).time),
    ),
    resets: tableOf(resets, Number.isInteger),
  };
}

function tableOf<T>(table: unknown, fits: (value: unknown) => boolean): Map<string, T> {
  if (typeof table !== "object" || table === null || Array.isArray(table)) throw new Error("is damaged");
  const misfit = Object.entries(table).find(([_, value]) => !fits(value));
  if (misfit) throw new Error(`is damaged where it speaks of “${misfit[0]}”`);
  return new Map(Object.entries(table));
}
