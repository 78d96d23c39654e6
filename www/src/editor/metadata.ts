// Folds away the attributes and the metadata of a front end's IR. The text is unchanged, and a line that the learner
// types or moves the caret in is shown whole.

import { type EditorState, type Extension, type Range, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin, WidgetType } from "@codemirror/view";
import { plural } from "../plural";
import { foldsMetadata } from "../stage/preferences";
import { HAS_METADATA } from "./llvm";

const WHOLE_LINE = /^(attributes #|![\w.]+ = |; Function Attrs:|; ModuleID|source_filename|target datalayout|\s+#dbg_)/;

/** Those attributes stay that can change the code, such as `zeroext`, `byval` and `noalias`. */
const PART_OF_LINE = new RegExp(
  [
    /,? ![a-z][\w.]* !\d+/,
    / #\d+| +; preds = .*/,

    / (dso_local|(local_)?unnamed_addr|noundef|nonnull|nocapture|nofree|read(only|none)|writeonly|returned)(?= |$)/,
    / (captures|dereferenceable(_or_null)?|range|nofpclass|initializes)\(([^()]|\([^()]*\))*\)/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

class Fold extends WidgetType {
  constructor(readonly lines: number) {
    super();
  }

  eq(other: Fold) {
    return other.lines === this.lines;
  }

  toDOM(view: EditorView) {
    const element = document.createElement("span");
    element.className = "cm-fold";
    element.textContent = this.lines > 1 ? `${plural(this.lines, "line")} of metadata` : "attributes";
    element.onclick = () => view.dispatch({ selection: { anchor: view.posAtDOM(element) } });
    return element;
  }
}

interface Folding {
  isWanted: boolean;
  /** The runs of lines that can be folded. */
  runs: { from: number; to: number; lines: number }[];
  /** Where the learner has put the caret. A paste leaves it among the metadata, which does not count. */
  openAt: number | undefined;
}

function runsIn({ doc }: EditorState): Folding["runs"] {
  if (!HAS_METADATA.test(doc.toString())) return [];
  const runs: Folding["runs"] = [];
  let from = 0;
  let run: Folding["runs"][number] | undefined;
  for (const text of doc.iterLines()) {
    if (WHOLE_LINE.test(text)) {
      run ??= runs[runs.push({ from, to: from, lines: 0 }) - 1];
      if (run) Object.assign(run, { to: from + text.length, lines: run.lines + 1 });
    } else if (text !== "") {
      run = undefined;
    }
    from += text.length + 1;
  }
  return runs;
}

const setWanted = StateEffect.define<boolean>();

const folding = StateField.define<Folding>({
  create: (state) => ({ isWanted: foldsMetadata.peek(), runs: runsIn(state), openAt: undefined }),
  update(before, transaction) {
    const { docChanged, selection, effects, state } = transaction;
    const isWanted = effects.find((effect) => effect.is(setWanted))?.value ?? before.isWanted;
    if (!docChanged && !selection && isWanted === before.isWanted) return before;
    const isTyping = ["input.type", "delete", "undo", "redo"].some((event) => transaction.isUserEvent(event));
    // Text that unfolded under the pointer would spoil a drag or a double click, and Select All is no wish to see it.
    const isPointing = transaction.isUserEvent("select.pointer");
    const isSelecting = isPointing || (transaction.isUserEvent("select") && !state.selection.main.empty);
    let { openAt } = before;
    if (docChanged && !isTyping) openAt = undefined;
    else if (docChanged || (selection && !isSelecting)) openAt = state.selection.main.head;
    return { isWanted, openAt, runs: docChanged ? runsIn(state) : before.runs };
  },
  provide: (field) => EditorView.decorations.from(field, foldedRuns),
});

function foldedRuns({ isWanted, runs, openAt = -1 }: Folding): DecorationSet {
  const folded = isWanted ? runs.filter(({ from, to }) => openAt < from || to < openAt) : [];
  return Decoration.set(
    folded.map(({ from, to, lines }) => Decoration.replace({ widget: new Fold(lines) }).range(from, to)),
  );
}

function foldedParts({ state, visibleRanges }: EditorView): DecorationSet {
  const { isWanted, runs, openAt = -1 } = state.field(folding);
  if (!isWanted || runs.length === 0) return Decoration.none;
  const parts: Range<Decoration>[] = [];
  const { doc } = state;
  for (const { from, to } of visibleRanges) {
    for (let number = doc.lineAt(from).number; number <= doc.lineAt(to).number; number++) {
      const line = doc.line(number);
      if ((line.from <= openAt && openAt <= line.to) || WHOLE_LINE.test(line.text)) continue;
      // What stands in a string or a comment is no attribute.
      const code = line.text.replace(/"[^"]*"|;.*/g, (quoted) =>
        quoted.startsWith("; preds") ? quoted : "_".repeat(quoted.length),
      );
      for (const { index, 0: part } of code.matchAll(PART_OF_LINE)) {
        parts.push(Decoration.replace({}).range(line.from + index, line.from + index + part.length));
      }
    }
  }
  return Decoration.set(parts, true);
}

export function metadataFolding(): Extension {
  const plugin = ViewPlugin.define(
    (view) => ({
      parts: foldedParts(view),
      update({ viewportChanged, startState, state }) {
        if (viewportChanged || startState.field(folding) !== state.field(folding)) this.parts = foldedParts(view);
      },
      destroy: foldsMetadata.subscribe((is) => queueMicrotask(() => view.dispatch({ effects: setWanted.of(is) }))),
    }),
    { decorations: ({ parts }) => parts },
  );
  return [folding, plugin];
}
