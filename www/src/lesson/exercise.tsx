// An exercise: its question, the means to answer it, its hints, and the engine's verdict.

import { useContext, useEffect, useRef, useState } from "preact/hooks";
import type { EdgeName, Exercise, ExerciseAnswer, Prose, Task } from "../engine/types";
import { Quoted } from "../quoted";
import { buttonPointsAt } from "../stage/node-chip";
import type { Session } from "../stage/session";
import type { Attempts } from "./attempts";
import { Names, ProseText } from "./prose";

interface Props {
  session: Session;
  exercise: Exercise;
  attempts: Attempts;
  /** Whether the learner has ever solved it. */
  isSolved: boolean;
  hasDraft: boolean;
  /** Whether the step on show is the one that the screen opens on. */
  isAtScene: boolean;
  /** Whether the compile on show is the one that the question is about. */
  isOriginal: boolean;
}

export function ExerciseCard(props: Props) {
  const { exercise, attempts, isSolved, hasDraft, isAtScene } = props;
  const { question, hints, task } = exercise;
  const { latest, isRight } = attempts;
  const [hintsShown, setHintsShown] = useState(0);
  const card = useRef<HTMLElement>(null);
  // A verdict from an earlier visit to the screen is no news.
  const firstVerdict = useRef(latest?.verdict);
  useEffect(() => {
    const isNews = latest?.verdict && latest.verdict !== firstVerdict.current;
    if (isNews || hintsShown > 0) card.current?.lastElementChild?.scrollIntoView({ block: "nearest" });
  }, [latest?.verdict, hintsShown]);

  function help(): { words: string; give: () => void } | undefined {
    if (latest?.isGivenAway && latest.verdict) {
      const words = task.type === "change" && hasDraft ? "Back to my attempt" : "Try it myself";
      return { words, give: attempts.hideSolution };
    }
    if (isRight) return undefined;
    if (hintsShown < hints.length && !isSolved) {
      return { words: "Give me a hint", give: () => setHintsShown(hintsShown + 1) };
    }
    return { words: "Show the solution", give: attempts.showSolution };
  }
  const offer = help();

  return (
    <section
      ref={card}
      class="exercise"
      aria-label="Exercise"
      data-hides-rings={task.type === "pick" && !isRight && isAtScene}
      data-tone={toneOf(props)}
    >
      <h3>Your turn {isSolved && <span class="solved">✓ Solved</span>}</h3>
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
        <Status {...props} />
      </div>
      <p class="help">
        {offer && (
          <button type="button" class="quiet" onClick={offer.give}>
            {offer.words}
          </button>
        )}
      </p>
    </section>
  );
}

function toneOf({ attempts: { latest, isOutdated, isRight } }: Props): "good" | "bad" | "plain" {
  if (!latest?.verdict || isOutdated) return "plain";
  if (!isRight) return "bad";
  return latest.isGivenAway ? "plain" : "good";
}

function Status({ attempts: { latest, isOutdated, isRight }, isSolved }: Props) {
  if (latest && !latest.verdict) return <div class="hint">Checking…</div>;
  // The reason for a mistake is of use while the learner mends it. Praise for something else is not.
  if (!latest?.verdict || (isOutdated && latest.verdict.proof !== null)) {
    if (!isSolved) return null;
    return <div class="hint">You solved this earlier{isOutdated && ", before this change"}.</div>;
  }
  let heading = isOutdated ? "Before your change:" : "Not yet.";
  if (isRight) heading = latest.isGivenAway ? "The solution." : "Right.";
  return (
    <div class="verdict">
      <b>{heading}</b> <Reason reason={latest.verdict.reason} />
      {isRight && latest.isGivenAway && !isSolved && <small>It was shown to you, so it does not count yet.</small>}
    </div>
  );
}

/** The author's reasons come as paragraphs, and the engine's own as bare text. */
function Reason({ reason }: { reason: Prose[] }) {
  return reason.map((piece) =>
    typeof piece === "string" ? (
      <p class="from-engine">
        <Quoted text={piece} />
      </p>
    ) : (
      <ProseText prose={[piece]} />
    ),
  );
}

function Answers({ session, task, attempts, isOriginal }: Props & { task: Task }) {
  const { latest: attempt, submit: onAnswer } = attempts;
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
