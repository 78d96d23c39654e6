// Tells the engine how much room the graph has, so that it can choose a level of detail at which all of it is readable.

import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { isNarrow } from "../media";
import { showsFineControls } from "../stage/preferences";
import type { Session } from "../stage/session";
import { READABLE } from "./camera";

/** The heights of what shares the figure with the graph, as the style sheets have them. */
const LEGEND_REMS = 1.65;
const EXPLORER_REMS = 2.3;
/** The engine is asked again only when the room has changed by about this much. */
const GRAIN = 16;

export function useRoom(session: Session, figure: RefObject<HTMLElement | null>) {
  const hasExplorer = showsFineControls.value;
  useLayoutEffect(() => {
    const element = figure.current;
    if (!element || !session.isSandbox) return;
    let last = "";
    const resizes = new ResizeObserver(() => {
      const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
      const tools = rem * (LEGEND_REMS + (hasExplorer ? EXPLORER_REMS : 0));
      const inGraph = (length: number) => GRAIN * Math.floor(length / READABLE / GRAIN);
      const room = { width: inGraph(element.clientWidth), height: inGraph(usualHeight(element) - tools) };
      if (JSON.stringify(room) !== last) session.keepLooking({ room });
      last = JSON.stringify(room);
    });
    resizes.observe(element);
    return () => resizes.disconnect();
  }, [session, hasExplorer]);
}

/** A long explanation takes from the figure for one step, which is no reason to change the picture's detail. */
function usualHeight(figure: HTMLElement): number {
  const caption = figure.nextElementSibling;
  if (!caption || isNarrow.peek()) return figure.clientHeight;
  const extra = caption.getBoundingClientRect().height - Number.parseFloat(getComputedStyle(caption).minHeight);
  return Math.round(figure.getBoundingClientRect().height + extra);
}
