// The compile on show beside what real LLVM made of the same function: its DAGs, its schedule and its assembly.

import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import type { BesideLlvm, Phase, PhaseBeside, SchedulerStep } from "../engine/types";
import { FileButton } from "../file-button";
import { fileText } from "../file-text";
import { Icon } from "../icon";
import { plural } from "../plural";
import { Quoted } from "../quoted";
import { Scroller } from "../stage/scroller";
import type { Session } from "../stage/session";
import { load, save } from "../storage";
import { Units } from "../viewer/units";
import { GraphsBesideDialog } from "./graphs-beside";
import { Heading, ListingRows } from "./listing-rows";
import { useQuestion } from "./questions";

/** A text box freezes the page on much more than this. */
const MOST_EDITABLE = 200_000;
/** More than the engine accepts, even in UTF-16, so that it is the engine that states the limit. */
const MOST_FILE_BYTES = 12 << 20;

const saved = load("llvm-output").text;
/** LLVM's log or assembly. It lasts as long as the tab. */
export const llvmOutput = signal(typeof saved === "string" ? saved : "");

function setText(text: string) {
  llvmOutput.value = text;
  // An older text must not come back in the place of one for which there is no room.
  if (!save("llvm-output", { text })) save("llvm-output", {});
}

export function BesideLlvmPanel({ session, isShown }: { session: Session; isShown: boolean }) {
  const text = llvmOutput.value;
  const place = session.view.value?.place;
  const step = place?.step ?? 0;
  const where = JSON.stringify([place?.function, place?.anchor.block, session.view.value?.figure.type]);
  const answer = useQuestion(session, isShown && text.trim() !== "" && where + text, () =>
    session.ask("besideLlvm", step, text),
  );
  const isLong = text.length > MOST_EDITABLE;
  const onPaste = (event: ClipboardEvent) => {
    const pasted = event.clipboardData?.getData("text/plain") ?? "";
    if (pasted.length <= MOST_EDITABLE) return;
    event.preventDefault();
    setText(pasted);
  };
  return (
    <>
      <div class="llvm-output">
        <textarea
          aria-label="LLVM's log or assembly"
          placeholder={isLong ? "A long text is open. It is not shown here." : "Paste LLVM's log or llc's assembly."}
          spellcheck={false}
          wrap="off"
          value={isLong ? "" : text}
          onInput={(event) => setText(event.currentTarget.value)}
          onPaste={onPaste}
        />
        <FileButton takes="file" onChoose={async ([file]) => setText(await fileText(file.slice(0, MOST_FILE_BYTES)))}>
          Open a file
        </FileButton>
      </div>
      <Scroller label="Comparison">
        {!text.trim() && <HowToGetIt />}
        {answer && "Err" in answer && (
          <p class="aside" role="alert">
            <Quoted text={answer.Err.map((part) => `${part.charAt(0).toUpperCase()}${part.slice(1)}.`).join(" ")} />
          </p>
        )}
        {answer && "Ok" in answer && <Sides key={where} session={session} step={step} overview={answer.Ok} />}
      </Scroller>
    </>
  );
}

function HowToGetIt() {
  return (
    <p class="aside">
      Run the same source through LLVM, for the same target. <code>llc f.ll -o -</code> gives the assembly. With
      assertions, <code>llc -debug-only=isel,pre-RA-sched f.ll</code> also logs each DAG and the schedule.
    </p>
  );
}

function Sides({ session, step, overview }: { session: Session; step: number; overview: BesideLlvm }) {
  const { blocks, phases, schedule, listings } = overview;
  const [drawn, draw] = useState<Phase>();
  return (
    <>
      <table>
        <thead>
          <tr>
            <th scope="col">dagstep</th>
            <th scope="col">LLVM</th>
          </tr>
        </thead>
        {blocks && (
          <tbody class="surplus">
            <Heading text="The DAG after each phase" />
            <tr>
              <td colSpan={2}>
                <small>Marked are the operations that one side has more of. Press a phase to see both DAGs.</small>
              </td>
            </tr>

            <tr>
              {blocks.map((name) => (
                <td>
                  <code>{name}</code>
                </td>
              ))}
            </tr>
            {phases.map((phase) => (
              <PhaseRows key={phase.phase} beside={phase} draw={() => draw(phase.phase)} />
            ))}
          </tbody>
        )}
        {listings && (
          <tbody class="difference">
            <Heading text={`The assembly${listings.isCutShort ? ", cut short" : ""}`} />
            <tr class="counts">
              {listings.instructions.map((count) => (
                <td>{plural(count, "instruction")}</td>
              ))}
            </tr>
            <ListingRows rows={listings.rows} />
          </tbody>
        )}
      </table>
      {schedule.length > 0 && <LlvmSchedule steps={schedule} />}
      {drawn && (
        <GraphsBesideDialog
          session={session}
          step={step}
          text={llvmOutput.value}
          phases={phases}
          phase={drawn}
          choose={draw}
        />
      )}
    </>
  );
}

function PhaseRows({ beside: { phase, heading, surplus }, draw }: { beside: PhaseBeside; draw: () => void }) {
  const isSame = surplus.every((operations) => operations.length === 0);
  return (
    <>
      <tr class="phase">
        <td>
          <button type="button" class="link" title="Draw the two DAGs side by side" onClick={draw}>
            {phase}
          </button>{" "}
          {isSame && <small>alike</small>}
        </td>
        <td>{heading}</td>
      </tr>
      {!isSame && (
        <tr>
          {surplus.map((operations) => (
            <td>
              {operations.length > 0 && (
                <ins>{operations.map(([opcode, count]) => (count > 1 ? `${count}×${opcode}` : opcode)).join(", ")}</ins>
              )}
            </td>
          ))}
        </tr>
      )}
    </>
  );
}

/** It has buttons of its own, so that the timeline can step through our scheduler meanwhile. */
function LlvmSchedule({ steps }: { steps: SchedulerStep[] }) {
  const [wanted, want] = useState(0);
  const at = Math.min(wanted, steps.length - 1);
  const step = steps[at];
  const button = (label: string, icon: "back" | "forward", to: number) => (
    <button type="button" aria-label={label} aria-disabled={!steps[to]} onClick={() => steps[to] && want(to)}>
      <Icon name={icon} />
    </button>
  );
  return (
    <div class="llvm-schedule">
      <div class="stepper">
        <h3>LLVM's scheduler</h3>
        <small>
          {at} of {steps.length - 1}
        </small>
        {button("LLVM's previous step", "back", at - 1)}
        {button("LLVM's next step", "forward", at + 1)}
      </div>
      <p aria-live="polite">{step && <Quoted text={step.summary} />}</p>
      {step && <Units schedule={step.schedule} />}
    </div>
  );
}
