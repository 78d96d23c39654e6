// An editor for the rule language, kept in step with a session. The engine gives its words and its errors.

import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { effect } from "@preact/signals";
import type { Word, WordKind, Workshop } from "../engine/types";
import type { Session } from "../stage/session";

/** What sort of word comes after this much of a line. */
function kindAfter(start: string): WordKind {
  if (start.trim() === "") return "keyword";
  return /(?<!\w)\($/.test(start) ? "operation" : "function";
}

const highlighting = [
  StreamLanguage.define({
    token(stream) {
      const kind = kindAfter(stream.string.slice(0, stream.pos));
      if (stream.match(/^\/\/.*/)) return "comment";
      if (stream.match(/^\d\w*/)) return "number";
      if (stream.match(/^\w+(::\w+)?/)) return { keyword: "keyword", operation: "typeName", function: null }[kind];
      stream.next();
      return null;
    },
    languageData: { commentTokens: { line: "//" } },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.comment, color: "var(--faint)", fontStyle: "italic" },
      { tag: tags.keyword, color: "var(--accent)" },
      { tag: tags.typeName, color: "var(--name)" },
      { tag: tags.number, color: "var(--literal)" },
    ]),
  ),
];

export class RuleEditor {
  #view: EditorView;
  #words: Word[] = [];
  #stopEffect: () => void;

  constructor(parent: HTMLElement, session: Session) {
    this.#view = new EditorView({
      parent,
      extensions: [
        lineNumbers(),
        history(),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        highlighting,
        autocompletion({ override: [(context) => this.#complete(context)], icons: false }),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": "Your rules", tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged, state }) => {
          if (!docChanged || state.doc.eq(state.toText(session.request.peek().rules))) return;
          session.change({ rules: state.doc.toString() });
        }),
      ],
    });
    this.#stopEffect = effect(() => {
      const { state } = this.#view;
      const insert = state.toText(session.request.value.rules);
      if (!insert.eq(state.doc)) this.#view.dispatch({ changes: { from: 0, to: state.doc.length, insert } });
    });
  }

  /** The problem's place holds only for the text that the engine read. */
  show({ words, problem }: Workshop, text: string) {
    const { state } = this.#view;
    this.#words = words;
    const place = text === state.doc.toString() && problem?.place;
    const found = place
      ? [{ from: place.from, to: place.to, message: problem.message, severity: "error" as const }]
      : [];
    this.#view.dispatch(setDiagnostics(state, found));
  }

  destroy() {
    this.#stopEffect();
    this.#view.destroy();
  }

  #complete(context: CompletionContext): CompletionResult | null {
    const typed = context.matchBefore(/\w+(::?\w*)?/);
    const from = typed?.from ?? context.pos;
    const start = context.state.sliceDoc(context.state.doc.lineAt(from).from, from);
    const kind = kindAfter(start);
    // A short word among the operands is more likely a variable, which Enter must not complete.
    const isWanted = context.explicit || (typed && (kind !== "function" || typed.text.length > 2));
    if (!isWanted || /\/\/|^\s*(rule|pattern)\s/.test(start)) return null;
    const options = this.#words
      .filter((word) => word.kind === kind)
      .map(({ text, takes, meaning }) => ({ label: text, detail: takes, info: meaning || undefined }));
    return { from, options, validFor: /^[\w:]*$/ };
  }
}
