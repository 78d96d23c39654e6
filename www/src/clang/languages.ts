// The languages that the sandbox takes, and how to tell a text of one from a text of another.

import cStarter from "../../clang/starters/c.c?raw";
import cppStarter from "../../clang/starters/c++.cpp?raw";
import type { Language, Program } from "../engine/types";

export const LANGUAGES: Record<Language, { title: string; starter: string; extension: RegExp }> = {
  c: { title: "C", starter: cStarter, extension: /\.[ch]$/ },
  "c++": { title: "C++", starter: cppStarter, extension: /\.(cpp|cc|cxx|hpp|C)$/ },
};

/** At -O1, Clang keeps values in registers, and leaves loops as they were written. */
export function newProgram(language: Language, text = LANGUAGES[language].starter): Program {
  return { language, optimization: "O1", text, triple: null };
}

export function languageOfFile(name: string): Language | undefined {
  return (Object.keys(LANGUAGES) as Language[]).find((language) => LANGUAGES[language].extension.test(name));
}

export const looksLikeIr = (text: string) =>
  /^[ \t]*((define|declare) [^@\n]*@|t\d+: \S+ = |target triple =)/m.test(text);

/** A guess, which is only ever used to make an offer. */
export function guessLanguage(text: string): Language | undefined {
  const start = text.slice(0, 20_000);
  const looksLikeC = /^[ \t]*#[ \t]*include\b|\)(\s+const)?\s*\{|^(struct|class|typedef|enum)\b/m.test(start);
  if (!looksLikeC || looksLikeIr(text)) return undefined;
  return /\b(class|template|namespace|virtual|constexpr)\b|\w::\w|#\s*include\s*<\w+>/.test(start) ? "c++" : "c";
}
