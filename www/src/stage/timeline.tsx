// Says where the learner is in the compile, and has every means of going elsewhere.

import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Move, Stride } from "../engine/types";
import { Icon } from "../icon";
import { Play } from "./play";
import { type Route, RouteChoice, useRoute } from "./route";
import type { Compiled, Session } from "./session";

const STRIDES: { stride: Stride; back: string; forward: string }[] = [
  { stride: "step", back: "ArrowLeft", forward: "ArrowRight" },
  { stride: "visit", back: ",", forward: "." },
  { stride: "rewrite", back: "Shift+ArrowLeft", forward: "Shift+ArrowRight" },
  { stride: "phase", back: "[", forward: "]" },
];

/** A single step keeps to the route. */
function movesOf(stride: Stride, route: Route): Route {
  return stride === "step" ? route : { next: { forward: stride }, previous: { back: stride } };
}

function moveForKey(event: KeyboardEvent, route: Route): Move | undefined {
  const isTyping = event.target instanceof Element && event.target.closest("textarea, [contenteditable], [type=text]");
  if (isTyping || event.altKey || event.ctrlKey || event.metaKey) return undefined;
  const key = event.shiftKey && event.key.startsWith("Arrow") ? `Shift+${event.key}` : event.key;
  const found = STRIDES.find(({ back, forward }) => key === back || key === forward);
  return found && movesOf(found.stride, route)[key === found.back ? "previous" : "next"];
}

function useKeys(session: Session, route: Route) {
  const latest = useRef(route);
  latest.current = route;
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const move = moveForKey(event, latest.current);
      if (!move) return;
      event.preventDefault();
      session.move(move);
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [session]);
}

export function Timeline({ session, filters }: { session: Session; filters?: boolean }) {
  const [route, choice, choose] = useRoute(session);
  useKeys(session, route);
  const place = session.view.value?.place;
  const count = session.compiled.value?.outline.stepCount ?? 0;
  const number = place ? place.step + 1 : 0;
  const isFirst = ({ stops }: Route) =>
    number <= 1 || (stops !== undefined && !stops.some((step) => step + 1 < number));
  const isLast = ({ stops }: Route) =>
    number === count || (stops !== undefined && !stops.some((step) => step >= number));
  // The thumb stays under the pointer while the engine catches up.
  const [dragged, setDragged] = useState<number>();
  const isMoving = session.isMoving.value;
  useEffect(() => void (isMoving || setDragged(undefined)), [isMoving]);
  const drag = (to: number) => {
    setDragged(to);
    session.move({ to: to - 1 });
  };
  // A disabled button would drop the keyboard's focus on reaching the end.
  const button = (name: string, icon: "back" | "forward", key: string, move: Move, isAtEnd: boolean) => (
    <button
      type="button"
      aria-label={name}
      aria-keyshortcuts={key}
      aria-disabled={isAtEnd}
      title={`${name} (${key.replace("ArrowLeft", "←").replace("ArrowRight", "→")})`}
      onClick={() => session.move(move)}
    >
      <Icon name={icon} />
    </button>
  );
  return (
    <section class="timeline" aria-label="Timeline">
      <div class="strides">
        {STRIDES.map(({ stride, back, forward }) => {
          const moves = movesOf(stride, route);
          return (
            <div data-filtered={moves.stops !== undefined} key={stride} class="stride">
              {button(`Previous ${stride}`, "back", back, moves.previous, isFirst(moves))}
              <span aria-hidden="true">{stride}</span>
              {button(`Next ${stride}`, "forward", forward, moves.next, isLast(moves))}
            </div>
          );
        })}
      </div>
      <nav class="phases" aria-label="Phases">
        {place?.phases.map(({ phase, purpose, step }) => (
          <button
            key={phase}
            type="button"
            title={step === null ? `${purpose} It did not run here.` : purpose}
            disabled={step === null}
            aria-current={phase === place.phase && "step"}
            onClick={() => step !== null && session.move({ to: step })}
          >
            {phase}
          </button>
        ))}
      </nav>
      <div class="reel">
        <Play session={session} move={route.next} isAtEnd={isLast(route)} />
        <div class="slider">
          {session.compiled.value && <Track compiled={session.compiled.value} stops={route.stops} />}
          <input
            type="range"
            aria-label="Step"
            aria-valuetext={place && `step ${number} of ${count}, ${place.phase}`}
            min={Math.min(1, count)}
            max={count}
            value={dragged ?? number}
            disabled={!place}
            onInput={(event) => drag(event.currentTarget.valueAsNumber)}
          />
        </div>
        {filters && <RouteChoice session={session} choice={choice} choose={choose} />}
      </div>
      <span class="count">{place ? `step ${number} of ${count}` : "no steps"}</span>
    </section>
  );
}

const TRACK_WIDTH = 1000;

/** The whole compile: a tall tick where each phase starts, and a short one at each rewrite or stop of a filter. */
function Track({ compiled, stops }: { compiled: Compiled; stops?: number[] }) {
  const [phases, rewrites] = useMemo(() => {
    const { stepCount, phaseStarts } = compiled.outline;
    const ticks = (steps: number[], shape: string) => {
      const places = new Set(steps.map((step) => Math.round((TRACK_WIDTH * step) / Math.max(1, stepCount - 1))));
      return [...places].map((x) => `M${x} ${shape}`).join("");
    };
    return [
      ticks(
        phaseStarts.map(({ step }) => step),
        "0v16",
      ),
      stops ? ticks(stops, "2v12") : ticks([...compiled.rewrites], "4v8"),
    ];
  }, [compiled, stops]);
  return (
    <svg class="track" viewBox={`0 0 ${TRACK_WIDTH} 16`} preserveAspectRatio="none" aria-hidden="true">
      <path class="phase-ticks" d={`M0 8h${TRACK_WIDTH}${phases}`} />
      <path class={stops ? "filter-ticks" : "rewrite-ticks"} d={rewrites} />
    </svg>
  );
}
