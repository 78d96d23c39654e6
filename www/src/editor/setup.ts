// What the source's editor and the rules' editor have in common.

import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { HighlightStyle, StreamLanguage, type StringStream, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { Annotation, type Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { SourceRange } from "../engine/types";

export type Token = "comment" | "keyword" | "variableName" | "typeName" | "number" | "string" | null;

export interface Language {
  comment: string;
  /** Takes the next word off the stream, if there is one, and says how to colour it. */
  token(stream: StringStream, state: { isInComment: boolean }): Token | undefined;
}

const COLOURS = HighlightStyle.define([
  { tag: tags.comment, color: "var(--faint)", fontStyle: "italic" },
  { tag: tags.keyword, color: "var(--accent)" },
  { tag: tags.variableName, color: "var(--name)" },
  { tag: tags.typeName, color: "var(--faint)" },
  { tag: [tags.number, tags.string], color: "var(--literal)" },
]);

export function basics(label: string, language: Language): Extension {
  return [
    lineNumbers(),
    history(),
    keymap.of([...defaultKeymap, ...historyKeymap]),
    StreamLanguage.define({
      startState: () => ({ isInComment: false }),
      token(stream, state) {
        const token = language.token(stream, state);
        if (token === undefined) stream.next();
        return token ?? null;
      },
      languageData: { commentTokens: { line: language.comment } },
    }),
    syntaxHighlighting(COLOURS),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
  ];
}

export interface Underlined {
  place: Pick<SourceRange, "from" | "to"> | null;
  message: string;
  severity?: "error" | "warning";
}

export function underline(view: EditorView, problems: Underlined[]) {
  const diagnostics = problems.flatMap(({ place, message, severity = "error" as const }) =>
    place ? [{ from: place.from, to: place.to, message, severity }] : [],
  );
  view.dispatch(setDiagnostics(view.state, diagnostics));
}

export function selectRange(view: EditorView, { from, to }: Pick<SourceRange, "from" | "to">) {
  const end = view.state.doc.length;
  view.dispatch({ selection: { anchor: Math.min(from, end), head: Math.min(to, end) }, scrollIntoView: true });
  view.focus();
}

/** Leaves an editor alone that the learner is in. CodeMirror's own scrolling would move the whole page on a phone. */
export function revealPosition(view: EditorView, position: number) {
  if (view.hasFocus) return;
  const { scrollDOM } = view;
  const { top, bottom } = view.lineBlockAt(position);
  if (top < scrollDOM.scrollTop || bottom > scrollDOM.scrollTop + scrollDOM.clientHeight) {
    scrollDOM.scrollTop = top - scrollDOM.clientHeight / 3;
  }
}

/** Marks a change of text that the learner did not type here. */
const fromOutside = Annotation.define<boolean>();

export function showText(view: EditorView, text: string) {
  const { doc } = view.state;
  if (text === doc.toString()) return;
  const annotations = [fromOutside.of(true), isolateHistory.of("full")];
  view.dispatch({ changes: { from: 0, to: doc.length, insert: text }, annotations });
}

export function onTyping(listener: (text: string) => void): Extension {
  return EditorView.updateListener.of(({ docChanged, transactions, state }) => {
    const isEcho = transactions.some((transaction) => transaction.annotation(fromOutside));
    if (docChanged && !isEcho) listener(state.doc.toString());
  });
}
