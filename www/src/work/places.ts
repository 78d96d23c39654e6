// Which piece was last open, and the step at which each was left. Moving through steps writes this and nothing else.

import type { Anchor } from "../engine/types";
import { load, save } from "../storage";
import type { WorkPage } from "./content";

const MOST_ANCHORS = 200;

interface Places {
  opened: Partial<Record<WorkPage, string>>;
  /** By a piece's id or a link's fingerprint, with the latest last. */
  anchors: Record<string, Anchor>;
}

function read(entry: "tab" | "places"): Places {
  const { opened, anchors } = load(entry);
  return { opened: { ...Object(opened) }, anchors: { ...Object(anchors) } };
}

/** This tab's own come first, so that another tab never moves it. */
const ours = read("tab");

/** In this tab, and then in any. */
export const lastOpened = (page: WorkPage) => [ours.opened[page], read("places").opened[page]];

export function markOpenInThisTab(page: WorkPage, piece: string) {
  ours.opened[page] = piece;
  save("tab", ours);
}

export function markOpenForNewTabs(page: WorkPage, piece: string) {
  const places = read("places");
  if (places.opened[page] !== piece) save("places", { ...places, opened: { ...places.opened, [page]: piece } });
}

export const anchorOf = (piece: string): Anchor | undefined => ours.anchors[piece] ?? read("places").anchors[piece];

export function keepAnchor(piece: string, anchor: Anchor) {
  if (JSON.stringify(anchor) === JSON.stringify(ours.anchors[piece])) return;
  const withAnchor = ({ anchors }: Places) => {
    const others = Object.entries(anchors).filter(([id]) => id !== piece);
    return Object.fromEntries([...others.slice(1 - MOST_ANCHORS), [piece, anchor]]);
  };
  ours.anchors = withAnchor(ours);
  save("tab", ours);
  const places = read("places");
  save("places", { ...places, anchors: withAnchor(places) });
}
