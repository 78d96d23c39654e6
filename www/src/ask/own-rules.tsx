// The learner's own combines and patterns, with what the compiler made of them.

import { useEffect } from "preact/hooks";
import { useEditor } from "../editor/use-editor";
import { librarian } from "../engine/engine";
import type { Workshop } from "../engine/types";
import { useAnswer } from "../engine/use-answer";
import { ProblemText, problemsUnder } from "../panels/problems";
import type { Session } from "../stage/session";
import { MomentList } from "./history";
import { useQuestion } from "./questions";
import { Fired } from "./rules";

/** It fires on the function that the sandbox starts with. */
const EXAMPLE = `/// Eight times a value is four times its double.
rule my-times-eight
  match    (mul x 8)
  rewrite  (shl (add x x) 2)
`;

/** The rules and legalize actions of the compile on show, for as long as they are wanted. */
export function useWorkshop(session: Session, isWanted = true) {
  const request = isWanted ? session.compiled.value?.request : undefined;
  return useAnswer(
    JSON.stringify([request && session.compiled.value?.outline.target, request?.rules]),
    async () => request && { ...(await librarian.call("workshop", request)), text: request.rules },
  ).value;
}

/** `text` is the rules that the workshop is about, which the editor may already be ahead of. */
export function OwnRules({ session, workshop }: { session: Session; workshop?: Workshop & { text: string } }) {
  const [editor, element] = useEditor(session.request.value.rules, async () => {
    const { RuleEditor } = await import("../editor/rule-editor");
    return (parent) => new RuleEditor(parent, session);
  });
  useEffect(() => workshop && editor?.show(workshop, workshop.text), [workshop, editor]);

  const isEmpty = session.request.value.rules.trim() === "";
  const isAsked = workshop !== undefined && !isEmpty;
  const cycle = useQuestion(session, isAsked && "cycle", () => session.ask("cycle")) ?? [];
  const failure = isEmpty ? undefined : problemsUnder(session, "Your rules")[0];
  const problem = workshop?.problem ?? failure;
  const hasCompiled = session.compiled.value?.outline.problems.length === 0;
  return (
    <>
      <p class="aside">
        Yours are tried first. A <code>rule</code> rewrites nodes, and a <code>pattern</code> selects instructions.
        Ctrl+Space completes a word, and the manual has <a href="#/manual/rules">the whole language</a>.{" "}
        {isEmpty && (
          <button type="button" class="link" onClick={() => session.change({ rules: EXAMPLE })}>
            Start from an example
          </button>
        )}
      </p>
      {element}
      <div class="outcome" aria-live="polite">
        {problem && (
          <p class="fault">
            <ProblemText problem={problem} />
          </p>
        )}
        {cycle.length > 0 && <MomentList session={session} label="The cycle" moments={cycle} />}
        {isAsked && !problem && hasCompiled && <Tally session={session} workshop={workshop} />}
      </div>
    </>
  );
}

function Tally({ session, workshop }: { session: Session; workshop: Workshop }) {
  const firings = useQuestion(session, "firings", () => session.ask("firings"));
  if (!firings) return null;
  return (
    <ul class="entries" aria-label="What your rules did">
      {workshop.own.map((name) => {
        const fired = firings.find(({ rule }) => rule === name);
        return (
          <li key={name}>
            <code class="rule">{name}</code>{" "}
            {fired ? (
              <Fired session={session} firings={fired} />
            ) : (
              `did not fire.${session.canSelect ? " Select a node to ask why not." : ""}`
            )}
          </li>
        );
      })}
    </ul>
  );
}
