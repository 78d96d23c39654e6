// The steps that lead from a line of source, by way of its nodes, to its instructions.

import type { CitedStep, History } from "../engine/types";

import { plural } from "../plural";
import { fromLine } from "../stage/original-lines";
import type { Session } from "../stage/session";
import { withTerms } from "../stage/terms";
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

/** Why it ended as it did, with the whole history folded underneath. */
export function Story({ session, history }: Props) {
  if (!history?.story.length) return <Moments session={session} history={history} />;
  const linked = new Set<string>();
  return (
    <>
      <ol class="story" aria-label="Why">
        {history.story.map(({ step, text }) => (
          <li>
            {withTerms(text, linked)}{" "}
            <button type="button" class="link" onClick={() => session.move({ to: step })}>
              step {step}
            </button>
          </li>
        ))}
      </ol>
      <details>
        <summary>All {plural(history.moments.length + history.unlisted, "step")}</summary>
        <Steps session={session} history={history} />
      </details>
    </>
  );
}

/** The lines that the IR was made from. Their text is known only if Clang made it here. */
export function Origins({ session, history }: Props) {
  if (!history?.original.length) return null;
  const program = session.program.value;
  const lines = program?.triple ? program.text.split("\n") : [];
  return (
    <ul class="ends" aria-label="Original lines">
      {history.original.map(({ file, line }) => (
        <li>
          <button type="button" {...fromLine(line)} onClick={() => inspect(session, { originalLine: line })}>
            {lines[line - 1]?.trim() ?? `${file}, line ${line}`}
          </button>
        </li>
      ))}
    </ul>
  );
}

export function Moments({ session, history }: Props) {
  if (!history || history.moments.length === 0) return null;
  return (
    <>
      <h4>History</h4>
      <Steps session={session} history={history} />
    </>
  );
}

function Steps({ session, history }: { session: Session; history: History }) {
  const source = session.compiled.value?.request.source ?? "";
  const assembly = session.compiled.value?.outline.assembly.split("\n") ?? [];
  return (
    <>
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
      <p>{withTerms(text)}</p>
    </>
  );
}
