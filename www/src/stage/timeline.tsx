// Says where the learner is in the compile, and has every means of going elsewhere.

import { useEffect, useMemo, useState } from "preact/hooks";
import type { Move, Stride } from "../engine/types";
import { Icon } from "../icon";
import type { Compiled, Session } from "./session";

const STRIDES: { stride: Stride; back: string; forward: string }[] = [
  { stride: "step", back: "ArrowLeft", forward: "ArrowRight" },
  { stride: "visit", back: ",", forward: "." },
  { stride: "rewrite", back: "Shift+ArrowLeft", forward: "Shift+ArrowRight" },
  { stride: "phase", back: "[", forward: "]" },
];

function moveForKey(event: KeyboardEvent): Move | undefined {
  const isTyping = event.target instanceof Element && event.target.closest("textarea, [contenteditable], [type=text]");
  if (isTyping || event.altKey || event.ctrlKey || event.metaKey) return undefined;
  const key = event.shiftKey && event.key.startsWith("Arrow") ? `Shift+${event.key}` : event.key;
  const found = STRIDES.find(({ back, forward }) => key === back || key === forward);
  return found && (key === found.back ? { back: found.stride } : { forward: found.stride });
}

function useKeys(session: Session) {
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const move = moveForKey(event);
      if (!move) return;
      event.preventDefault();
      session.move(move);
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [session]);
}

export function Timeline({ session }: { session: Session }) {
  useKeys(session);
  const place = session.view.value?.place;
  const count = session.compiled.value?.outline.stepCount ?? 0;
  const number = place ? place.step + 1 : 0;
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
        {STRIDES.map(({ stride, back, forward }) => (
          <div key={stride} class="stride">
            {button(`Previous ${stride}`, "back", back, { back: stride }, number <= 1)}
            <span aria-hidden="true">{stride}</span>
            {button(`Next ${stride}`, "forward", forward, { forward: stride }, number === count)}
          </div>
        ))}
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
      <div class="slider">
        {session.compiled.value && <Track compiled={session.compiled.value} />}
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
      <span class="count">{place ? `step ${number} of ${count}` : "no steps"}</span>
    </section>
  );
}

const TRACK_WIDTH = 1000;

/** The whole compile: a tall tick where each phase starts, and a short one at each rewrite. */
function Track({ compiled }: { compiled: Compiled }) {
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
      ticks([...compiled.rewrites], "4v8"),
    ];
  }, [compiled]);
  return (
    <svg class="track" viewBox={`0 0 ${TRACK_WIDTH} 16`} preserveAspectRatio="none" aria-hidden="true">
      <path class="phase-ticks" d={`M0 8h${TRACK_WIDTH}${phases}`} />
      <path class="rewrite-ticks" d={rewrites} />
    </svg>
  );
}
