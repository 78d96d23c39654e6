// A short tour of the sandbox. It rings one part at a time, and the page goes on working underneath.

import { signal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";

const STOPS = [
  {
    part: ".stage .left",
    title: "Your code",
    text: "Type or paste LLVM IR here, or choose C or C++. It is compiled as you type, and kept in this browser.",
  },
  {
    part: ".stage .figure",
    title: "The graph",
    text: "This is one block of your function. Each box is an operation, and values flow down. Click a box to ask about it.",
  },
  {
    part: ".main-stride",
    title: "One change at a time",
    text: "Each press makes the next change, and the words under the graph say why. “More controls” has finer steps.",
  },
  {
    part: ".stage .lower",
    title: "The result",
    text: "Point at an instruction to learn what it does. Click it to learn why it is there.",
  },
];

const reached = signal<number | undefined>(undefined);

export function startTour() {
  reached.value = 0;
}

function endTour() {
  reached.value = undefined;
  document.querySelector<HTMLElement>(".main-stride .primary")?.focus();
}

export function Tour() {
  const index = reached.value ?? -1;
  const stop = STOPS[index];
  const next = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    const part = stop && document.querySelector(stop.part);
    part?.setAttribute("data-toured", "");
    part?.scrollIntoView({ block: "nearest" });
    // The list of keys gives the focus back as it closes, which comes after this.
    const frame = requestAnimationFrame(() => next.current?.focus({ preventScroll: true }));
    return () => {
      cancelAnimationFrame(frame);
      part?.removeAttribute("data-toured");
    };
  }, [stop]);
  useEffect(
    () => () => {
      reached.value = undefined;
    },
    [],
  );
  if (!stop) return null;
  const isLast = index + 1 === STOPS.length;
  return (
    <div class="tour floating" role="dialog" aria-label="Tour" onKeyDown={({ key }) => key === "Escape" && endTour()}>
      <div aria-live="polite">
        <h2>{stop.title}</h2>
        <p>{stop.text}</p>
      </div>
      <small>
        {index + 1} of {STOPS.length}
      </small>
      <button type="button" class="quiet" hidden={isLast} onClick={endTour}>
        Skip the tour
      </button>
      <button ref={next} type="button" class="primary" onClick={isLast ? endTour : () => (reached.value = index + 1)}>
        {isLast ? "Done" : "Next"}
      </button>
    </div>
  );
}
