// Colours for LLVM IR and DAG dumps. They go by the look of each word; only the engine parses.

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";

const WORDS: [RegExp, string | null][] = [
  [/^;.*/, "comment"],
  [/^c?"[^"]*"?/, "string"],
  [/^[%@$]("[^"]*"?|[-\w.$]+)|^t\d+\b/, "variableName"],
  [/^[!#][-\w.]*/, "comment"],
  [/^(i\d+|ptr|void|label|ch|glue)\b/, "typeName"],
  [/^(-?\d+|true|false|null|undef|poison)\b/, "number"],
  [/^[\w.]+:(?=\s|$)/, "variableName"],
  [/^[\w.]+/, "keyword"],
  [/^./, null],
];

export const llvmHighlighting = [
  StreamLanguage.define({
    token(stream) {
      const word = WORDS.find(([pattern]) => stream.match(pattern));
      if (!word) stream.next();
      return word?.[1] ?? null;
    },
    languageData: { commentTokens: { line: ";" } },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.comment, color: "var(--faint)", fontStyle: "italic" },
      { tag: tags.typeName, color: "var(--faint)" },
      { tag: tags.variableName, color: "var(--name)" },
      { tag: [tags.number, tags.string], color: "var(--literal)" },
    ]),
  ),
];
