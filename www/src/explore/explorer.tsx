// The tools above the figure, for finding one's way in a function and in a graph.

import { inspect } from "../ask/questions";
import type { GraphView } from "../engine/types";
import { foldsPlumbing, showsFineControls } from "../stage/preferences";
import { DEFAULT_REACH, type Session } from "../stage/session";
import { FlowMap } from "./flow-map";
import { Search } from "./search";

const FARTHEST_REACH = 8;

interface Props {
  session: Session;
  graph: GraphView;
  step: number;
}

export function selectedNode(session: Session): number | undefined {
  const selected = session.selected.value;
  return selected && "node" in selected && session.view.value?.figure.type === "graph" ? selected.node : undefined;
}

export function Explorer({ session }: { session: Session }) {
  const view = session.view.value;
  if (view?.figure.type !== "graph") return null;
  const props = { session, graph: view.figure, step: view.place.step };
  const { focus, tidied } = session.lens.value;
  const node = selectedNode(session);
  // Whatever leaves a part of the graph out must show the way back.
  if (!showsFineControls.value && !focus && view.figure.hidden === 0) return null;
  return (
    <div class="explorer">
      <FlowMap session={session} place={view.place} />
      <NodeSearch {...props} />
      <button
        type="button"
        title="Show only the neighbours of the selected node, or else of each step"
        aria-pressed={focus !== null}
        onClick={() => (focus ? session.look({ focus: null }) : session.focusOn(node))}
      >
        Focus
      </button>
      <button
        type="button"
        title="Lay the graph out afresh. The compile does not change."
        disabled={view.figure.hidden > 0}
        onClick={() => session.look({ tidied: [...tidied, props.step] })}
      >
        Tidy
      </button>
      <button
        type="button"
        title="Leave out the entry token, the copies to and from registers, and their chains"
        aria-pressed={foldsPlumbing.value}
        onClick={() => (foldsPlumbing.value = !foldsPlumbing.value)}
      >
        Fold plumbing
      </button>
      {(focus || view.figure.hidden > 0) && <Neighbourhood {...props} />}
    </div>
  );
}

function NodeSearch({ session, graph, step }: Props) {
  const point = (key: number | undefined) => {
    session.pointed.value = key;
  };
  const choose = (key: number) => {
    inspect(session, { node: key });
    point(key);
    if (graph.layout.boxes.some((box) => box.key === key)) session.sought.value = { key };
    else session.focusOn(key);
  };
  return (
    <Search version={`${step}`} find={(query) => session.ask("search", step, query)} point={point} choose={choose} />
  );
}

function Neighbourhood({ session, graph }: Props) {
  const chosen = session.lens.value.focus;
  const focus = chosen ?? { node: null, reach: DEFAULT_REACH };
  const node = selectedNode(session);
  const shown = graph.layout.boxes.length;
  const widen = (label: string, reach: number, isAtEnd: boolean) => (
    <button
      type="button"
      aria-disabled={isAtEnd}
      onClick={() => isAtEnd || session.look({ focus: { ...focus, reach } })}
    >
      {label}
    </button>
  );
  return (
    <div class="neighbourhood">
      <small>
        {chosen ? "" : "Too large to draw whole: "}
        {shown} of {shown + graph.hidden} boxes
      </small>
      {widen("Fewer", focus.reach - 1, focus.reach <= 1)}
      {widen("More", focus.reach + 1, focus.reach >= FARTHEST_REACH || graph.hidden === 0)}
      {node !== undefined && node !== focus.node?.key && (
        <button type="button" onClick={() => session.focusOn(node)}>
          Centre on t{node}
        </button>
      )}
    </div>
  );
}
