// The pieces of work in IndexedDB. Each function throws if storage is full or blocked.

import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import type { Content } from "./content";
import { applyChange, type Change, type Piece } from "./pieces";

const FORMAT = 1;
const REMEMBERED_CHANGES = 500;

interface Schema extends DBSchema {
  pieces: { key: string; value: Piece };
  contents: { key: string; value: Content };
  /** The ids of the latest changes. Any tab may commit one that it finds in the journal, but only once. */
  changes: { key: "committed"; value: string[] };
}

export interface Snapshot {
  pieces: Piece[];
  committed: string[];
}

let connection: Promise<IDBPDatabase<Schema>> | undefined;

function connect(): Promise<IDBPDatabase<Schema>> {
  connection ??= openDB<Schema>("dagstep", FORMAT, {
    upgrade(database) {
      database.createObjectStore("pieces", { keyPath: "id" });
      database.createObjectStore("contents");
      database.createObjectStore("changes");
    },
    blocking: disconnect,
    terminated: disconnect,
  });
  return connection;
}

/** The next use connects again, which mends a connection that the browser has dropped. */
export function disconnect() {
  connection?.then((database) => database.close()).catch(() => {});
  connection = undefined;
}

export async function readContent(version: string): Promise<Content | undefined> {
  return (await connect()).get("contents", version);
}

export async function readSnapshot(): Promise<Snapshot> {
  const transaction = (await connect()).transaction(["pieces", "changes"]);
  const [pieces, committed = []] = await Promise.all([
    transaction.objectStore("pieces").getAll(),
    transaction.objectStore("changes").get("committed"),
    transaction.done,
  ]);
  return { pieces, committed };
}

const versionIds = (pieces: Piece[]) => new Set(pieces.flatMap(({ versions }) => versions.map(({ id }) => id)));

/** Makes all of the changes or none, to the pieces as they are now, whichever tab last wrote them. */
export async function commit(changes: Change[]): Promise<Snapshot> {
  const transaction = (await connect()).transaction(["pieces", "contents", "changes"], "readwrite");
  const pieceStore = transaction.objectStore("pieces");
  const contentStore = transaction.objectStore("contents");
  const changeStore = transaction.objectStore("changes");
  // A request that fails aborts the transaction, which is where the failure is noticed.
  const request = (promise: Promise<unknown>) => void promise.catch(() => {});

  async function write(): Promise<Snapshot> {
    const before = await pieceStore.getAll();
    const earlier = (await changeStore.get("committed")) ?? [];
    const fresh = changes.filter(({ id }) => !earlier.includes(id));
    const pieces = fresh.reduce(applyChange, before);
    const wanted = versionIds(pieces);
    for (const id of versionIds(before)) {
      if (!wanted.has(id)) request(contentStore.delete(id));
    }
    for (const [id, content] of fresh.flatMap(({ contents }) => Object.entries(contents))) {
      if (wanted.has(id)) request(contentStore.put(content, id));
    }
    for (const { id } of before) {
      if (!pieces.some((piece) => piece.id === id)) request(pieceStore.delete(id));
    }
    for (const piece of pieces) {
      if (!before.includes(piece)) request(pieceStore.put(piece));
    }
    const committed = [...earlier.slice(-REMEMBERED_CHANGES), ...fresh.map(({ id }) => id)];
    request(changeStore.put(committed, "committed"));
    return { pieces, committed };
  }

  function abort(error: unknown): never {
    transaction.abort();
    throw error;
  }

  const [snapshot] = await Promise.all([write().catch(abort), transaction.done]);
  return snapshot;
}
