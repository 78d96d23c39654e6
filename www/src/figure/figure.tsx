import type { Listing } from "../engine/types";
import { ProblemText } from "../panels/problems";
import { Scroller } from "../stage/scroller";
import type { Session } from "../stage/session";
import { GraphFigure } from "./graph";

/** The graph, the code, or the reason why there is neither. */
export function Figure({ session, onPick }: { session: Session; onPick?: (key: number) => void }) {
  return (
    <div class="figure" data-stale={session.isCompiling.value}>
      <Contents session={session} onPick={onPick} />
    </div>
  );
}

function Contents({ session, onPick }: { session: Session; onPick?: (key: number) => void }) {
  const { failure, view, compiled } = session;
  if (failure.value) {
    return (
      <div class="placard" role="alert">
        <h2>The compiler stopped unexpectedly</h2>
        <p>This is not your fault, and your text is safe. The next change to it starts a fresh compiler.</p>
        <code>{failure.value}</code>
        <button type="button" onClick={() => session.change({})}>
          Try again
        </button>
      </div>
    );
  }
  const figure = view.value?.figure;
  if (figure?.type === "listing") return <ListingFigure listing={figure} />;
  if (figure?.layout) return <GraphFigure session={session} graph={figure} layout={figure.layout} onPick={onPick} />;
  if (figure) {
    return (
      <div class="placard">
        <h2>{figure.nodeCount} nodes are too many to draw</h2>
        <p>You can still step through this block, and read it under “DAG text”.</p>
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

function ListingFigure({ listing }: { listing: Listing }) {
  return (
    <Scroller label="Code" class="listing" follows={listing}>
      {listing.lines.map(({ text, mark }) => {
        const Line = mark === "added" ? "ins" : mark === "removed" ? "del" : mark === "subject" ? "mark" : "div";
        return <Line data-focus={mark !== null}>{text || " "}</Line>;
      })}
    </Scroller>
  );
}
