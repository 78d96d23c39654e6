// The whole of a large graph in a corner, with the part that the camera sees. A click or a drag on it moves the camera.

import type { ReadonlySignal } from "@preact/signals";
import { pointer } from "d3-selection";
import { useMemo } from "preact/hooks";
import type { Layout, LayoutBox, Marks } from "../engine/types";
import type { Point, Rectangle } from "./camera";
import { contains } from "./window";

const FEWEST_BOXES = 20;
const SIDE = 130;
/** A graph that is far taller than wide would otherwise be a line. */
const SHORTEST_SIDE = 36;

interface Props {
  layout: Layout;
  marks: Marks;
  seen: ReadonlySignal<Rectangle | undefined>;
  onJump(point: Point): void;
}

const outlines = (boxes: LayoutBox[]) =>
  boxes.map(({ x, y, width, height }) => `M${x} ${y}h${width}v${height}H${x}z`).join("");

export function Minimap({ layout, marks, seen, onJump }: Props) {
  const boxes = useMemo(() => outlines(layout.boxes), [layout]);
  const frame = seen.value;
  const isSeen = (box: LayoutBox) => !frame || contains(frame, box);
  if (!frame || layout.boxes.length < FEWEST_BOXES || layout.boxes.every(isSeen)) return null;
  const scale = SIDE / Math.max(layout.width, layout.height);
  const marked = layout.boxes.filter(({ key }) => key === marks.subject || marks.new.includes(key));
  const jump = (event: PointerEvent) => event.buttons === 1 && onJump(pointer(event));
  return (
    <svg
      class="minimap"
      aria-hidden="true"
      width={Math.max(SHORTEST_SIDE, scale * layout.width)}
      height={Math.max(SHORTEST_SIDE, scale * layout.height)}
      viewBox={`${layout.x} ${layout.y} ${layout.width} ${layout.height}`}
      preserveAspectRatio="none"
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        jump(event);
      }}
      onPointerMove={jump}
    >
      <path class="boxes" d={boxes} />
      <path class="marked" d={outlines(marked)} />
      <rect {...frame} />
    </svg>
  );
}
