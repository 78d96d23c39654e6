import { useEffect, useRef, useState } from "preact/hooks";
import type { Answer, Exercise, Verdict } from "../engine/types";
import { pointsAt } from "../stage/node-chip";
import type { Session } from "../stage/session";
import { ProseText } from "./prose";

export interface Attempt {
  answer: Answer;
  verdict: Verdict;
}

interface Props {
  session: Session;
  /** The session, while its nodes are those that the text names. */
  lights: Session | undefined;
  exercise: Exercise;
  attempt: Attempt | undefined;
  onAnswer: (answer: Answer, isGivenAway?: boolean) => void;
}

export function ExerciseCard({ session, lights, exercise, attempt, onAnswer }: Props) {
  const [hintsShown, setHintsShown] = useState(0);
  const { question, hints, task, solution } = exercise;
  const isRight = attempt && attempt.verdict.proof !== null;
  const card = useRef<HTMLElement>(null);
  useEffect(() => {
    if (attempt || hintsShown > 0) card.current?.lastElementChild?.scrollIntoView({ block: "nearest" });
  }, [attempt, hintsShown]);
  const offers = (answer: Answer) => ({
    "aria-pressed": JSON.stringify(answer) === JSON.stringify(attempt?.answer),
    onClick: () => onAnswer(answer),
  });
  return (
    <section ref={card} class="exercise" aria-label="Exercise" data-right={isRight}>
      <h3>Your turn</h3>
      <ProseText prose={question} session={lights} />
      <div class={`answers ${task.type}`}>
        {task.type === "pick" &&
          task.nodes.map(({ key, label, title }) => (
            <button key={key} type="button" {...offers({ node: key })} {...(lights && pointsAt(lights, key))}>
              {label} {title}
            </button>
          ))}
        {task.type === "choose" &&
          task.options.map((option, index) => (
            <button type="button" {...offers({ option: index })}>
              <ProseText prose={option} />
            </button>
          ))}
        {task.type === "change" && (
          <button type="button" class="primary" onClick={() => onAnswer({ request: session.request.value })}>
            Check my answer
          </button>
        )}
      </div>
      {hints.slice(0, hintsShown).map((hint) => (
        <div class="hint">
          <ProseText prose={hint} session={lights} />
        </div>
      ))}
      <div role="status">
        {attempt && (
          <div class="verdict">
            <b>{isRight ? "Right." : "Not yet."}</b> <ProseText prose={attempt.verdict.reason} session={lights} />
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
