import { Veto } from "../ask/takeover";
import type { TextPiece, View } from "../engine/types";
import { Quoted } from "../quoted";
import { NodeChip } from "./node-chip";
import { Scroller } from "./scroller";
import type { Session } from "./session";

/** Says what the step did, and why. */
export function Caption({ session, isAnnounced = true }: { session: Session; isAnnounced?: boolean }) {
  const view = session.view.value;
  return (
    <Scroller label="Explanation" class="caption" follows={view}>
      {session.canSelect && <Veto session={session} />}
      <div aria-live={isAnnounced ? "polite" : "off"} aria-atomic="true">
        {session.lostPlace.value && (
          <p class="notice">The step that you were on is no longer in this compile, so this is its phase’s start.</p>
        )}
        {view && <Explanation session={session} view={view} />}
      </div>
    </Scroller>
  );
}

/** A rule's general idea comes first, and then how it applies here. */
function Explanation({ session, view: { kind, rule, explanation } }: { session: Session; view: View }) {
  const sentences = <Sentences session={session} pieces={explanation} />;
  return (
    <>
      <p>
        <span class="kind" data-kind={kind} data-focus="true">
          {kind}
        </span>{" "}
        {rule && <code class="rule">{rule.name}</code>} {rule ? <Quoted text={rule.explanation ?? ""} /> : sentences}
      </p>
      {rule && <p class={rule.explanation ? "evidence" : undefined}>{sentences}</p>}
    </>
  );
}

export function Sentences({ session, pieces }: { session: Session; pieces: TextPiece[] }) {
  return pieces.map(({ text, node }) =>
    node === null ? (
      <Quoted text={text} />
    ) : (
      <NodeChip session={session} node={node}>
        {text}
      </NodeChip>
    ),
  );
}
