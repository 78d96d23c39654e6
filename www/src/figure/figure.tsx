import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";

import { ProblemText } from "../panels/problems";
import type { Session } from "../stage/session";
import { GraphFigure } from "./graph";
import { ListingFigure } from "./listing";
import { Cancelled, CompileProgress, Failure } from "./mishaps";
import { useRoom } from "./room";

interface Props {
  session: Session;
  onPick?: (key: number) => void;
  /** The tools above the figure. */
  children?: ComponentChildren;
}

/** The graph, the code, or the reason why there is neither. */
export function Figure({ session, onPick, children }: Props) {
  const element = useRef<HTMLDivElement>(null);
  useRoom(session, element);
  const isOutdated = session.program.value?.triple === null && !session.isAwaitingClang.value;
  return (
    <div ref={element} class="figure" data-stale={session.isCompiling.value || session.isAwaitingClang.value}>
      {children}
      {isOutdated && session.view.value && (
        <p class="notice outdated">This is from the last text that Clang compiled.</p>
      )}

      <Contents session={session} onPick={onPick} />
      {session.isCompiling.value && <CompileProgress session={session} />}
    </div>
  );
}

function Contents({ session, onPick }: Props) {
  const { failure, view, compiled } = session;
  if (failure.value) return <Failure session={session} reason={failure.value} />;
  if (session.isCancelled.value) return <Cancelled session={session} />;
  const figure = view.value?.figure;
  if (figure?.type === "listing") return <ListingFigure session={session} listing={figure} />;
  if (figure) return <GraphFigure session={session} graph={figure} layout={figure.layout} onPick={onPick} />;
  if (session.program.value?.triple === null) {
    return (
      <div class="placard">
        <h2>There is no IR yet</h2>
        <p>The graph comes once Clang has compiled the source.</p>
      </div>
    );
  }
  const problem = compiled.value?.outline.problems[0];
  return (
    <div class="placard">
      <h2>
        {problem ? "This does not compile yet" : compiled.value ? "Nothing to compile" : "Starting the compiler…"}
      </h2>
      {problem && <ProblemText problem={problem} />}
      {compiled.value && !problem && <p>The source defines no function.</p>}
    </div>
  );
}
