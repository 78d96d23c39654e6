// An editor for the rule language, kept in step with a session. The engine gives its words and its errors.

import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { isolateHistory } from "@codemirror/commands";
import { EditorView } from "@codemirror/view";
import { effect } from "@preact/signals";
import type { Word, WordKind, Workshop } from "../engine/types";
import type { Session } from "../stage/session";
import { basics, type Language, underline } from "./setup";

/** What sort of word comes after this much of a line. */
function kindAfter(start: string): WordKind {
  if (start.trim() === "") return "keyword";
  return /(^|\W)\($/.test(start) ? "operation" : "function";
}

const TOKENS = { keyword: "keyword", operation: "variableName", function: null } as const;

const RULES: Language = {
  comment: "//",
  token(stream) {
    const kind = kindAfter(stream.string.slice(0, stream.pos));
    if (stream.match(/^\/\/.*/)) return "comment";
    if (stream.match(/^\d\w*/)) return "number";
    return stream.match(/^\w+(::\w+)?/) ? TOKENS[kind] : undefined;
  },
};

export class RuleEditor {
  #view: EditorView;
  #words: Word[] = [];
  #stopEffect: () => void;

  constructor(parent: HTMLElement, session: Session) {
    this.#view = new EditorView({
      parent,
      doc: session.request.peek().rules,
      extensions: [
        basics("Your rules", RULES),
        autocompletion({ override: [(context) => this.#complete(context)], icons: false }),
        EditorView.updateListener.of(({ docChanged, state }) => {
          if (!docChanged || state.doc.eq(state.toText(session.request.peek().rules))) return;
          session.change({ rules: state.doc.toString() });
        }),
      ],
    });
    this.#stopEffect = effect(() => {
      const { state } = this.#view;
      const insert = state.toText(session.request.value.rules);
      if (insert.eq(state.doc)) return;
      const changes = { from: 0, to: state.doc.length, insert };
      this.#view.dispatch({ changes, annotations: isolateHistory.of("full") });
    });
  }

  /** The problem's place holds only for the text that the engine read. */
  show({ words, problem }: Workshop, text: string) {
    this.#words = words;
    underline(
      this.#view,
      problem && text === this.#view.state.doc.toString() ? [{ ...problem, place: problem.placeInRules }] : [],
    );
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
