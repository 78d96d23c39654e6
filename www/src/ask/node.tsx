// What the inspector says of a node: its edges, its bits, its legalize action, and the rules that could apply.

import type { CandidateRule, Connection, Inspection, RuleVerdict } from "../engine/types";
import { Quoted } from "../quoted";
import { buttonPointsAt } from "../stage/node-chip";
import type { Session } from "../stage/session";
import { setRuleOn, undoVeto } from "./changes";
import { inspect } from "./questions";

export function Subject({ label, title }: { label: string; title: string }) {
  return (
    <h3 class="subject">
      <span>{label}</span> {title}
    </h3>
  );
}

interface Props {
  session: Session;
  goTo: (key: number) => void;
  /** A dump may leave users out, and its leaves and edges cannot be asked about. */
  isDump?: boolean;
}

export function NodeFacts({ inspection, ...props }: Props & { inspection: Inspection }) {
  const { operands, results, unlisted, legality } = inspection;
  return (
    <>
      {operands.length > 0 && <h4>Operands</h4>}
      <dl>
        {operands.map((operand) => (
          <div key={operand.operand}>
            <dt>{operand.port}</dt>
            <dd>
              <Neighbour {...props} connection={operand} />
            </dd>
          </div>
        ))}
      </dl>
      <h4>Results, and their users</h4>
      <dl>
        {results.map(({ name, users, isRoot, knownBits, signBits }) => (
          <div>
            <dt>{name}</dt>
            <dd>
              {users.map((user) => (
                <Neighbour {...props} connection={user} />
              ))}
              {users.length === 0 && (
                <small>{isRoot ? "the root of the graph" : props.isDump ? "no user in the text" : "unused"}</small>
              )}
              {knownBits && <Bits bits={knownBits} signBits={signBits} />}
            </dd>
          </div>
        ))}
      </dl>
      {unlisted > 0 && <p class="muted">and {unlisted} more edges</p>}
      {legality && (
        <>
          <h4>Legalize action</h4>
          <p>
            <code>{legality.key}</code> is <b>{legality.action}</b>. <Quoted text={legality.meaning} />
          </p>
        </>
      )}
    </>
  );
}

function Bits({ bits, signBits }: { bits: string; signBits: number }) {
  return (
    <small>
      {/^\?(\?*|×\d+)$/.test(bits) ? (
        "No bit is known."
      ) : (
        <>
          Known bits: <code>{bits}</code>.
        </>
      )}
      {signBits > 1 && bits.startsWith("?") && ` The top ${signBits} are all the same.`}
    </small>
  );
}

/** The node at an edge's other end, which can be inspected in its turn, and so can the edge. */
function Neighbour({ session, goTo, isDump, connection }: Props & { connection: Connection }) {
  const { node, kind, user, operand } = connection;
  if (isDump && node.title === "") return <code>{node.label}</code>;
  return (
    <span class="neighbour">
      <button type="button" class="chip" onClick={() => goTo(node.key)} {...buttonPointsAt(session, node.key)}>
        {node.label}
      </button>{" "}
      <code>{node.title}</code>{" "}
      {kind !== "value" && !isDump && (
        <button
          type="button"
          class="link"
          aria-label={`Why the ${kind} edge with ${node.label}?`}
          onClick={() => inspect(session, { user, operand })}
        >
          why?
        </button>
      )}
    </span>
  );
}

const VERDICTS: Record<RuleVerdict, string> = {
  applies: "applies",
  vetoed: "vetoed",
  turnedOff: "turned off",
  refused: "refused",
  otherShape: "another shape",
};

export function WhyNot({ session, candidates }: { session: Session; candidates: CandidateRule[] }) {
  if (candidates.length === 0) return null;
  const near = candidates.filter(({ verdict }) => verdict !== "otherShape");
  const far = candidates.filter(({ verdict }) => verdict === "otherShape");
  return (
    <>
      <h4>Why not another rule?</h4>
      {near.length > 0 && <Candidates session={session} label="Rules that fit its shape" candidates={near} />}
      {far.length > 0 && (
        <details>
          <summary>{far.length === 1 ? "1 rule needs" : `${far.length} rules need`} another shape</summary>
          <Candidates session={session} label="Rules that need another shape" candidates={far} />
        </details>
      )}
    </>
  );
}

function Candidates({ session, label, candidates }: { session: Session; label: string; candidates: CandidateRule[] }) {
  return (
    <ul class="entries" aria-label={label}>
      {candidates.map(({ rule, explanation, pattern, verdict, reason, veto }) => (
        <li key={rule} data-verdict={verdict}>
          <p class="heading">
            <code class="rule" title={explanation}>
              {rule}
            </code>{" "}
            {verdict !== "otherShape" && <b>{VERDICTS[verdict]}</b>}{" "}
            {(verdict === "applies" || verdict === "turnedOff") && (
              <button type="button" class="link" onClick={() => setRuleOn(session, rule, verdict === "turnedOff")}>
                turn {verdict === "applies" ? "off" : "on"}
                <span class="unseen"> {rule}</span>
              </button>
            )}
            {veto !== null && (
              <button type="button" class="link" onClick={() => undoVeto(session, veto)}>
                undo<span class="unseen"> the veto of {rule}</span>
              </button>
            )}
          </p>
          {pattern && (
            <>
              <code>{pattern}</code>:{" "}
            </>
          )}
          <Quoted text={reason} />
        </li>
      ))}
    </ul>
  );
}
