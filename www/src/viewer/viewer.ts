// A text from real LLVM, what the engine made of it, and the stop that is on show.

import { batch, signal } from "@preact/signals";
import { Engine, messageOf } from "../engine/engine";
import type { Contents, Frame, Meaning, Waypoint } from "../engine/types";
import { SharedZoom } from "../figure/shared-zoom";
import { Session } from "../stage/session";
import { erase, load, save } from "../storage";
import { mainText, type ViewerContent } from "../work/content";
import { Keeper, type Notice } from "../work/keeper";

const TYPING_PAUSE_MS = 250;
/** A text box freezes the page on much more than this, so a longer text is only named. */
export const MOST_EDITABLE = 200_000;

const BLANK: ViewerContent = { text: "" };

export class Viewer {
  readonly text = signal("");
  /** What is open, if that is too long for the text box. */
  readonly longText = signal<string | undefined>(undefined);
  /** From 0 to 1, while a text is being read. */
  readonly progress = signal<number | undefined>(undefined);
  readonly problem = signal<string | undefined>(undefined);
  readonly contents = signal<Contents | undefined>(undefined);
  readonly frame = signal<Frame | undefined>(undefined);
  /** Where the reader wants to be. The frame may lag behind. */
  readonly stop = signal(0);
  readonly against = signal<Waypoint | undefined>(undefined);
  readonly isMoving = signal(false);
  /** The key of the node in the inspector. */
  readonly picked = signal<number | undefined>(undefined);
  readonly explained = signal<{ word: string; meaning: Meaning } | undefined>(undefined);
  /** These compile nothing. They hold what is pointed at in each of the two graphs. */
  readonly sessions = [new Session(), new Session()] as const;
  readonly zoom = new SharedZoom();
  readonly engine = new Engine();
  readonly keeper = new Keeper<ViewerContent>({
    page: "viewer",
    first: BLANK,
    blank: BLANK,
    read: async (content) => ({ text: mainText(content) }),
    open: ({ text }) => this.#showText(text),
    update: ({ text }) => this.#showText(text),
  });
  /** Whether the saved text is still being fetched. */
  readonly isStarting = signal(true);

  /** Counts the texts, so that an answer about an older one is dropped. */
  #generation = 0;
  #timer: number | undefined;
  #lostTextNotice: Notice | undefined;

  constructor() {
    void this.#start();
  }

  async #start() {
    await this.keeper.load();
    // The reader may have been quicker.
    if (this.#generation === 0) await this.#resume();
    this.isStarting.value = false;
  }

  /** An older text in the place of a long one could well be taken for it. */
  async #resume() {
    const { name } = load("long-text");
    if (typeof name !== "string") return this.keeper.resume();
    this.keeper.visit(BLANK);
    save("long-text", { name });
    this.#lostTextNotice = {
      text: `${name}, was too long to save, so it did not outlast the reload. Open it again to go on.`,
      remedy: { label: "Open the last saved text", apply: () => void this.keeper.resume() },
    };
    this.keeper.notify(this.#lostTextNotice);
  }

  #forgetLongText() {
    this.longText.value = undefined;
    erase("long-text");
    if (this.#lostTextNotice) this.keeper.dismiss(this.#lostTextNotice);
  }

  /** Saves the text box's contents, and reads them once typing pauses. */
  edit(text: string) {
    if (text.length > MOST_EDITABLE) return this.open(text, "The text");
    this.keeper.edit({ text });
    this.#showText(text);
  }

  /** Shows another text, and leaves the present one under "My work". One that is too long to edit is not saved. */
  open(text: string, name: string | null = null) {
    if (text.length <= MOST_EDITABLE) return this.keeper.start({ text }, undefined, name);
    this.keeper.visit(BLANK);
    this.longText.value = `${name}, ${(text.length / 1e6).toFixed(1)} MB`;
    save("long-text", { name: this.longText.value });

    this.#submit(text, 0);
  }

  go(stop: number) {
    this.stop.value = Math.max(0, Math.min(stop, (this.contents.peek()?.stopCount ?? 1) - 1));
    void this.#fetchFrames();
  }

  compareWith(other: Waypoint | undefined) {
    this.against.value = other;
    void this.#fetchFrames();
  }

  /** Shows a node in the inspector, and brings its box into view. */
  pick(key: number) {
    this.picked.value = key;
    this.sessions[0].pointed.value = key;
    this.sessions[0].sought.value = { key };
  }

  raise(panel: string) {
    this.sessions[0].raised.value = { id: panel };
  }

  refuse(problem: string) {
    this.#submit("", 0);
    this.problem.value = problem;
  }

  #showText(text: string) {
    this.text.value = text;
    this.#forgetLongText();
    this.#submit(text, TYPING_PAUSE_MS);
  }

  #submit(text: string, pause: number) {
    const generation = ++this.#generation;
    clearTimeout(this.#timer);
    if (this.progress.peek() || this.isMoving.peek()) this.engine.stop();
    batch(() => {
      this.contents.value = this.problem.value = this.against.value = this.picked.value = undefined;
      this.isMoving.value = false;
      this.progress.value = text.trim() ? 0 : undefined;
      if (!text.trim()) this.frame.value = undefined;
    });
    if (text.trim()) this.#timer = setTimeout(() => this.#read(text, generation), pause);
  }

  async #read(text: string, generation: number) {
    try {
      await this.engine.call("openDump", text);
      for (let part = 0; part < 1 && generation === this.#generation; ) {
        part = await this.engine.call("readDump");
        if (generation === this.#generation) this.progress.value = part;
      }
      if (generation !== this.#generation) return;
      const contents = await this.engine.call("finishDump");
      if (generation !== this.#generation) return;
      batch(() => {
        this.contents.value = contents;
        this.progress.value = undefined;
        // Whoever pastes a log with an error or a loop has come for that.
        this.go(contents.errors[0] ?? contents.loops[0]?.firstStop ?? contents.dags[0] ?? 0);
      });
    } catch (error) {
      if (generation === this.#generation) this.refuse(messageOf(error));
    }
  }

  /** One question at a time, so that dragging the slider leaves no backlog. */
  async #fetchFrames() {
    if (this.isMoving.peek() || !this.contents.peek()) return;
    const generation = this.#generation;
    this.isMoving.value = true;
    try {
      for (let isCurrent = false; !isCurrent; ) {
        const [stop, against] = [this.stop.peek(), this.against.peek()];
        const frame = await this.engine.call("dumpFrame", stop, against?.stop);
        if (generation !== this.#generation) return;

        this.frame.value = frame;

        this.explained.value = undefined;
        isCurrent = stop === this.stop.peek() && against === this.against.peek();
      }
      this.isMoving.value = false;
    } catch (error) {
      if (generation === this.#generation) this.refuse(messageOf(error));
    }
  }
}

let shared: Viewer | undefined;

/** It outlives the page, so that following a link to a lesson does not close a long log. */
export function theViewer(): Viewer {
  shared ??= new Viewer();
  return shared;
}
