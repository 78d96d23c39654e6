// The parts of a timeline. They know nothing of what the steps are, so a compile and a log both use them.

import { useEffect, useMemo, useRef } from "preact/hooks";
import { Icon } from "../icon";

/** One direction of a stride. */
interface Way {
  key: string;
  isAtEnd: boolean;
  go(): void;
}

export interface StrideWays {
  name: string;
  back: Way;
  forward: Way;
  isFiltered?: boolean;
}

/** Runs the action of each key that is pressed outside a text field. */
export function useKeys(actions: Record<string, () => void>) {
  const latest = useRef(actions);
  latest.current = actions;
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const isIn = (selector: string) => event.target instanceof Element && event.target.closest(selector) !== null;
      // A letter in a menu chooses among its options.
      const isTyping =
        isIn("textarea, [contenteditable], [type=text], dialog") || (isIn("select") && /^\w$/.test(event.key));
      const key = event.shiftKey && event.key.startsWith("Arrow") ? `Shift+${event.key}` : event.key;
      const action = latest.current[key];
      if (!action || isTyping || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      action();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}

export const keysOf = (strides: StrideWays[]) =>
  Object.fromEntries(strides.flatMap(({ back, forward }) => [back, forward]).map(({ key, go }) => [key, go]));

/** A pair of arrows for each stride, and their keys, which work even while the arrows are hidden. */
export function Strides({ strides, isHidden }: { strides: StrideWays[]; isHidden?: boolean }) {
  useKeys(keysOf(strides));
  if (isHidden) return null;

  // A disabled button would drop the keyboard's focus on reaching the end.
  const button = (name: string, icon: "back" | "forward", { key, isAtEnd, go }: Way) => (
    <button
      type="button"
      aria-label={name}
      aria-keyshortcuts={key}
      aria-disabled={isAtEnd}
      title={`${name} (${key.replace("ArrowLeft", "←").replace("ArrowRight", "→")})`}
      onClick={go}
    >
      <Icon name={icon} />
    </button>
  );
  return (
    <div class="strides">
      {strides.map(({ name, back, forward, isFiltered }) => (
        <div key={name} class="stride" data-filtered={isFiltered}>
          {button(`Previous ${name}`, "back", back)}
          <span aria-hidden="true">{name}</span>
          {button(`Next ${name}`, "forward", forward)}
        </div>
      ))}
    </div>
  );
}

interface PhaseButton {
  name: string;
  title?: string;
  /** Absent if the phase did not run. */
  step: number | null;
  isCurrent: boolean;
}

export function Phases({ phases, goTo }: { phases: PhaseButton[]; goTo: (step: number) => void }) {
  return (
    <nav class="phases" aria-label="Phases">
      {phases.map(({ name, title, step, isCurrent }) => (
        <button
          type="button"
          title={title}
          disabled={step === null}
          aria-current={isCurrent && "step"}
          onClick={() => step !== null && goTo(step)}
        >
          {name}
        </button>
      ))}
    </nav>
  );
}

/** The same in the room of one control. */
export function PhaseChoice({ phases, goTo }: { phases: PhaseButton[]; goTo: (step: number) => void }) {
  const choose = (sought: string) => goTo(phases.find(({ name }) => name === sought)?.step ?? 0);
  return (
    <select
      class="phase-choice"
      aria-label="Phase"
      disabled={phases.length === 0}
      value={phases.find(({ isCurrent }) => isCurrent)?.name}
      onChange={(event) => choose(event.currentTarget.value)}
    >
      {phases.map(({ name, step }) => (
        <option key={name} disabled={step === null}>
          {name}
        </option>
      ))}
    </select>
  );
}

/** The one move that a newcomer needs, and the way back from it. */
export function MainStride({ name, back, forward }: StrideWays) {
  const attributes = ({ key, isAtEnd, go }: Way) => ({
    "aria-keyshortcuts": key,
    "aria-disabled": isAtEnd,
    onClick: go,
  });
  return (
    <div class="main-stride">
      <button type="button" aria-label={`Previous ${name}`} title={`Previous ${name}`} {...attributes(back)}>
        <Icon name="back" />
      </button>
      <button type="button" class="primary" {...attributes(forward)}>
        Next {name}
        <Icon name="forward" />
      </button>
    </div>
  );
}

const TRACK_WIDTH = 1000;

function useTicks(steps: Iterable<number>, count: number, shape: string): string {
  return useMemo(() => {
    const places = new Set(Array.from(steps, (step) => Math.round((TRACK_WIDTH * step) / Math.max(1, count - 1))));
    return [...places].map((x) => `M${x} ${shape}`).join("");
  }, [steps, count, shape]);
}

interface SliderProps {
  step: number;
  count: number;
  /** The steps with a tall tick, and those with a short one. */
  starts: Iterable<number>;
  marks: Iterable<number>;
  isFiltered?: boolean;
  description?: string;
  goTo: (step: number) => void;
}

export function Slider({ step, count, starts, marks, isFiltered, description, goTo }: SliderProps) {
  const startTicks = useTicks(starts, count, "0v16");
  const markTicks = useTicks(marks, count, isFiltered ? "2v12" : "4v8");
  return (
    <div class="slider">
      <svg class="track" viewBox={`0 0 ${TRACK_WIDTH} 16`} preserveAspectRatio="none" aria-hidden="true">
        <path class="phase-ticks" d={`M0 8h${TRACK_WIDTH}${startTicks}`} />
        <path class={isFiltered ? "filter-ticks" : "rewrite-ticks"} d={markTicks} />
      </svg>
      <input
        type="range"
        aria-label="Step"
        aria-valuetext={description}
        min={0}
        max={Math.max(0, count - 1)}
        value={step}
        disabled={count === 0}
        onInput={(event) => goTo(event.currentTarget.valueAsNumber)}
      />
    </div>
  );
}

/** Steps count from 0, as they do on the command line. */
export function Count({ step, count }: { step: number; count: number }) {
  if (count === 0) return <span class="count">no steps</span>;
  return (
    <span class="count">
      <span>step </span>
      {step} of {count - 1}
    </span>
  );
}
