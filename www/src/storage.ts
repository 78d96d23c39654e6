// What is kept in the browser. Each entry carries a format version, and the page works without any of them.

import { signal } from "@preact/signals";

const FORMAT = 1;

export type Entry = "sandbox" | "earlier" | "link" | "viewer" | "progress" | "theme";

/** Whether the last attempt to keep something failed, because storage is full or blocked. */
export const cannotSave = signal(false);

/** Changes to a link's work last only as long as the tab. */
const storeOf = (entry: Entry) => (entry === "link" ? sessionStorage : localStorage);

export function loadText(entry: Entry): string | null {
  try {
    return storeOf(entry).getItem(`dagstep.${entry}`);
  } catch {
    return null;
  }
}

/** The entry's fields, which the caller must check. An entry that is damaged or of another format has none. */
export function load(entry: Entry): Record<string, unknown> {
  try {
    const saved = JSON.parse(loadText(entry) ?? "{}");
    return saved.format === FORMAT ? saved : {};
  } catch {
    return {};
  }
}

function write(entry: Entry, key: string, text: string) {
  try {
    storeOf(entry).setItem(key, text);
    cannotSave.value = false;
  } catch {
    cannotSave.value = true;
  }
}

export function save(entry: Entry, fields: object) {
  write(entry, `dagstep.${entry}`, JSON.stringify({ ...fields, format: FORMAT }));
}

/** Copies an entry that cannot be read to where nothing overwrites it. */
export function setAside(entry: Entry) {
  write(entry, `dagstep.${entry}.unread`, loadText(entry) ?? "");
}
