import type { ComponentChildren } from "preact";
import { Veto } from "../ask/takeover";
import type { TextPiece, View } from "../engine/types";

import { NodeChip } from "./node-chip";
import { Scroller } from "./scroller";
import type { Session } from "./session";
import { withTerms } from "./terms";

interface Props {
  session: Session;
  isAnnounced?: boolean;
  instead?: ComponentChildren;
}

/** Says what the step did, and why. */
export function Caption({ session, isAnnounced = true, instead }: Props) {
  const view = session.view.value;
  return (
    <Scroller label="Explanation" class="caption" follows={view}>
      {session.canSelect && <Veto session={session} />}
      <div aria-live={isAnnounced ? "polite" : "off"} aria-atomic="true">
        {session.lostPlace.value && (
          <p class="notice">The step that you were on is no longer in this compile, so this is its phase’s start.</p>
        )}
        {view && (instead || <Explanation session={session} view={view} />)}
      </div>
    </Scroller>
  );
}

/** A rule's general idea comes first, and then how it applies here. */
function Explanation({ session, view: { kind, rule, explanation } }: { session: Session; view: View }) {
  const linked = new Set<string>();
  const idea = withTerms(rule?.explanation ?? "", linked);
  const sentences = inSentences(session, explanation, linked);
  return (
    <>
      <p>
        <span class="kind" data-kind={kind} data-focus="true">
          {kind}
        </span>{" "}
        {rule && <code class="rule">{rule.name}</code>} {rule ? idea : sentences}
      </p>
      {rule && <p class={rule.explanation ? "evidence" : undefined}>{sentences}</p>}
    </>
  );
}

export function Sentences({ session, pieces }: { session: Session; pieces: TextPiece[] }) {
  return <>{inSentences(session, pieces, new Set())}</>;
}

function inSentences(session: Session, pieces: TextPiece[], linked: Set<string>) {
  return pieces.map(({ text, node }) =>
    node === null ? (
      withTerms(text, linked)
    ) : (
      <NodeChip session={session} node={node}>
        {text}
      </NodeChip>
    ),
  );
}
