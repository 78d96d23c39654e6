// The source editor, kept in step with a session: its text, its errors, and the text that the step is about.

import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { setDiagnostics } from "@codemirror/lint";
import { Annotation, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { effect } from "@preact/signals";
import { sourceMarks } from "../ask/source-marks";
import type { SourceRange } from "../engine/types";
import type { Session } from "../stage/session";
import { llvmHighlighting } from "./llvm";

const fromSession = Annotation.define<boolean>();
const setSubject = StateEffect.define<SourceRange | null>();
const subjectMark = Decoration.mark({ class: "cm-subject" });

const subject = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { effects, changes }) {
    const range = effects.find((effect) => effect.is(setSubject))?.value;
    if (range === undefined) return marks.map(changes);
    return Decoration.set(range && range.from < range.to ? subjectMark.range(range.from, range.to) : []);
  },
  provide: (field) => EditorView.decorations.from(field),
});

export class Editor {
  #view: EditorView;
  #stopEffects: (() => void)[];

  constructor(parent: HTMLElement, session: Session) {
    this.#view = new EditorView({
      parent,
      doc: session.request.peek().source,
      extensions: [
        lineNumbers(),
        history(),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        llvmHighlighting,
        subject,
        sourceMarks(session),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": "Source", tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          const isEcho = transactions.some((transaction) => transaction.annotation(fromSession));
          if (docChanged && !isEcho) session.change({ source: state.doc.toString() });
        }),
      ],
    });
    this.#stopEffects = [
      effect(() => this.#showText(session.request.value.source)),
      effect(() => this.#showProblems(session)),
      effect(() => this.#showSubject(session)),
    ];
  }

  select({ from, to }: SourceRange) {
    const end = this.#view.state.doc.length;
    this.#view.dispatch({ selection: { anchor: Math.min(from, end), head: Math.min(to, end) }, scrollIntoView: true });
    this.#view.focus();
  }

  destroy() {
    for (const stop of this.#stopEffects) stop();
    this.#view.destroy();
  }

  #showText(source: string) {
    const { doc } = this.#view.state;
    if (source === doc.toString()) return;
    const annotations = [fromSession.of(true), isolateHistory.of("full")];
    this.#view.dispatch({ changes: { from: 0, to: doc.length, insert: source }, annotations });
  }

  /** The engine's places hold only for the text that it compiled. */
  #isCompiled(session: Session): boolean {
    return session.compiled.value?.request.source === this.#view.state.doc.toString();
  }

  #showProblems(session: Session) {
    const problems = this.#isCompiled(session) ? (session.compiled.value?.outline.problems ?? []) : [];
    const diagnostics = problems.flatMap(({ place, message }) =>
      place ? [{ from: place.from, to: place.to, message, severity: "error" as const }] : [],
    );
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
  }

  #showSubject(session: Session) {
    const source = session.view.value?.source ?? null;
    const range = this.#isCompiled(session) ? source : null;
    this.#view.dispatch({ effects: setSubject.of(range) });
    if (!range || this.#view.hasFocus) return;
    // CodeMirror's own scrolling would move the whole page on a phone.
    const { scrollDOM } = this.#view;
    const { top, bottom } = this.#view.lineBlockAt(range.from);
    if (top < scrollDOM.scrollTop || bottom > scrollDOM.scrollTop + scrollDOM.clientHeight) {
      scrollDOM.scrollTop = top - scrollDOM.clientHeight / 3;
    }
  }
}
