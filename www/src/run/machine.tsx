// The assembly, one instruction at a time, with the registers, the flags, the stack and what has been written.

import { useMemo } from "preact/hooks";
import type { AssemblySection, MachineState, MemoryWord } from "../engine/types";
import { Icon } from "../icon";
import { holdsLine, shownLines } from "../panels/code-lines";
import { Scroller } from "../stage/scroller";
import type { Session } from "../stage/session";
import { hex } from "./input-form";
import type { Running } from "./running";

/** How many lines on each side of the next instruction are listed. */
const CONTEXT_LINES = 60;

export function Machine({ session, running }: { session: Session; running: Running }) {
  const machine = running.machine.value;
  if (!machine || "Err" in machine) return null;
  const [outcome, state] = machine.Ok;
  const [count, total] = [Math.min(running.instructions.value, outcome.instructions), outcome.instructions];
  const go = (to: number) => {
    running.instructions.value = Math.max(0, Math.min(to, total));
  };
  return (
    <section aria-label="Machine" aria-busy={!running.isUpToDate.value}>
      <div class="line">
        <button
          type="button"
          aria-label="Previous instruction"
          aria-disabled={count === 0}
          onClick={() => go(count - 1)}
        >
          <Icon name="back" />
        </button>
        <button
          type="button"
          aria-label="Next instruction"
          aria-disabled={count === total}
          onClick={() => go(count + 1)}
        >
          <Icon name="forward" />
        </button>
        <input
          type="range"
          aria-label="Instructions run"
          max={total}
          value={count}
          onInput={(event) => go(event.currentTarget.valueAsNumber)}
          // Elsewhere the arrow keys move the timeline.
          onKeyDown={(event) => event.stopPropagation()}
        />
        <small>
          {count} of {total}
        </small>
      </div>
      <Instructions sections={session.compiled.value?.outline.sections ?? []} state={state} />
      <Registers state={state} />
      <div class="memories">
        <Words title="Stack" words={state.stack} />
        <Words title="Changed memory" words={state.memory} />
      </div>
      {state.calls > 0 && (
        <ol aria-label="Calls to declared functions">
          {outcome.calls.slice(0, state.calls).map((call) => (
            <li>{call}</li>
          ))}
        </ol>
      )}
    </section>
  );
}

function Instructions({ sections, state }: { sections: AssemblySection[]; state: MachineState }) {
  // After the return there is no next line, and the listing stays where it was.
  const around = state.line ?? state.previousLine ?? 0;
  const section = sections.find((section) => holdsLine(section, around));
  const lines = useMemo(() => (section ? shownLines(section) : []), [section]);
  return (
    <Scroller label="Instructions" class="instructions" follows={state}>
      {lines
        .filter(({ number }) => Math.abs(number - around) <= CONTEXT_LINES)
        .map(({ number, text }) => (
          <div
            key={number}
            data-focus={number === around}
            data-ran={number === state.previousLine}
            aria-current={number === state.line ? "step" : undefined}
          >
            {text}
          </div>
        ))}
    </Scroller>
  );
}

function Registers({ state }: { state: MachineState }) {
  return (
    <ul class="registers" aria-label="Registers and flags">
      {state.registers.map((word, number) => (
        <li key={number} data-changed={state.changedRegisters.includes(number)} title={String(word | 0)}>
          <span>{state.registerNames[number]}</span> {hex(word)}
        </li>
      ))}
      <li class="flags">
        {state.flagNames.map((name, index) => (
          <b key={name} data-set={state.flags[index]}>
            {name}={Number(state.flags[index])}{" "}
          </b>
        ))}
      </li>
    </ul>
  );
}

function Words({ title, words }: { title: string; words: MemoryWord[] }) {
  return (
    <div>
      <h2>{title}</h2>
      {words.length === 0 && <small>none</small>}
      <ul aria-label={title}>
        {words.map(({ address, place, value, isNew }) => (
          <li key={address} data-changed={isNew} title={value === null ? "not written yet" : String(value | 0)}>
            <span>{place}</span> {value === null ? "········" : hex(value)}
          </li>
        ))}
      </ul>
    </div>
  );
}
