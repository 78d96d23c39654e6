// The function's blocks, and the ways between them. Jumps ahead are on the right, and loops on the left.

import { useEffect, useRef, useState } from "preact/hooks";
import type { FlowArrow, TimelinePosition } from "../engine/types";
import { useAnswer } from "../engine/use-answer";
import { isRoomy } from "../media";
import type { Session } from "../stage/session";

// In sixteenths of a rem.
const [WIDTH, HEIGHT, PITCH, LANE, WIDEST_SIDE] = [92, 24, 36, 8, 48];
const rem = (length: number) => `${length / 16}rem`;

function pathOf({ from, to, lane }: FlowArrow, laneWidth: number): string {
  if (lane === 0) return `M${WIDTH / 2} ${from * PITCH + HEIGHT}V${to * PITCH}m-3 -4l3 4l3 -4`;
  const side = Math.sign(lane);
  const edge = side > 0 ? WIDTH : 0;
  const [start, end] = [from * PITCH + 0.72 * HEIGHT, to * PITCH + 0.28 * HEIGHT];
  return `M${edge} ${start}h${4 * side + lane * laneWidth}V${end}H${edge}m${4 * side} -3l${-4 * side} 3l${4 * side} 3`;
}

export function FlowMap({ session, place }: { session: Session; place: TimelinePosition }) {
  const map = useAnswer(`${session.compiled.value?.number} ${place.function}`, () =>
    session.ask("flowMap", place.function),
  ).value;
  const current = map?.blocks.indexOf(place.anchor.block ?? "") ?? -1;
  const [isOpen, setOpen] = useState(isRoomy.peek());
  const scroller = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const [frame, block] = [scroller.current, scroller.current?.querySelector<HTMLElement>("[aria-current=true]")];
    if (frame && block) frame.scrollTop = block.offsetTop - frame.clientHeight / 2;
  }, [map, current, isOpen]);
  if (!map) return null;

  const lanes = map.arrows.map(({ lane }) => lane);
  const [left, right] = [-Math.min(0, ...lanes), Math.max(0, ...lanes)];
  const laneWidth = Math.min(LANE, WIDEST_SIDE / Math.max(left, right));
  const [x, height] = [-left * laneWidth - 6, (map.blocks.length - 1) * PITCH + HEIGHT];
  const width = -x + WIDTH + right * laneWidth + 6;
  return (
    <details class="flow-map" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>Control flow</summary>
      <div ref={scroller} class="window">
        <div style={{ width: rem(width), height: rem(height) }}>
          <svg viewBox={`${x} 0 ${width} ${height}`} aria-hidden="true">
            {map.arrows.map((arrow) => (
              <path d={pathOf(arrow, laneWidth)} data-leaving={arrow.from === current} />
            ))}
          </svg>
          {map.blocks.map((name, index) => {
            const step = place.blocks.find((block) => block.name === name)?.step;
            const next = map.arrows.filter(({ from }) => from === index).map(({ to }) => `%${map.blocks[to]}`);
            return (
              <button
                type="button"
                style={{ left: rem(-x), top: rem(index * PITCH), width: rem(WIDTH), height: rem(HEIGHT) }}
                title={next.length > 0 ? `%${name} goes on to ${next.join(" or ")}` : `%${name} ends the function`}
                aria-current={index === current}
                disabled={step === undefined}
                onClick={() => step !== undefined && session.move({ to: step })}
              >
                %{name}
              </button>
            );
          })}
        </div>
      </div>
    </details>
  );
}
