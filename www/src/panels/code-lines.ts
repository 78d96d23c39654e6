// The lines of the finished assembly that are worth showing. The engine says what each one is.

import type { AssemblySection, LineKind } from "../engine/types";

export interface AssemblyLine {
  /** In the whole assembly, from 0. */
  number: number;
  text: string;
  kind: LineKind;
}

export function shownLines({ text, kinds, firstLine }: AssemblySection): AssemblyLine[] {
  return text
    .split("\n")
    .map((text, index) => ({ number: firstLine + index, text, kind: kinds[index] ?? "hidden" }))
    .filter(({ kind }) => kind !== "hidden");
}

export function holdsLine({ firstLine, kinds }: AssemblySection, number: number): boolean {
  return firstLine <= number && number < firstLine + kinds.length;
}
