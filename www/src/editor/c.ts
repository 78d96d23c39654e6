// Colours for C and C++. They go by the look of each word; only Clang parses.

import type { Language, Token } from "./setup";

const KEYWORDS =
  "alignas alignof asm auto break case class const constexpr continue default delete do else enum explicit extern for " +
  "friend goto if inline namespace new noexcept operator override private protected public register restrict return " +
  "sizeof static static_assert static_cast struct switch template this typedef typename union using virtual volatile while";

const WORDS: [RegExp, Token][] = [
  [/^\/\/.*/, "comment"],
  [/^("(\\.|[^"\\])*"?|'(\\.|[^'\\])*'?)/, "string"],
  [new RegExp(`^(#\\s*\\w+|${KEYWORDS.replaceAll(" ", "|")})\\b`), "keyword"],
  [/^(void|bool|char|short|int|long|float|double|signed|unsigned|\w+_t)\b/, "variableName"],
  [/^(\.?\d[\w.']*|(true|false|nullptr|NULL)\b)/, "number"],
  [/^\w+/, null],
];

export const C: Language = {
  comment: "//",
  token(stream, state) {
    state.isInComment ||= stream.match("/*") === true;
    if (!state.isInComment) return WORDS.find(([pattern]) => stream.match(pattern))?.[1];
    if (stream.match(/^.*?\*\//)) state.isInComment = false;
    else stream.skipToEnd();
    return "comment";
  },
};
