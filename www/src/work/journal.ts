// Changes that are not yet in the database. IndexedDB writes later, and drops the write if the tab closes first.
// localStorage writes at once, so each change is noted there until it is committed.

import { FORMAT, fieldsOf } from "../storage";
import type { Change } from "./pieces";

const PREFIX = "dagstep.unsaved.";
/** localStorage has room for about twice this, and writing a text out only to have it refused would slow typing. */
const MOST_CHARACTERS = 2_500_000;

export const isJournalKey = (key: string | null) => key?.startsWith(PREFIX) ?? false;

/** Says whether it worked. A change takes the place of those that were merged into it. */
export function addToJournal(change: Change): boolean {
  const { action } = change;
  const versions = action.type === "add" ? action.added.versions : action.type === "edit" ? [action.version] : [];
  if (versions.reduce((sum, { characters }) => sum + characters, 0) > MOST_CHARACTERS) return false;
  try {
    localStorage.setItem(PREFIX + change.firstId, JSON.stringify({ ...change, format: FORMAT }));
    return true;
  } catch {
    return false;
  }
}

export function removeFromJournal({ firstId }: Change) {
  if (journalKeys().includes(PREFIX + firstId)) localStorage.removeItem(PREFIX + firstId);
}

/** The changes of every tab, open or closed. One that this release cannot read stays where it is. */
export function readJournal(): Change[] {
  return journalKeys().flatMap((key) => {
    try {
      const change = fieldsOf(localStorage.getItem(key) ?? "") as unknown as Change;
      return key === PREFIX + change.firstId && change.action && change.contents ? [change] : [];
    } catch {
      return [];
    }
  });
}

function journalKeys(): string[] {
  try {
    return Object.keys(localStorage).filter(isJournalKey);
  } catch {
    return [];
  }
}
