// In the graph: chain and glue edges that can be selected, and the rings around the selection and its relatives.

import type { Layout, LayoutEdge } from "../engine/types";
import type { Rectangle } from "../figure/camera";
import { boxesOf } from "../figure/drawing";
import type { Session } from "../stage/session";
import { inspect } from "./questions";

export function GraphMarks({ session, layout }: { session: Session; layout: Layout }) {
  const selected = session.selected.value;
  const lit = new Set(session.lit.value?.nodes);
  const node = selected && "node" in selected && lit.has(selected.node) ? selected.node : undefined;
  const isSelected = ({ user, operand }: LayoutEdge) =>
    selected !== undefined && "user" in selected && selected.user === user && selected.operand === operand;
  const relatives = layout.boxes.filter(({ key }) => lit.has(key) && key !== node);
  // With the plumbing folded away, a line may stand for several edges.
  const edges = session.lens.value.foldsPlumbing ? [] : layout.edges;
  return (
    <g class="graph-marks">
      {edges

        .filter(({ kind }) => kind !== "value" || session.picksEdges)
        .map((edge) => (
          // biome-ignore lint/a11y/noStaticElementInteractions: the inspector offers each edge as a button too
          <path
            d={`M${edge.points.join("L")}`}
            data-edge={`${edge.user}:${edge.operand}`}
            data-selected={isSelected(edge)}
            onClick={() => inspect(session, { user: edge.user, operand: edge.operand })}
          />
        ))}
      {[relatives, node === undefined ? [] : boxesOf(layout, node)].flatMap((boxes, isChosen) =>
        boxes.map((box) => <Ring box={box} isSelected={isChosen === 1} />),
      )}
    </g>
  );
}

export function Ring({ box: { x, y, width, height }, isSelected }: { box: Rectangle; isSelected: boolean }) {
  return <rect x={x - 7} y={y - 7} width={width + 14} height={height + 14} rx={7} data-selected={isSelected} />;
}
