// The editor for C and C++, kept in step with a session: its text, its errors, and the lines that became code.

import { EditorView } from "@codemirror/view";
import { computed, effect } from "@preact/signals";
import type { FrontEnd } from "../clang/front-end";
import type { SourceRange } from "../engine/types";
import { problemsUnder } from "../panels/problems";
import { originalOfSourceLine } from "../stage/original-lines";
import type { Session } from "../stage/session";
import { C } from "./c";
import { lineColours, litLines, selectsLines } from "./line-marks";
import { basics, onTyping, selectRange, showText, type Underlined, underline } from "./setup";

export class ProgramEditor {
  #view: EditorView;
  #stopEffects: (() => void)[];

  constructor(parent: HTMLElement, session: Session, frontEnd: FrontEnd) {
    // The engine's lines hold only for the text whose IR it compiled.
    const isFresh = computed(() => Boolean(session.program.value?.triple) && !session.isCompiling.value);
    const colours = computed(() => {
      if (!isFresh.value) return undefined;
      const lines = new Set(session.compiled.value?.outline.originalLines.source.map(([, original]) => original));
      return [...lines].map((line): [number, number] => [line, line]);
    });
    const lit = computed(() => (isFresh.value && session.lit.value?.original.map(({ line }) => line)) || []);
    const subject = computed(() => {
      const line = isFresh.value && session.view.value?.source?.line;
      const original = line && originalOfSourceLine(session, line);
      return original ? [original] : [];
    });
    this.#view = new EditorView({
      parent,
      doc: session.program.peek()?.text,
      extensions: [
        basics("Source", C),
        lineColours(colours),
        litLines(subject, "cm-subject-line"),
        litLines(lit, "cm-lit"),
        selectsLines(session, (originalLine) => (isFresh.peek() ? { originalLine } : undefined)),
        onTyping((text) => frontEnd.edit({ text })),
      ],
    });
    this.#stopEffects = [
      effect(() => {
        const program = session.program.value;
        if (program) showText(this.#view, program.text);
      }),
      effect(() => {
        const { text, list } = frontEnd.diagnostics.value;
        const refusals = isFresh.value ? this.#refusals(session) : [];
        underline(this.#view, text === this.#view.state.doc.toString() ? [...list, ...refusals] : refusals);
      }),
    ];
  }

  select(range: SourceRange) {
    selectRange(this.#view, range);
  }

  selectLine(line: number) {
    const range = this.#rangeOf(line);
    if (range) selectRange(this.#view, range);
  }

  destroy() {
    for (const stop of this.#stopEffects) stop();
    this.#view.destroy();
  }

  /** What the back end cannot compile, at the line that it came from. */
  #refusals(session: Session): Underlined[] {
    return problemsUnder(session).map(({ place, message }) => ({
      message,
      place: this.#rangeOf((place && originalOfSourceLine(session, place.line)) ?? 0),
    }));
  }

  #rangeOf(number: number): Underlined["place"] {
    const { doc } = this.#view.state;
    if (number < 1 || number > doc.lines) return null;
    const { to, text } = doc.line(number);
    return { from: to - text.trimStart().length, to };
  }
}
