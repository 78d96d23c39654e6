// Reads Clang's messages, and places each as an editor counts.

import type { SourceRange } from "../engine/types";

export interface Diagnostic {
  severity: "error" | "warning";
  message: string;
  notes: string[];
  /** Absent if it is about no line of the learner's. */
  place: SourceRange | null;
}

/** As in `main.c:3:10:{3:8-3:15}: error: …`, where all before `error` may be missing. */
const MESSAGE = /^(?:(.+?):(\d+):(\d+):(\{\S*\}:)? |[\w+-]+: )?(?:fatal )?(error|warning|note): (.*)/;
const INCLUSION = /^In file included from (.+):(\d+):$/;

export function readDiagnostics(messages: string, fileName: string, text: string): Diagnostic[] {
  const lines = text.split("\n");
  const diagnostics: Diagnostic[] = [];
  let includedAt: SourceRange | null = null;
  for (const printed of messages.split("\n")) {
    const [, includer, includingLine] = INCLUSION.exec(printed) ?? [];
    if (includer === fileName) includedAt = placeOf(lines, Number(includingLine), 1);
    const [, file, line, column, ranges, severity, message = ""] = MESSAGE.exec(printed) ?? [];
    const place = file === fileName ? placeOf(lines, Number(line), Number(column), ranges) : null;
    if (severity === "note") diagnostics.at(-1)?.notes.push(place ? `Line ${place.line}: ${message}` : message);
    if (severity === "error" || severity === "warning") {
      diagnostics.push({ severity, message, notes: [], place: place ?? (file ? includedAt : null) });
    }
  }
  return diagnostics;
}

/** Clang's columns count bytes of UTF-8. Without a range on that line, the place is the word at the column. */
function placeOf(lines: string[], line: number, column: number, ranges = ""): SourceRange | null {
  const text = lines[line - 1];
  if (text === undefined) return null;
  const bytes = new TextEncoder().encode(text);
  const indexOf = (column: number) => new TextDecoder().decode(bytes.subarray(0, column - 1)).length;
  const at = indexOf(column);
  const ends = [at, Math.min(text.length, at + (/^\w+/.exec(text.slice(at))?.[0].length ?? 1))];
  for (const [, endLine, endColumn] of ranges.matchAll(/(\d+):(\d+)/g)) {
    if (Number(endLine) === line) ends.push(indexOf(Number(endColumn)));
  }
  const start = lines.slice(0, line - 1).reduce((sum, earlier) => sum + earlier.length + 1, 0);
  return { from: start + Math.min(...ends), to: start + Math.max(...ends), line, column: at + 1 };
}
