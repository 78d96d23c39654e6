// Joins the sandbox's session to the saved work, and to the tab's history.

import { effect, signal, untracked } from "@preact/signals";
import { librarian } from "../engine/engine";
import type { Work } from "../engine/types";
import { FIRST_EXAMPLE } from "../examples";
import { FIRST_COMBINE, newRequest, type Session } from "../stage/session";
import { FORMAT } from "../storage";
import { type Content, type SandboxContent, textsOf } from "../work/content";
import { Keeper } from "../work/keeper";
import { anchorOf } from "../work/places";
import { fingerprintOf } from "../work/single-entries";
import { watchKeptRules } from "./kept-rules";

const OWN_ADDRESS = "#/sandbox";

export class SandboxWork {
  readonly keeper: Keeper<SandboxContent>;
  /** The fingerprint of the link whose work is on show, until that is edited or left. */
  readonly link = signal<string | undefined>(undefined);

  #session: Session;
  /** The address may move on a moment before this page is taken down. */
  #address = location.hash;
  #stops: (() => void)[] = [];
  #isClosed = false;

  constructor(session: Session) {
    this.#session = session;
    this.keeper = new Keeper<SandboxContent>({
      page: "sandbox",
      first: { request: newRequest(FIRST_EXAMPLE) },
      blank: { request: newRequest("") },
      read: (content) => this.#read(content),
      open({ request, kept }, anchor) {
        session.kept.value = kept;
        session.selected.value = undefined;
        session.open(request, anchor ?? FIRST_COMBINE);
      },
      update({ request, kept }) {
        session.kept.value = kept;
        session.change(request);
      },
    });
  }

  /** Shows the link's work, or else the learner's own. */
  async start(link: string) {
    const [read] = await Promise.all([link ? librarian.call("readLink", link) : undefined, this.keeper.load()]);
    if (this.#isClosed) return;
    if (read && "Ok" in read) {
      this.#visit(read.Ok, fingerprintOf(link));
    } else {
      const text = `The link ${read?.Err}, so it was not opened. This is your own sandbox, as you left it.`;
      if (read) this.keeper.notify({ text });
      await this.keeper.resume(history.state?.piece);
    }
    if (this.#isClosed) return;
    this.#stops = [
      this.#saveEdits(),
      this.#saveMoves(),
      this.#markHistory(),
      this.#followHistory(),
      watchKeptRules(this.#session, this.keeper),
    ];
  }

  close() {
    this.#isClosed = true;
    for (const stop of this.#stops) stop();
    this.keeper.close();
  }

  /** A link that is followed opens at its shared step. A reload, or Back, returns to the step that was left. */
  #visit({ anchor, ...content }: Work, link: string) {
    const left = history.state?.link === link ? anchorOf(link) : undefined;
    if (location.hash === this.#address) history.replaceState({ ...history.state, link }, "");
    this.link.value = link;
    this.keeper.visit(content, left ?? anchor, link);
  }

  /** The engine checks the settings, and fills in those that were left out. The texts need no checking. */
  async #read(content: Content): Promise<SandboxContent> {
    const { request, kept } = content as SandboxContent;
    const [source = "", rules = "", keptRules = ""] = textsOf(content);
    const noTexts = { source: "", rules: "" };
    const settings = { format: FORMAT, request: { ...request, ...noTexts }, kept: kept && { ...kept, ...noTexts } };
    const read = await librarian.call("readSaved", JSON.stringify(settings));
    if ("Err" in read) this.keeper.notify({ text: "This work’s settings could not be read, so it has the defaults." });
    const checked = "Ok" in read ? read.Ok : { request: newRequest(""), kept: kept && newRequest("") };
    return {
      request: { ...checked.request, source, rules },
      kept: checked.kept && { ...checked.kept, rules: keptRules },
    };
  }

  #saveEdits() {
    const { request, kept } = this.#session;
    return effect(() => {
      const content = { request: request.value, kept: kept.value };
      untracked(() => this.keeper.edit(content));
    });
  }

  #saveMoves() {
    return effect(() => this.keeper.move(this.#session.work().anchor));
  }

  /** Each entry of the tab's history knows its piece, so Back returns to the edited copy of a link. */
  #markHistory() {
    const linkOpening = this.keeper.openings.peek();
    return this.keeper.pieceId.subscribe((piece) => {
      if (!piece || location.hash !== this.#address) return;
      if (this.link.peek()) this.#address = OWN_ADDRESS;
      const hasLeftLink = this.link.peek() && this.keeper.openings.peek() !== linkOpening;
      if (hasLeftLink) history.pushState({ piece }, "", this.#address);
      else history.replaceState({ ...history.state, piece }, "", this.#address);
      this.link.value = undefined;
    });
  }

  /** Two entries with one address may have different pieces, and going between them is no change of page. */
  #followHistory() {
    const follow = () => {
      const piece = history.state?.piece;
      if (location.hash === this.#address && piece && piece !== this.keeper.pieceId.peek())
        void this.keeper.resume(piece);
    };
    addEventListener("popstate", follow);
    return () => removeEventListener("popstate", follow);
  }
}
