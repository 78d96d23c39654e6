// A large graph is drawn only where the camera looks, and a little way around.

import type { Layout, LayoutEdge } from "../engine/types";
import type { Point, Rectangle } from "./camera";

/** A graph with no more boxes than this is always drawn whole. */
const FEW_BOXES = 100;
/** Below this scale no text can be read, so none is drawn. */
const SMALLEST_SCALE_WITH_TEXT = 0.25;
/** How far the window reaches past each side of the frame, as a part of the frame's size. */
const SLACK = 0.4;

export interface Window extends Rectangle {
  hasText: boolean;
}

const overlaps = (a: Rectangle, b: Rectangle) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

export const contains = (a: Rectangle, b: Rectangle) =>
  a.x <= b.x && a.y <= b.y && b.x + b.width <= a.x + a.width && b.y + b.height <= a.y + a.height;

/** The same window for as long as it will do, so that most moves of the camera draw nothing. */
export function windowFor(seen: Rectangle, scale: number, last: Window | undefined): Window {
  const hasText = scale >= SMALLEST_SCALE_WITH_TEXT;
  const [width, height] = [(1 + 2 * SLACK) * seen.width, (1 + 2 * SLACK) * seen.height];
  if (last?.hasText === hasText && contains(last, seen) && last.width < 2 * width) return last;
  return { x: seen.x - SLACK * seen.width, y: seen.y - SLACK * seen.height, width, height, hasText };
}

export const isLarge = (layout: Layout) => layout.boxes.length > FEW_BOXES;

/** The part of a layout that the window shows. */
export function within(window: Rectangle, layout: Layout): Layout {
  const inside = ([x, y]: Point): Point => [
    Math.max(window.x, Math.min(window.x + window.width, x)),
    Math.max(window.y, Math.min(window.y + window.height, y)),
  ];
  // Dashing the whole of a very long edge takes the browser seconds, so each is cut at the window's border.
  const cut = (edge: LayoutEdge): LayoutEdge[] => {
    const { points } = edge;
    const startsSegmentInView = ([x, y]: Point, index: number) => {
      const [toX, toY] = points[index + 1] ?? [x, y];
      const segment = { x: Math.min(x, toX), y: Math.min(y, toY), width: Math.abs(toX - x), height: Math.abs(toY - y) };
      return overlaps(window, segment);
    };
    const first = points.findIndex(startsSegmentInView);
    if (first < 0) return [];
    return [{ ...edge, points: points.slice(first, points.findLastIndex(startsSegmentInView) + 2).map(inside) }];
  };
  return {
    ...layout,
    boxes: layout.boxes.filter((box) => overlaps(window, box)),
    edges: layout.edges.flatMap(cut),
    junctions: layout.junctions.filter(({ x, y }) => overlaps(window, { x, y, width: 0, height: 0 })),
  };
}
