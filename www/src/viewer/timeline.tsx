// The stops of a log: its DAGs, and the steps between them.

import { useEffect, useMemo } from "preact/hooks";
import type { Contents } from "../engine/types";
import { Icon } from "../icon";
import type { Viewer } from "./viewer";

const STRIDES = [
  { name: "step", keys: ["ArrowLeft", "ArrowRight"], stops: () => undefined },
  { name: "rewrite", keys: ["Shift+ArrowLeft", "Shift+ArrowRight"], stops: (all: Contents) => all.rewrites },
  { name: "DAG", keys: ["[", "]"], stops: (all: Contents) => all.dags },
];

/** Where a stride leads, if anywhere. */
function destination(viewer: Viewer, stride: (typeof STRIDES)[number], isForward: boolean): number | undefined {
  const [contents, here] = [viewer.contents.value, viewer.stop.value];
  if (!contents) return undefined;
  const stops = stride.stops(contents) ?? [here - 1, here + 1].filter((stop) => stop >= 0 && stop < contents.stopCount);
  return isForward ? stops.find((stop) => stop > here) : stops.findLast((stop) => stop < here);
}

function useKeys(viewer: Viewer) {
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const isTyping = event.target instanceof Element && event.target.closest("textarea, [type=search]");
      const key = event.shiftKey && event.key.startsWith("Arrow") ? `Shift+${event.key}` : event.key;
      const stride = STRIDES.find(({ keys }) => keys.includes(key));
      if (!stride || isTyping || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      viewer.go(destination(viewer, stride, key === stride.keys[1]) ?? viewer.stop.value);
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [viewer]);
}

const TRACK_WIDTH = 1000;

function ticks(stops: number[], count: number, shape: string): string {
  const places = new Set(stops.map((stop) => Math.round((TRACK_WIDTH * stop) / (count - 1))));
  return [...places].map((x) => `M${x} ${shape}`).join("");
}

export function DumpTimeline({ viewer }: { viewer: Viewer }) {
  useKeys(viewer);
  const [contents, frame, stop] = [viewer.contents.value, viewer.frame.value, viewer.stop.value];
  const count = contents?.stopCount ?? 0;
  const [dagTicks, rewriteTicks] = useMemo(
    () => [ticks(contents?.dags ?? [], count, "0v16"), ticks(contents?.rewrites ?? [], count, "4v8")],
    [contents],
  );
  if (count < 2 || !frame) return null;
  const button = (stride: (typeof STRIDES)[number], isForward: boolean) => {
    const to = destination(viewer, stride, isForward);
    return (
      <button
        type="button"
        aria-label={`${isForward ? "Next" : "Previous"} ${stride.name}`}
        aria-keyshortcuts={stride.keys[Number(isForward)]}
        aria-disabled={to === undefined}
        onClick={() => viewer.go(to ?? stop)}
      >
        <Icon name={isForward ? "forward" : "back"} />
      </button>
    );
  };
  return (
    <section class="timeline" aria-label="Timeline">
      <div class="strides">
        {STRIDES.map((stride) => (
          <div key={stride.name} class="stride">
            {button(stride, false)}
            <span aria-hidden="true">{stride.name}</span>
            {button(stride, true)}
          </div>
        ))}
      </div>
      <nav class="phases" aria-label="Phases">
        {frame.place.phases.map((phase) => (
          <button
            key={phase.stop}
            type="button"
            aria-current={phase.stop === frame.stop && "step"}
            onClick={() => viewer.go(phase.stop)}
          >
            {phase.name}
          </button>
        ))}
      </nav>
      <div class="slider">
        <svg class="track" viewBox={`0 0 ${TRACK_WIDTH} 16`} preserveAspectRatio="none" aria-hidden="true">
          <path class="phase-ticks" d={`M0 8h${TRACK_WIDTH}${dagTicks}`} />
          <path class="rewrite-ticks" d={rewriteTicks} />
        </svg>
        <input
          type="range"
          aria-label="Step"
          min={1}
          max={count}
          value={stop + 1}
          onInput={(event) => viewer.go(event.currentTarget.valueAsNumber - 1)}
        />
      </div>
      <span class="count">
        step {stop + 1} of {count}
      </span>
    </section>
  );
}
