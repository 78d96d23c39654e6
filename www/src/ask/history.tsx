// The steps that lead from a line of source, by way of its nodes, to its instructions.

import type { CitedStep, History } from "../engine/types";
import { Quoted } from "../quoted";
import type { Session } from "../stage/session";
import { inspect } from "./questions";

interface Props {
  session: Session;
  history?: History | null;
}

export function Answer({ session, history }: Props) {
  if (!history?.answer) return null;
  return (
    <div class="answer">
      <h4>{history.answer.question}</h4>
      <MomentText session={session} moment={history.answer.moment} />
    </div>
  );
}

export function Moments({ session, history }: Props) {
  if (!history || history.moments.length === 0) return null;
  const source = session.compiled.value?.request.source ?? "";
  const assembly = session.compiled.value?.outline.assembly.split("\n") ?? [];
  return (
    <>
      <h4>History</h4>
      <ul class="ends" aria-label="Source lines">
        {history.source.map(({ from, to, line }) => (
          <li key={from}>
            <button type="button" onClick={() => inspect(session, { line })}>
              {source.slice(from, to)}
            </button>
          </li>
        ))}
      </ul>
      <MomentList session={session} label="History" moments={history.moments} />
      {history.unlisted > 0 && <p class="muted">and {history.unlisted} more steps</p>}
      <ul class="ends" aria-label="Instructions">
        {history.instructions.map((instruction) => (
          <li key={instruction}>
            <button type="button" onClick={() => inspect(session, { instruction })}>
              {assembly[instruction]?.trim().replaceAll("\t", " ")}
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}

export function MomentList({ session, label, moments }: { session: Session; label: string; moments: CitedStep[] }) {
  return (
    <ol class="moments" aria-label={label}>
      {moments.map((moment) => (
        <li key={moment.step} aria-current={moment.step === session.view.value?.place.step && "step"}>
          <MomentText session={session} moment={moment} />
        </li>
      ))}
    </ol>
  );
}

/** Without a session, the step is another compile's, and cannot be gone to. */
export function MomentText({ session, moment }: { session?: Session; moment: CitedStep }) {
  const { step, phase, kind, rule, text } = moment;
  return (
    <>
      <p class="heading">
        {session && (
          <button type="button" class="link" onClick={() => session.move({ to: step })}>
            step {step}
          </button>
        )}{" "}
        <small>{phase}</small> {rule && <code class="rule">{rule}</code>} {kind === "refuse" && <small>refused</small>}
      </p>
      <p>
        <Quoted text={text} />
      </p>
    </>
  );
}
