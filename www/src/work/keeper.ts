// Keeps what a page shows and one piece of work in step: it saves each edit, and shows those of other tabs.

import { batch, computed, signal } from "@preact/signals";
import type { Anchor } from "../engine/types";
import { type Content, charactersOf, isSameButForIr, isSameContent, kindOfEdit, type WorkPage } from "./content";
import { type Identity, listOf, newVersion, type Piece, type Version } from "./pieces";
import { anchorOf, keepAnchor, lastOpened, markOpenForNewTabs, markOpenInThisTab } from "./places";
import { takeSingleEntries } from "./single-entries";
import { addPiece, catchUp, changePiece, contentOf, pieces, pieceWithId, synchronize } from "./store";

/** Typing goes into one version for this long. */
const VERSION_MS = 5 * 60 * 1000;

/** Deleting starts another version once this many characters have been added, in case the key is held down. */
const WORTH_A_VERSION = 80;

/** What the keeper needs of a page. */
export interface Editable<C extends Content> {
  page: WorkPage;
  /** What a first visit shows. */
  first: C;
  /** What “New” starts from. */
  blank: C;
  /** Makes a stored content fit to show. */
  read(content: Content): Promise<C>;
  /** Shows another piece. */
  open(content: C, anchor: Anchor | undefined): void;
  /** Shows another version of the piece that is open. */
  update(content: C): void;
}

export interface Notice {
  text: string;
  remedy?: { label: string; apply(): void };
}

export class Keeper<C extends Content = Content> {
  readonly notices = signal<Notice[]>([]);
  /** Absent while the page shows what is stored nowhere, such as a link's work. */
  readonly pieceId = signal<string | undefined>(undefined);
  /** Counts the pieces that have been opened. */
  readonly openings = signal(0);
  readonly list = computed(() => listOf(pieces.value, this.editable.page));

  #identity: Identity;
  #content: C;
  #anchor: Anchor | undefined;
  /** The id of the version that `#content` is. */
  #version: string | undefined;
  /** How that version began, if this tab began it, and so may go on typing into it. */
  #begun: { at: number; characters: number } | undefined;
  /** Counts the wishes to open something, so that a slow one does not overtake a later one. */
  #wishes = 0;
  /** The last version of another tab's that this one set out to show. */
  #followed: string | undefined;
  #isShowing = false;
  #stopFollowing: () => void;

  constructor(readonly editable: Editable<C>) {
    this.#identity = { page: editable.page, name: null, link: null };
    this.#content = editable.first;
    this.#stopFollowing = pieces.subscribe(() => void this.#follow());
  }

  /** Reads the stored work. */
  async load() {
    await catchUp();
    for (const text of await takeSingleEntries(this.editable.page)) this.notify({ text });
  }

  close() {
    this.#wishes++;
    this.#stopFollowing();
  }

  notify(notice: Notice) {
    this.notices.value = [...this.notices.peek().filter(({ text }) => text !== notice.text), notice];
  }

  dismiss(notice: Notice) {
    this.notices.value = this.notices.peek().filter((other) => other !== notice);
  }

  /** Opens the piece that is preferred, or else the one that was last open, or else the latest. */
  async resume(preferred?: string) {
    const ids = [preferred, ...lastOpened(this.editable.page), ...this.list.peek().map(({ id }) => id)];
    const piece = ids.map(pieceWithId).find((piece) => piece?.deletedAt === null);
    if (!piece || !(await this.#open(piece.id))) this.start(this.editable.first);
  }

  async open(id: string) {
    if (await this.#open(id)) markOpenForNewTabs(this.editable.page, id);
  }

  /** Shows an example or a file. It joins the list when it is first edited. */
  start(content: C, anchor?: Anchor, name: string | null = null) {
    const piece = addPiece({ page: this.editable.page, name, link: null }, [{ content }], false);
    this.#show(piece, piece, content, anchor);
    markOpenForNewTabs(piece.page, piece.id);
  }

  /** Shows what has a home elsewhere, such as in a link. Nothing is stored until it is edited or kept. */
  visit(content: C, anchor?: Anchor, link: string | null = null) {
    this.#show(undefined, { page: this.editable.page, name: null, link }, content, anchor);
  }

  /** Puts what is being visited in the list. Gives the piece's id and that of its version. */
  keep(): { id: string; version: string } {
    this.#wishes++;
    const piece = addPiece(this.#identity, [{ content: this.#content }], true);
    this.#version = piece.versions[0].id;
    this.#belongTo(piece.id);
    markOpenForNewTabs(piece.page, piece.id);
    return { id: piece.id, version: this.#version };
  }

  /** The page calls this whenever what it shows has changed. */
  edit(content: C) {
    if (this.#isShowing) this.#content = content;
    if (isSameContent(content, this.#content)) return;
    const openId = this.pieceId.peek();
    const isClangs = isSameButForIr(content, this.#content);
    if (isClangs && !pieceWithId(openId)?.isListed) {
      this.#content = content;
      return;
    }

    const { id, version: base } = openId && this.#version ? { id: openId, version: this.#version } : this.keep();
    const version = newVersion(content);
    let kind = isClangs ? "typing" : kindOfEdit(this.#content, content);
    if (kind === "typing" && !isClangs && !this.#continuesVersion(version)) kind = "changing";
    if (kind !== "typing") this.#begun = { at: version.savedAt, characters: version.characters };
    this.#content = content;
    this.#version = version.id;
    changePiece(id, { type: "edit", base, version, kind, identity: this.#identity }, { [version.id]: content });
    markOpenForNewTabs(this.editable.page, this.pieceId.peek() ?? id);
  }

  #continuesVersion({ savedAt, characters }: Version): boolean {
    if (!this.#begun || savedAt - this.#begun.at > VERSION_MS) return false;
    const before = charactersOf(this.#content);
    return characters > before || before - this.#begun.characters < WORTH_A_VERSION;
  }

  /** The page calls this whenever it shows another step. */
  move(anchor: Anchor) {
    this.#anchor = anchor;
    const id = this.pieceId.peek() ?? this.#identity.link;
    if (id) keepAnchor(id, anchor);
  }

  /** Opens the piece with an older version as its newest. The one that was newest stays among the versions. */
  async restore(id: string, version: string) {
    const stored = await contentOf(version);
    if (!stored) return this.notify({ text: "That version is no longer stored." });
    const content = await this.editable.read(stored);
    if (this.pieceId.peek() !== id) await this.open(id);
    if (this.pieceId.peek() !== id) return;
    this.#begun = undefined;
    this.edit(content);
    this.#begun = undefined;
    this.#whileShowing(() => this.editable.update(content));
  }

  /** Says whether the piece could be read. */
  async #open(id: string): Promise<boolean> {
    const wish = ++this.#wishes;
    const found = await this.#readNewest(id);
    if (wish !== this.#wishes) return true;
    if (found) this.#show(found.piece, found.piece, found.content, anchorOf(id));
    else this.notify({ text: "The browser could not read that piece of work. A reload may help." });
    return found !== undefined;
  }

  async #readNewest(id: string): Promise<{ piece: Piece; content: C } | undefined> {
    for (let tried: string | undefined; ; await synchronize()) {
      const piece = pieceWithId(id);
      if (!piece || piece.versions[0].id === tried) return undefined;
      // It is missing if another tab has typed on since this one last looked.
      tried = piece.versions[0].id;
      const stored = await contentOf(tried);
      if (stored) return { piece, content: await this.editable.read(stored) };
    }
  }

  #show(piece: Piece | undefined, { page, name, link }: Identity, content: C, anchor: Anchor | undefined) {
    this.#wishes++;
    this.#followed = undefined;
    this.#identity = { page, name, link };
    this.#content = content;
    this.#anchor = anchor;
    this.#version = piece?.versions[0].id;
    this.#begun = undefined;
    this.#whileShowing(() => {
      this.openings.value = this.openings.peek() + 1;
      this.#belongTo(piece?.id);
      this.editable.open(content, anchor);
    });
    void this.#follow();
  }

  /** What the page reports meanwhile is no edit of the learner's. */
  #whileShowing(show: () => void) {
    this.#isShowing = true;
    try {
      batch(show);
    } finally {
      this.#isShowing = false;
    }
  }

  #belongTo(id: string | undefined) {
    this.pieceId.value = id;
    if (!id) return;
    markOpenInThisTab(this.editable.page, id);
    if (this.#anchor) keepAnchor(id, this.#anchor);
  }

  /** Catches up with what another tab has done to the open piece. */
  async #follow() {
    const id = this.pieceId.peek();
    const version = this.#version;
    if (!id) return;
    const holder = pieces.peek().find(({ versions }) => versions[0].id === version);
    if (holder) {
      this.#identity.name = holder.name;
      if (holder.id !== id) this.#partFrom(id, holder.id);
      return;
    }
    const newest = pieces.peek().find((piece) => piece.id === id)?.versions[0].id;
    if (newest === this.#followed) return;
    this.#followed = newest;
    const found = await this.#readNewest(id).catch(() => undefined);
    if (!found || version !== this.#version) return;
    this.#content = found.content;
    this.#version = found.piece.versions[0].id;
    this.#begun = undefined;
    this.#whileShowing(() => this.editable.update(found.content));
    void this.#follow();
  }

  #partFrom(theirs: string, ours: string) {
    this.#belongTo(ours);
    this.notify({
      text: "Another tab changed this work at the same time. Both are kept under “My work”, and this is yours.",
      remedy: { label: "Open the other", apply: () => void this.open(theirs) },
    });
  }
}
