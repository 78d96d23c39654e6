// Asking the engine about the compile on show, but only while someone can see the answer.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Selection, Session } from "../stage/session";

/** The latest answer. `key` names the question, and is false while there is none to ask. */
export function useQuestion<T>(session: Session, key: string | false, ask: () => Promise<T>): T | undefined {
  const [answer, setAnswer] = useState<T>();
  const compiled = session.compiled.value;
  // Until a compile is on show, the engine may already hold the next one.
  const isCompiling = session.isCompiling.value;
  useEffect(() => {
    if (key === false || !compiled) return setAnswer(undefined);
    if (isCompiling) return;
    let isWanted = true;
    ask().then(
      (value) => isWanted && setAnswer(value),
      (error) => isWanted && session.fail(error),
    );
    return () => {
      isWanted = false;
    };
  }, [key, compiled, isCompiling]);
  return key === false ? undefined : answer;
}

/** A ref for an element, and whether that element's tab is the one in front. */
export function useIsShown() {
  const element = useRef<HTMLDivElement>(null);
  const [isShown, setShown] = useState(false);
  useLayoutEffect(() => {
    const resizes = new ResizeObserver(([entry]) => setShown(Boolean(entry?.contentRect.width)));
    if (element.current) resizes.observe(element.current);
    return () => resizes.disconnect();
  }, []);
  return [element, isShown] as const;
}

/** Selects something, and brings the inspector to the front. */
export function inspect(session: Session, selection: Selection) {
  session.selected.value = selection;
  session.raised.value = { id: "inspector" };
}

/** The handler that makes an element select a node, where there is an inspector. */
export function selects(session: Session, node: number) {
  return session.canSelect ? { onClick: () => inspect(session, { node }) } : {};
}
