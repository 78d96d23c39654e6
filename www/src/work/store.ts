// The pieces of work as this tab sees them: what the database holds, with the changes that are on their way to it.
//
// A change takes effect at once and waits until it is committed. So with the database full or blocked everything still
// works, and what fits in the journal even outlasts the tab.

import { batch, computed, effect, signal } from "@preact/signals";
import type { Content } from "./content";
import { commit, disconnect, readContent, readSnapshot, type Snapshot } from "./database";
import { addToJournal, isJournalKey, readJournal, removeFromJournal } from "./journal";
import { type Action, applyChange, type Change, type Identity, newId, newVersion, type Piece } from "./pieces";

/** A browser may never answer a request to open its database. */
const PATIENCE_MS = 8000;

interface Waiting {
  change: Change;
  /** False for one that was found in the journal. */
  isOurs: boolean;
  isInJournal: boolean;
}

const stored = signal<Piece[]>([]);
const waiting = signal<Waiting[]>([]);
const isFailing = signal(false);
/** The changes that a transaction has taken, which nothing more may be merged into. */
let sending: Change[] = [];
const otherTabs = new BroadcastChannel("dagstep.work");

export const pieces = computed(() => waiting.value.map(({ change }) => change).reduce(applyChange, stored.value));

export const pieceWithId = (id: string | undefined) => pieces.value.find((piece) => piece.id === id);

const isOnlyInMemory = computed(() =>
  waiting.value.some(({ change: { action }, isInJournal }) => {
    const isWork = action.type === "edit" || (action.type === "add" && action.added.isListed);
    return isWork && !isInJournal;
  }),
);

/** Whether closing the tab would lose work, and waiting will not help. */
export const cannotSaveWork = computed(() => isFailing.value && isOnlyInMemory.value);

export const isInDatabase = (piece: string) => stored.peek().some(({ id }) => id === piece);

export async function contentOf(version: string): Promise<Content | undefined> {
  const holder = waiting.peek().find(({ change }) => version in change.contents);
  return holder?.change.contents[version] ?? readContent(version).catch(() => undefined);
}

export function changePiece(piece: string, action: Action, contents: Record<string, Content> = {}) {
  const id = newId();
  let change: Change = { id, firstId: id, madeAt: Date.now(), piece, action, contents };
  let others = waiting.peek();
  const last = others.at(-1);
  const merged = last?.isOurs && !sending.includes(last.change) ? merge(last.change, change) : undefined;
  if (merged) {
    change = merged;
    others = others.slice(0, -1);
  }
  waiting.value = [...others, { change, isOurs: true, isInJournal: addToJournal(change) }];
  if (action.type === "edit") askToKeepStorage();
  void synchronize();
}

/** Keystrokes that come faster than the database takes them make one change. */
function merge(earlier: Change, later: Change): Change | undefined {
  if (earlier.action.type !== "edit" || later.action.type !== "edit") return undefined;
  if (later.action.kind !== "typing" || later.action.base !== earlier.action.version.id) return undefined;
  const action = { ...earlier.action, version: later.action.version };
  return { ...earlier, id: later.id, action, contents: later.contents };
}

export interface DatedContent {
  content: Content;
  savedAt?: number;
}

/** The history has the newest version first. */
export function addPiece(identity: Identity, history: [DatedContent, ...DatedContent[]], isListed: boolean): Piece {
  const contents: Record<string, Content> = {};
  const describe = ({ content, savedAt }: DatedContent) => {
    const version = newVersion(content, savedAt);
    contents[version.id] = content;
    return version;
  };
  const [newest, ...older] = history;
  const versions: Piece["versions"] = [describe(newest), ...older.map(describe)];
  const added: Piece = { ...identity, id: newId(), isListed, deletedAt: null, versions };
  changePiece(added.id, { type: "add", added }, contents);
  if (isListed) askToKeepStorage();
  return added;
}

let hasAsked = false;

/** Or the browser may clear it when the disk is short of room. Firefox asks the user, so this waits for some work. */
function askToKeepStorage() {
  if (hasAsked) return;
  hasAsked = true;
  navigator.storage?.persist?.().catch(() => {});
}

let latestRound: Promise<void> = Promise.resolve();
let isRoundQueued = false;

/** Commits what is waiting, and reads what other tabs have written. One round runs at a time. */
export function synchronize(): Promise<void> {
  if (isRoundQueued) return latestRound;
  isRoundQueued = true;
  latestRound = latestRound.then(async () => {
    isRoundQueued = false;
    sending = waiting.peek().map(({ change }) => change);
    isFailing.value = !(await send(sending));
    if (isFailing.peek()) await sendWhatFits();
    sending = [];
  });
  return latestRound;
}

/** One piece that is too large must not hold up the others. */
async function sendWhatFits() {
  const owners = new Set(sending.map(({ piece }) => piece));
  if (owners.size > 1) {
    for (const owner of owners) await send(sending.filter(({ piece }) => piece === owner));
  }
  await send([]);
}

/** Says whether it worked. */
async function send(changes: Change[]): Promise<boolean> {
  let snapshot: Snapshot;
  try {
    snapshot = await (changes.length > 0 ? commit(changes) : readSnapshot());
  } catch {
    disconnect();
    return false;
  }
  const isDone = ({ change }: Waiting) => changes.includes(change) || snapshot.committed.includes(change.id);
  for (const { change } of waiting.peek().filter(isDone)) removeFromJournal(change);
  batch(() => {
    stored.value = snapshot.pieces;
    waiting.value = waiting.peek().filter((entry) => !isDone(entry));
  });
  if (changes.length > 0) otherTabs.postMessage("changed");
  return true;
}

/** Also takes up the changes that other tabs have left in the journal. */
export function catchUp(): Promise<void> {
  const ours = waiting.peek().filter(({ isOurs }) => isOurs);
  const theirs = readJournal()
    .filter(({ firstId }) => !ours.some(({ change }) => change.firstId === firstId))
    .map((change) => ({ change, isOurs: false, isInJournal: true }));
  waiting.value = [...ours, ...theirs].sort((one, other) => (one.change.firstId < other.change.firstId ? -1 : 1));
  return Promise.race([synchronize(), giveUpWaiting()]);
}

async function giveUpWaiting() {
  const round = latestRound;
  const timeOut = new Promise<boolean>((resolve) => setTimeout(resolve, PATIENCE_MS, false));
  const hasEnded = await Promise.race([round.then(() => true), timeOut]);
  if (!hasEnded) isFailing.value = true;
}

otherTabs.onmessage = () => void synchronize();
addEventListener("focus", () => void catchUp());
document.addEventListener("visibilitychange", () => document.hidden || void catchUp());
// Without a database, the journal is all that tabs share.
addEventListener("storage", ({ key }) => isFailing.peek() && isJournalKey(key) && void catchUp());

// The browser then asks before it leaves the page.
effect(() => {
  if (!isOnlyInMemory.value) return;
  const object = (event: Event) => event.preventDefault();
  addEventListener("beforeunload", object);
  return () => removeEventListener("beforeunload", object);
});
