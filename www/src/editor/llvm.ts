// Colours for LLVM IR and DAG dumps. They go by the look of each word; only the engine parses.

import type { Language, Token } from "./setup";

const WORDS: [RegExp, Token][] = [
  [/^;.*/, "comment"],
  [/^c?"[^"]*"?/, "string"],
  [/^[%@$]("[^"]*"?|[-\w.$]+)|^t\d+\b/, "variableName"],
  [/^[!#][-\w.]*/, "comment"],
  [/^(i\d+|ptr|void|label|ch|glue)\b/, "typeName"],
  [/^(-?\d+|true|false|null|undef|poison)\b/, "number"],
  [/^[\w.]+:(?=\s|$)/, "variableName"],
  [/^[\w.]+/, null],
];

/** IR that was written by hand has none, and nothing of it is folded. */
export const HAS_METADATA = /^(attributes #\d|![\w.]+ = )/m;

export const LLVM: Language = {
  comment: ";",
  token: (stream) => WORDS.find(([pattern]) => stream.match(pattern))?.[1],
};
