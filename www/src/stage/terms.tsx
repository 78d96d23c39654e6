// Links the terms of the engine's sentences to the glossary.

import type { ComponentChildren } from "preact";
import { linkTo } from "../visits";
import { GLOSSARY_WORDS } from "./glossary-words";

const TERMS = Object.keys(GLOSSARY_WORDS);
/** The first group is code, and each of the others is a term's. */
const CODE_OR_TERM = new RegExp(
  ["`([^`]+)`", ...Object.values(GLOSSARY_WORDS).map(({ source }) => `\\b(${source})\\b`)].join("|"),
  "g",
);

/** A term is linked only where it first comes, so `linked` gathers those that have been. */
export function withTerms(text: string, linked = new Set<string>()): ComponentChildren[] {
  const parts: ComponentChildren[] = [];
  let end = 0;
  for (const match of text.matchAll(CODE_OR_TERM)) {
    const [whole, code, ...words] = match;
    const term = TERMS[words.findIndex(Boolean)];
    if (term && linked.has(term)) continue;
    parts.push(text.slice(end, match.index), term ? <TermLink term={term} words={whole} /> : <code>{code}</code>);
    end = match.index + whole.length;
    if (term) linked.add(term);
  }
  return [...parts, text.slice(end)];
}

function TermLink({ term, words }: { term: string; words: string }) {
  // A figure in someone else's page must stay where it is.
  const target = window === top ? undefined : "_blank";
  return (
    <a class="term-link" target={target} {...linkTo(`#/glossary/${encodeURI(term)}`, "look-up")}>
      {words}
    </a>
  );
}
