// Marks on whole lines of an editor: their colours, the ones that are lit, and the one that is selected.

import { type Extension, type Range, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, lineNumbers, ViewPlugin } from "@codemirror/view";
import type { ReadonlySignal } from "@preact/signals";
import { inspect } from "../ask/questions";
import { hueOf } from "../stage/original-lines";
import type { Selection, Session } from "../stage/session";
import { revealPosition } from "./setup";

/** While the signal is undefined, the marks stay on their lines as the text changes. */
function marksFrom<T>(
  source: ReadonlySignal<T | undefined>,
  mark: (value: T, doc: Text) => Range<Decoration>[],
  onMarked?: (view: EditorView, value: T) => void,
): Extension {
  const replace = StateEffect.define<DecorationSet>();
  const field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (marks, { effects, changes }) => effects.find((effect) => effect.is(replace))?.value ?? marks.map(changes),
    provide: (field) => EditorView.decorations.from(field),
  });
  const show = (view: EditorView, value: T) => {
    view.dispatch({ effects: replace.of(Decoration.set(mark(value, view.state.doc), true)) });
    onMarked?.(view, value);
  };
  const plugin = ViewPlugin.define((view) => ({
    // An editor takes no change while it is in the middle of one.
    destroy: source.subscribe((value) => value !== undefined && queueMicrotask(() => show(view, value))),
  }));
  return [field, plugin];
}

/** Each pair is a line of this text, and the original line whose colour it has. */
export function lineColours(pairs: ReadonlySignal<[number, number][] | undefined>): Extension {
  const colour = (original: number) =>
    Decoration.line({ attributes: { "data-from": `${original}`, style: `--hue: ${hueOf(original)}` } });
  return marksFrom(pairs, (pairs, doc) =>
    pairs.filter(([line]) => line <= doc.lines).map(([line, original]) => colour(original).range(doc.line(line).from)),
  );
}

/** Gives the lines a class, and scrolls to the first whenever they are others than before. */
export function litLines(lines: ReadonlySignal<number[]>, className: string): Extension {
  const decoration = Decoration.line({ class: className });
  const startsOf = (lines: number[], doc: Text) =>
    [...new Set(lines)].filter((line) => line <= doc.lines).map((line) => doc.line(line).from);
  let revealed = "";
  const reveal = (view: EditorView, lines: number[]) => {
    const [first] = startsOf(lines, view.state.doc);
    if (first !== undefined && lines.join() !== revealed) revealPosition(view, first);
    revealed = lines.join();
  };
  return marksFrom(lines, (lines, doc) => startsOf(lines, doc).map((start) => decoration.range(start)), reveal);
}

/** The caret's line is the selection, and a click on a line's number also brings up the inspector. */
export function selectsLines(session: Session, selectionOf: (line: number) => Selection | undefined): Extension {
  return [
    EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      const { head, empty } = state.selection.main;
      if (docChanged) session.selected.value = undefined;
      else if (empty && transactions.some((transaction) => transaction.isUserEvent("select"))) {
        session.selected.value = selectionOf(state.doc.lineAt(head).number);
      }
    }),
    lineNumbers({
      domEventHandlers: {
        click(view, { from }) {
          const selection = selectionOf(view.state.doc.lineAt(from).number);
          if (selection) inspect(session, selection);
          return true;
        },
      },
    }),
  ];
}
