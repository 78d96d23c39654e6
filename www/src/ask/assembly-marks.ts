// In the assembly: an instruction can be selected, and those that the selection became light up.

import { useLayoutEffect, useRef } from "preact/hooks";
import { isNarrow } from "../media";
import type { Session } from "../stage/session";
import { inspect } from "./questions";

/** The attributes for an element that has one child for each line. `lines` changes when the children do. */
export function useAssemblyMarks(session: Session, lines: unknown) {
  const ref = useRef<HTMLPreElement>(null);
  const lit = session.lit.value?.instructions;
  // Marking by hand spares a long module from being rendered again at each selection.
  useLayoutEffect(() => {
    const marked = lit?.flatMap((line) => ref.current?.children[line] ?? []) ?? [];
    for (const line of marked) line.classList.add("lit");
    // On a phone, that would scroll the whole page.
    if (!isNarrow.peek()) marked[0]?.scrollIntoView({ block: "nearest" });
    return () => {
      for (const line of marked) line.classList.remove("lit");
    };
  }, [lit, lines]);
  const onClick = ({ target }: MouseEvent) => {
    const isCopying = getSelection()?.isCollapsed === false;
    if (isCopying || !(target instanceof Element && target.matches(".instruction"))) return;
    inspect(session, { instruction: [...(ref.current?.children ?? [])].indexOf(target) });
  };
  return session.canSelect ? { ref, onClick, "data-pickable": true } : {};
}
