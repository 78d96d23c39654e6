// What the camera should show of a graph that is too large to show whole.

import type { Layout, Marks } from "../engine/types";
import type { Rectangle } from "./camera";

function around(rectangles: Rectangle[]): Rectangle {
  const x = Math.min(...rectangles.map((r) => r.x));
  const y = Math.min(...rectangles.map((r) => r.y));
  const right = Math.max(...rectangles.map((r) => r.x + r.width));
  const bottom = Math.max(...rectangles.map((r) => r.y + r.height));
  return { x, y, width: right - x, height: bottom - y };
}

/** Around the nodes that an exercise needs, and the edges between them. It takes in `company` too, or else the whole
 * graph, so that the picture does not point at the answer. */
export function neededPart(layout: Layout, needed: number[], company: number[]): Rectangle | undefined {
  if (!layout.boxes.some(({ key }) => needed.includes(key))) return undefined;
  const boxes = layout.boxes.filter(({ key }) => needed.includes(key) || company.includes(key));
  if (boxes.every(({ key }) => needed.includes(key) && !company.includes(key))) return layout;
  const edges = layout.edges.filter(({ source, user }) => needed.includes(source) && needed.includes(user));
  const bends = edges.flatMap(({ points }) => points.map(([x, y]) => ({ x, y, width: 0, height: 0 })));
  return around([...boxes, ...bends]);
}

/** The best first. If the nodes that a lesson names and the step's do not fit together, `prefersNamed` decides. */
export function targetsIn(layout: Layout, marks: Marks, namedKeys: number[], prefersNamed: boolean): Rectangle[] {
  const boxesWith = (keys: Set<number | null>) => layout.boxes.filter(({ key }) => keys.has(key));
  const named = boxesWith(new Set(namedKeys));
  const marked = boxesWith(new Set([...marks.matched, ...marks.new, ...marks.gone]));
  const subject = [...marked, ...boxesWith(new Set([marks.subject]))].slice(-1);
  const together =
    named.length > 0
      ? [
          [...named, ...marked],
          [...named, ...subject],
        ]
      : [];
  return [...together, prefersNamed ? named : [], marked, subject].filter((boxes) => boxes.length > 0).map(around);
}
