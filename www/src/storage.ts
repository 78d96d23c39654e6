// What is kept in the browser. Each entry carries a format version, and the page works without any of them.

import { signal } from "@preact/signals";

const FORMAT = 1;

type Entry = "sandbox" | "progress" | "theme";

/** Whether the last attempt to keep something failed, because storage is full or blocked. */
export const cannotSave = signal(false);

/** The entry's fields, which the caller must check. An entry that is damaged or of another format has none. */
export function load(entry: Entry): Record<string, unknown> {
  try {
    const saved = JSON.parse(localStorage.getItem(`dagstep.${entry}`) ?? "{}");
    return saved.format === FORMAT ? saved : {};
  } catch {
    return {};
  }
}

export function save(entry: Entry, fields: object) {
  try {
    localStorage.setItem(`dagstep.${entry}`, JSON.stringify({ ...fields, format: FORMAT }));
    cannotSave.value = false;
  } catch {
    cannotSave.value = true;
  }
}
