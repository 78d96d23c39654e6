// An exercise: its question, the means to answer it, its hints, and the engine's verdict.

import { useContext, useEffect, useRef, useState } from "preact/hooks";
import type { ExerciseAnswer, EdgeName, Exercise, Task, ExerciseVerdict } from "../engine/types";
import { buttonPointsAt } from "../stage/node-chip";
import type { Session } from "../stage/session";
import { Names, ProseText } from "./prose";

export interface Attempt {
  answer: ExerciseAnswer;
  /** Absent while the engine is judging. */
  verdict?: ExerciseVerdict;
}

interface Props {
  session: Session;
  exercise: Exercise;
  attempt: Attempt | undefined;
  /** Whether the compile on show is the one that the question is about. */
  isOriginal: boolean;
  onAnswer: (answer: ExerciseAnswer, isGivenAway?: boolean) => void;
}

export function ExerciseCard(props: Props) {
  const { exercise, attempt, onAnswer } = props;
  const { question, hints, task, solution } = exercise;
  const [hintsShown, setHintsShown] = useState(0);
  const verdict = attempt?.verdict;
  const isRight = verdict && verdict.proof !== null;
  const card = useRef<HTMLElement>(null);
  useEffect(() => {
    if (verdict || hintsShown > 0) card.current?.lastElementChild?.scrollIntoView({ block: "nearest" });
  }, [verdict, hintsShown]);
  return (
    <section ref={card} class="exercise" aria-label="Exercise" data-right={isRight} data-task={task.type}>
      <h3>Your turn</h3>
      <ProseText prose={question} />
      <div class={`answers ${task.type}`}>
        <Answers {...props} task={task} />
      </div>
      {!isRight &&
        hints.slice(0, hintsShown).map((hint) => (
          <div class="hint">
            <ProseText prose={hint} />
          </div>
        ))}
      <div role="status">
        {attempt && !verdict && <div class="hint">Checking…</div>}
        {verdict && (
          <div class="verdict">
            <b>{isRight ? "Right." : "Not yet."}</b> <ProseText prose={verdict.reason} />
          </div>
        )}
      </div>
      <p class="help">
        {!isRight && (
          <button
            type="button"
            class="quiet"
            onClick={() => (hintsShown < hints.length ? setHintsShown(hintsShown + 1) : onAnswer(solution, true))}
          >
            {hintsShown < hints.length ? "Give me a hint" : "Show the solution"}
          </button>
        )}
      </p>
    </section>
  );
}

function Answers({ session, task, attempt, isOriginal, onAnswer }: Props & { task: Task }) {
  const lights = useContext(Names).session;
  const isGiven = (answer: ExerciseAnswer) => JSON.stringify(answer) === JSON.stringify(attempt?.answer);
  const offers = (answer: ExerciseAnswer) => ({ "aria-pressed": isGiven(answer), onClick: () => onAnswer(answer) });
  if (task.type === "change") {
    return (
      <button type="button" class="primary" onClick={() => onAnswer({ request: session.request.value })}>
        Check my answer
      </button>
    );
  }
  if (task.type === "choose") {
    return task.options.map((option, index) => (
      <button type="button" {...offers({ option: index })}>
        <ProseText prose={option} isInert />
      </button>
    ));
  }
  if (!isOriginal) return <p class="hint">This is about the lesson’s own compile. Undo your changes to answer it.</p>;
  if (task.type === "find") {
    const step = session.view.value?.place.step;
    return (
      <button type="button" class="primary" onClick={() => step !== undefined && onAnswer({ step })}>
        It is this step
      </button>
    );
  }
  if (task.type === "pick") {
    return task.nodes.map(({ key, label, title }) => (
      <button key={key} type="button" {...offers({ node: key })} {...(lights && buttonPointsAt(lights, key))}>
        {label} {title}
      </button>
    ));
  }
  const answers = task.edges.map(({ user, operand }): ExerciseAnswer => ({ edge: { user: user.key, operand } }));
  return (
    <EdgeChooser
      edges={task.edges}
      given={answers.findIndex(isGiven)}
      onChoose={(at) => answers[at] && onAnswer(answers[at])}
    />
  );
}

/** For those who cannot click a line. Arrow keys move through a closed list, so choosing is not yet answering. */
function EdgeChooser({ edges, given, onChoose }: { edges: EdgeName[]; given: number; onChoose: (at: number) => void }) {
  const [chosen, choose] = useState(given);
  useEffect(() => choose(given), [given]);
  return (
    <>
      <select aria-label="Edge" value={chosen} onChange={(event) => choose(Number(event.currentTarget.value))}>
        <option value={-1}>Click an edge, or choose it here</option>
        {edges.map(({ source, user, kind }, index) => (
          <option value={index}>
            {kind}: {source.label} {source.title} → {user.label} {user.title}
          </option>
        ))}
      </select>
      <button type="button" disabled={chosen < 0} onClick={() => onChoose(chosen)}>
        Check
      </button>
    </>
  );
}
