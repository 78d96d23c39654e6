// Pieces of work as a file, to keep or to take to another browser.

import { download } from "../download";
import type { Anchor } from "../engine/types";
import { fileText } from "../file-text";
import { plural } from "../plural";
import { FORMAT, fieldsOf } from "../storage";
import { type Content, charactersOf, isContent, isSameContent } from "./content";
import type { Identity, Piece } from "./pieces";
import { anchorOf, keepAnchor } from "./places";
import { addPiece, contentOf, type DatedContent, pieces } from "./store";

/** A piece with its contents in it, and without the ids that it has in one browser. */
export interface PortablePiece extends Identity {
  anchor?: Anchor;
  /** The newest is first. */
  versions: [DatedContent, ...DatedContent[]];
}

/** Gives a sentence that says what was saved. */
export async function exportPieces(chosen: Piece[], stem: string): Promise<string> {
  const portable: PortablePiece[] = [];
  let unread = 0;
  for (const { id, page, name, link, versions } of chosen) {
    const found: DatedContent[] = [];
    for (const version of versions) {
      const content = await contentOf(version.id);
      if (content) found.push({ savedAt: version.savedAt, content });
      else unread++;
    }
    const [newest, ...older] = found;
    if (newest) portable.push({ page, name, link, anchor: anchorOf(id), versions: [newest, ...older] });
  }
  const name = `${stem.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "") || "work"}.dagstep.json`;
  download(name, `${JSON.stringify({ format: FORMAT, pieces: portable }, null, 2)}\n`);
  const shortfall = unread > 0 ? ` The browser could not read ${plural(unread, "version")}.` : "";
  return `Exported ${plural(portable.length, "piece")} as ${name}.${shortfall}`;
}

/** IR, a DAG and a log never start like JSON. */
export async function isWorkFile(file: File): Promise<boolean> {
  const start = await fileText(file.slice(0, 100)).catch(() => "");
  return /^\s*\{\s*"(format|pieces)"/.test(start);
}

/** Adds what is not here already, and replaces nothing. Gives a sentence that says what happened. */
export async function importPieces(file: File): Promise<string> {
  let portable: PortablePiece[];
  try {
    portable = parse(await fileText(file));
  } catch (error) {
    const reason = error instanceof DOMException ? "cannot be read" : (error as Error).message;
    return `“${file.name}” ${reason}, so nothing was imported.`;
  }
  let added = 0;
  for (const piece of portable) {
    const twin = await findTwin(piece);
    if (twin?.deletedAt === null) continue;
    addPortable(piece);
    added++;
  }
  const known = portable.length - added;
  const rest = known > 0 ? ` ${known} ${known === 1 ? "was" : "were"} here already.` : "";
  return `Imported ${plural(added, "piece")} from “${file.name}”.${rest}`;
}

function parse(text: string): PortablePiece[] {
  const { pieces } = fieldsOf(text);
  if (!Array.isArray(pieces)) throw new Error("holds no pieces of work");
  const misfit = pieces.findIndex((piece) => !isPortable(piece));
  if (misfit >= 0) throw new Error(`is damaged in piece ${misfit + 1}`);
  return pieces;
}

function isPortable(value: unknown): value is PortablePiece {
  const { page, name, link, versions } = Object(value);
  const isVersion = (version: unknown) => {
    const { savedAt, content } = Object(version);
    return typeof savedAt === "number" && !Number.isNaN(new Date(savedAt).getTime()) && isContent(content, page);
  };
  const isNamed = [name, link].every((field) => field === null || typeof field === "string");
  const hasVersions = Array.isArray(versions) && versions.length > 0 && versions.every(isVersion);
  return ["sandbox", "viewer"].includes(page) && isNamed && hasVersions;
}

export function addPortable({ page, name, link, anchor, versions }: PortablePiece): Piece {
  const piece = addPiece({ page, name, link }, versions, true);
  if (anchor) keepAnchor(piece.id, anchor);
  return piece;
}

/** A listed piece that has every version of this one, and for choice one that is not deleted. */
export async function findTwin({ page, name, versions }: PortablePiece): Promise<Piece | undefined> {
  const candidates = pieces.peek().filter((piece) => piece.page === page && piece.isListed);
  candidates.sort((one, other) => (one.deletedAt ?? 0) - (other.deletedAt ?? 0));
  for (const piece of candidates) {
    if (name !== null && piece.name !== name) continue;
    const found = await Promise.all(versions.map(({ content }) => hasContent(piece, content)));
    if (found.every(Boolean)) return piece;
  }
  return undefined;
}

async function hasContent(piece: Piece, sought: Content): Promise<boolean> {
  const characters = charactersOf(sought);
  for (const version of piece.versions) {
    if (version.characters !== characters) continue;
    const content = await contentOf(version.id);
    if (content && isSameContent(content, sought)) return true;
  }
  return false;
}
