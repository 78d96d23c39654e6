// Whatever came from one line of the original source has that line's colour, and lights up when any of it is pointed at.

import { useEffect, useState } from "preact/hooks";
import type { Session } from "./session";

/** Each line's hue is this far from the last one's, so that no lines near each other look alike. */
const GOLDEN_ANGLE = 137.5;

export const hueOf = (line: number) => Math.round((40 + line * GOLDEN_ANGLE) % 360);

/** The attributes of an element that came from that line. */
export function fromLine(line: number | null | undefined) {
  return line ? { "data-from": line, style: { "--hue": hueOf(line) } } : {};
}

export function originalOfSourceLine(session: Session, line: number): number | undefined {
  return session.compiled.value?.outline.originalLines.source.find(([source]) => source === line)?.[1];
}

/** One rule of style lights them all, so pointing redraws no editor, graph or listing. */
export function PointedLine() {
  const [line, setLine] = useState<number>();
  useEffect(() => {
    const point = ({ target }: Event) => {
      const from = target instanceof Element ? target.closest("[data-from]")?.getAttribute("data-from") : undefined;
      setLine(from ? Number(from) : undefined);
    };
    for (const type of ["pointerover", "focusin"]) addEventListener(type, point);
    return () => {
      for (const type of ["pointerover", "focusin"]) removeEventListener(type, point);
    };
  }, []);
  return line ? <style>{`.stage [data-from="${line}"] { --pointed: 1 }`}</style> : null;
}
